# python: 3.12
class Ruler:
    spacing = 5
    ticks = tuple(spacing * step for step in range(4))  # want: error class-variable-not-visible


print(Ruler.ticks)
