# python: 3.12
def dial(line, options):
    if options.pop("patient"):
        pass
    else:
        attempts = 0
    while True:
        attempts += 1  # want: warning possibly-unbound
        if line():
            return attempts


dial(lambda: True, {"patient": True})
