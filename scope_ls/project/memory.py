"""The collector's setting for batch work."""

import gc


def collect_rarely() -> None:
    """Checking makes millions of objects, and counting frees them once an analysis is closed.

    The collector would walk each tree many times for nothing. Now it only bounds what is missed.
    """
    gc.set_threshold(200_000)
