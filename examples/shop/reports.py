from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shop.orders import Order


def total(orders: "list[Order]"):
    return sum(order.price for order in orders)
