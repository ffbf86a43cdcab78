"""Columns, between our code points and the code units that an editor counts."""

from bisect import bisect_right
from itertools import accumulate

ENCODINGS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
"""The codec of each, and the bytes in a code unit."""


def to_units(line: str, column: int, encoding: str) -> int:
    """A column past the end of the line means its end, here and in `from_units`."""
    if line.isascii():
        return min(column, len(line))
    codec, size = ENCODINGS[encoding]
    return len(line[:column].encode(codec, "surrogatepass")) // size


def from_units(line: str, units: int, encoding: str) -> int:
    """A position inside a character means its start."""
    if line.isascii():
        return min(units, len(line))
    ends = accumulate(to_units(character, 1, encoding) for character in line[:units])
    return bisect_right(list(ends), units)
