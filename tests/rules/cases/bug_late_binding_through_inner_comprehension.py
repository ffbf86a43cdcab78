# python: 3.12
def make_scalers(factors):
    return [
        lambda row: [cell * factor for cell in row]  # want: warning late-binding
        for factor in factors
    ]


double, tenfold = make_scalers([2, 10])
assert double([1, 2]) == tenfold([1, 2]) == [10, 20]
