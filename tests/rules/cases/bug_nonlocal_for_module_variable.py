# python: 3.12
balance = 0


def deposit(amount):
    nonlocal balance  # want: error nonlocal-without-binding
    balance += amount


deposit(5)
