# python: 3.12
next_ticket = 1


def take_ticket():
    mine = next_ticket
    global next_ticket  # want: error late-declaration
    next_ticket += 1
    return mine


take_ticket()
