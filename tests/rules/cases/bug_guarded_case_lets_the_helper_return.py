# python: 3.12
def vet(code):
    match code:
        case _ if code > 400:
            raise ValueError(code)


def read(ok, code):
    if ok:
        text = "fine"
    else:
        vet(code)
    return text  # want: warning possibly-unbound


read(False, 200)
