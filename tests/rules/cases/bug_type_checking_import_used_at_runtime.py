# python: 3.12
from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fractions import Fraction


def is_exact(number: Fraction | float) -> bool:
    return isinstance(number, Fraction)  # want: error type-checking-only


is_exact(0.5)
