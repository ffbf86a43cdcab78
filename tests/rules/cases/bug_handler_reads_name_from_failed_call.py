# python: 3.12
def share(total, people):
    try:
        each = total / people
        if each > 100:
            raise OverflowError
    except ArithmeticError:
        return f"rejected share of {each}"  # want: warning possibly-unbound
    return each


share(500, 1)
share(500, 0)
