"""The cyclic collector, in batch work.

Checking makes millions of objects, and counting frees them once an analysis is closed. Left to
itself, the collector would walk each tree many times for nothing.
"""

import gc

_MOST_LEFT_OVER = 200_000


def collect_rarely() -> None:
    gc.disable()


def tidy() -> None:
    """Call between files, to bound what counting has missed."""
    if gc.get_count()[0] > _MOST_LEFT_OVER:
        gc.collect()
