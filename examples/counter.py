"""Two ways to get a counter wrong. CPython refuses the first; the second fails when it runs."""

total = 0


def add(amount):
    nonlocal total
    total += amount


def make_ticker():
    ticks = 0

    def tick():
        ticks += 1
        return ticks

    return tick
