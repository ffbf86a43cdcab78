"""The cyclic garbage collector, run between messages so that it never delays an answer."""

import gc
import sys

_YOUNG_OBJECTS = 5_000
_GROWTH = 1.1


class Collector:
    def __init__(self) -> None:
        gc.disable()
        # What was imported lives for ever, and need never be looked at again.
        gc.freeze()
        self._live_blocks = sys.getallocatedblocks()

    def tidy(self) -> None:
        """Python's own policy counts collections, not memory, and lets closed files pile up."""
        if gc.get_count()[0] < _YOUNG_OBJECTS:
            return
        gc.collect(0)
        if sys.getallocatedblocks() >= _GROWTH * self._live_blocks:
            gc.collect()
            self._live_blocks = sys.getallocatedblocks()
