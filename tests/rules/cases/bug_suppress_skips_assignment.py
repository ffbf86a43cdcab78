# python: 3.12
from contextlib import suppress


def newest(entries):
    with suppress(IndexError):
        entry = entries[-1]
    return entry  # want: warning possibly-unbound


newest([1])
newest([])
