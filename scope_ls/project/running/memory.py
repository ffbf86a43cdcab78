"""The cyclic collector, in batch work.

Checking makes millions of objects, and counting frees them once an analysis is closed. Left to
itself, the collector would walk each tree many times for nothing.
"""

import gc

_MOST_LEFT_OVER = 200_000
_LARGE_BLOCK = 8 << 20


def collect_rarely() -> None:
    gc.disable()
    # Once glibc has freed a block this large, it keeps its heap, where it would otherwise hand it
    # back after each file and fault it in again for the next.
    bytes(_LARGE_BLOCK)


def tidy() -> None:
    """Call between files, to bound what counting has missed."""
    if gc.get_count()[0] > _MOST_LEFT_OVER:
        gc.collect()
