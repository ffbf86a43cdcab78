# python: 3.12
class Route:
    def __init__(self, city=None, postcode=None):
        self.city, self.postcode = city, postcode

    def _target(self):
        if self.city is not None:
            target = self.city
        elif self.postcode is not None:
            target = self.postcode
        return target  # want: warning possibly-unbound

    def show(self):
        return self._target()


Route().show()
