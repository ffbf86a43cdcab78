from shop import prices


def due(item):
    return prices.NET[item] / 5
