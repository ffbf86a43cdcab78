# python: 3.12
def first_float(candidates):
    problem = None
    for candidate in candidates:
        try:
            return float(candidate)
        except ValueError as problem:
            continue
    raise RuntimeError(f"nothing usable: {problem}")  # want: warning possibly-unbound


first_float(["x", "1.5"])
first_float(["x", "y"])
