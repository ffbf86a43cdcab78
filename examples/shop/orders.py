from shop import prices
from shop.customers import Customer


class Order:
    def __init__(self, item):
        self.customer = Customer()
        self.price = prices.gross(item)
