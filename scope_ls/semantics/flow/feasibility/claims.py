"""What a path can know about a value, and whether two such claims can both hold.

A claim is judged against sample values: every constant that the function mentions, its
neighbours, and two values unlike all of them. The samples that fit a claim form a bit mask.
"""

import ast
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

Claim = tuple[str, Any]
"""An operator, and a set of constants, a number or a truth value."""

ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OPPOSITE = {"in": "not in", "not in": "in", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

RELATIONS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}

TRUE: Claim = ("truth", True)
FALSE: Claim = ("truth", False)
NOT_NONE: Claim = ("not in", frozenset({None}))


class Named(NamedTuple):
    """A constant known only by name, such as `Color.RED`. Different names are taken to differ."""

    name: str
    is_true: bool = True
    """Each is sampled both ways."""

    def __bool__(self) -> bool:
        return self.is_true


def equals(*constants: object) -> Claim:
    return "in", frozenset(constants)


def opposite(claim: Claim) -> Claim:
    relation, operand = claim
    return ("truth", not operand) if relation == "truth" else (_OPPOSITE[relation], operand)


def _variants(constant: object) -> tuple[object, ...]:
    return (constant, Named(constant.name, False)) if type(constant) is Named else (constant,)


def _counts(claims: list[Claim]) -> bool:
    """Whether the value is matched against several whole numbers, and against no fraction."""
    matched = {each for relation, operand in claims if relation == "in" for each in operand}
    bounds = [operand for relation, operand in claims if relation in ORDERINGS]
    kinds = [type(each) for each in matched]
    return kinds.count(int) > 1 and float not in (*kinds, *map(type, bounds))


class Samples:
    """The values that stand for all that one expression can be."""

    def __init__(self, claims: list[Claim], whole_numbers: bool) -> None:
        values: dict[Any, None] = dict.fromkeys([None, Named("<true>"), frozenset()])
        steps = (0, -1, 1) if whole_numbers or _counts(claims) else (0, -1, 1, -0.001, 0.001)
        for relation, operand in [equals(0), *claims]:
            for constant in operand if relation.endswith("in") else (operand,):
                if isinstance(constant, int | float):
                    huge = abs(constant) > 1e12
                    values |= dict.fromkeys(constant + step for step in steps[: 3 if huge else 5])
                else:
                    values |= dict.fromkeys(_variants(constant))
        if whole_numbers:
            values = {value: None for value in values if isinstance(value, int | Named)}
            del values[Named("<true>")]
        self._bits = {value: 1 << index for index, value in enumerate(values)}
        self._masks: dict[Claim, int] = {}

    def mask(self, claim: Claim) -> int:
        if claim not in self._masks:
            self._masks[claim] = self._fitting(*claim)
        return self._masks[claim]

    def _fitting(self, relation: str, operand: Any) -> int:
        bits = self._bits
        if relation == "truth":
            return sum(bit for value, bit in bits.items() if bool(value) is operand)
        if relation in ORDERINGS:
            holds = ORDERINGS[relation]
            return sum(
                bit
                for value, bit in bits.items()
                if isinstance(value, int | float) and holds(value, operand)
            )
        listed = sum(bits.get(each, 0) for constant in operand for each in _variants(constant))
        return listed if relation == "in" else ~listed & ((1 << len(bits)) - 1)
