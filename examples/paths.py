"""One function can read an unbound name. The other only looks as if it could."""


def read_port(text):
    try:
        port = int(text)
    except ValueError:
        print("not a number:", text)
    return port


def run(job, verbose):
    if verbose:
        label = job.__name__
    result = job()
    if verbose:
        print(label, result)
    return result
