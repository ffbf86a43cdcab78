# python: 3.12
try:
    import not_installed_plotting

    CAN_PLOT = True
except ImportError:
    CAN_PLOTT = False


def report():
    return "chart" if CAN_PLOT else "table"  # want: warning possibly-unbound


report()
