# python: 3.10
class Vector:
    def __init__(self, length):
        self.length = length

    def doubled(self) -> Vector:  # want: error unbound-name
        return Vector(self.length * 2)


Vector(2).doubled()
