# python: 3.12
def describe(thing):
    try:
        title = thing.title
        return title.upper()
    except Exception:
        return f"cannot describe {title}"  # want: warning possibly-unbound


describe(3)
