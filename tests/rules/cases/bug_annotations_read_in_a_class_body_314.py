# python: 3.14
class Point:
    x: int
    __slots__ = tuple(__annotations__)  # want: error undefined-name
