# python: 3.12
def lookup(table, key):
    try:
        return int(table[key])
    except KeyError as cause:
        raise RuntimeError("missing") from cause
    except ValueError:
        raise RuntimeError("garbled") from cause  # want: error unbound-name


lookup({"size": "big"}, "size")
