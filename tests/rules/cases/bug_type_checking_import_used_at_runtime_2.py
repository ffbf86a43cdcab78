# python: 3.12
from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fractions import Fraction


def half_of(whole: int) -> Fraction:
    return Fraction(whole, 2)  # want: error type-checking-only


half_of(3)
