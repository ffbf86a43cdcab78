# python: 3.12
visits = 0


def record_visit():
    nonlocal visits  # want: error nonlocal-without-binding
    visits = 1


record_visit()
