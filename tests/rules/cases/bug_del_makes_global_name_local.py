# python: 3.12
buffer = [1, 2]


def flush(release):
    written = len(buffer)  # want: error unbound-name
    if release:
        del buffer
    return written


flush(False)
