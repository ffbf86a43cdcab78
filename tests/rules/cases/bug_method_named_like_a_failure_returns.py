# python: 3.12
class Tally:
    def record_fail(self):
        pass


def grade(passed, tally):
    if passed:
        mark = "A"
    else:
        tally.record_fail()
    return mark  # want: warning possibly-unbound


grade(False, Tally())
