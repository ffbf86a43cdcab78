# python: 3.12
def price(conversion, show_conversion):
    if conversion:
        rate = 1.1
    if show_conversion:
        return rate  # want: warning possibly-unbound


price(False, True)
