# python: 3.12
def has_stock(shelf, item):
    if units := shelf.get(item) and units > 0:  # want: error unbound-name
        return True
    return False


has_stock({"nails": 40}, "nails")
