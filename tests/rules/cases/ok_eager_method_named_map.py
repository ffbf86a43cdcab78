# python: 3.12
from multiprocessing.pool import ThreadPool


def scaled(pool):
    rows = []
    for factor in (2, 3):
        rows.append(pool.map(lambda x: x * factor, [1]))  # want: info late-binding
    return rows


assert scaled(ThreadPool()) == [[2], [3]]
