# python: 3.12
def parse(raw, audit):
    try:
        quantity = int(raw)
    except ValueError:
        quantity = 0
    finally:
        audit.append(quantity)  # want: warning possibly-unbound


parse("3", [])
parse("three", [])
parse(None, [])
