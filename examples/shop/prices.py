from shop import taxes

NET = {"tea": 4}


def gross(item):
    return NET[item] + taxes.due(item)
