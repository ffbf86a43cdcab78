# python: 3.12
def winner(home, away):
    if home > away:
        side = "home"
    elif home < away:
        side = "away"
    return side  # want: warning possibly-unbound


winner(2, 1)
winner(1, 1)
