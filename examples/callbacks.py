"""Every greeter greets the last name, unless it is given a copy of its own."""


def wrong_greeters(names):
    return [lambda: print("Hello,", name) for name in names]


def right_greeters(names):
    return [lambda name=name: print("Hello,", name) for name in names]
