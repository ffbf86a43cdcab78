# python: 3.12
def make_dial():
    position = 0

    def turn(position):
        nonlocal position  # want: error conflicting-declaration
        position %= 360

    return turn


make_dial()(400)
