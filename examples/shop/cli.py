from shop import orders


def main():
    from shop import reports

    print(reports.total([orders.Order("tea")]))
