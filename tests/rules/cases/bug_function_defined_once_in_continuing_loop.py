# python: 3.12
def even_getter(numbers):
    getter = None
    for number in numbers:
        if number % 2 == 0:
            def getter():
                return number  # want: warning late-binding
    return getter


assert even_getter([1, 4, 7])() == 7
