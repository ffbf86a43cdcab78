"""Tests whose outcome follows from the target version."""

import ast
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from scope_ls.semantics.dependencies import by_name
from scope_ls.semantics.flow.feasibility.values import UNKNOWN, literal
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes.definitions import sole_value
from scope_ls.semantics.scopes.referents import qualified_name, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.tree import last_name

_NEWEST_MINOR = 40
_MOST_ALIASES = 4
_FOR_TYPE_CHECKERS = ("TYPE_CHECKING", "MYPY")
"""Type checkers know these by their spelling, and so must we."""


class _VersionInfo(NamedTuple):
    major: int
    minor: int
    micro: int


_SOURCES: dict[str, Callable[[_VersionInfo], object]] = {
    "sys.version_info": lambda version: version,
    "sys.version_info.major": lambda version: version.major,
    "sys.version_info.minor": lambda version: version.minor,
    "sys.version": lambda version: "{}.{}.{}".format(*version),
    "sys.hexversion": lambda version: int.from_bytes(bytes([*version, 0xF0])),
    "six.PY2": lambda _: False,
    "six.PY3": lambda _: True,
    "builtins.__debug__": lambda _: True,
    "builtins.str": lambda _: str,
    "builtins.bytes": lambda _: bytes,
}
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.eq,
    ast.IsNot: operator.ne,
}

_Formula = Callable[[_VersionInfo], Any]


@by_name
def fixed_outcome(view: View, scope: Scope, test: ast.expr) -> bool | None:
    """The truth of a test, if it is the same on the target and on every later version."""
    if last_name(test) in _FOR_TYPE_CHECKERS:
        return False
    formula = _formula(view, scope, test, 0)
    if not formula:
        return None
    minors = range(view.module.options.target[1], _NEWEST_MINOR)
    try:
        outcomes = {bool(formula(_VersionInfo(3, m, micro))) for m in minors for micro in (0, 99)}
    except (TypeError, IndexError):
        return None
    return outcomes.pop() if len(outcomes) == 1 else None


def _formula(view: View, scope: Scope, node: Any, aliases: int) -> _Formula | None:
    """The expression's value as a function of the version. None if it is no such thing."""
    kind = type(node)
    if kind in (ast.Name, ast.Attribute):
        if source := _SOURCES.get(qualified_name(view, scope, spelling(node))):
            return source
        if kind is ast.Attribute or aliases == _MOST_ALIASES:
            return None
        owner = scope.owner(node.id)
        return _formula(view, owner, sole_value(view, owner, node.id), aliases + 1)
    if kind is ast.UnaryOp and type(node.op) is ast.Not:
        operand = _formula(view, scope, node.operand, aliases)
        return operand and (lambda version: not operand(version))
    if kind is ast.Subscript and (index := _index(node.slice)) is not UNKNOWN:
        whole = _formula(view, scope, node.value, aliases)
        return whole and (lambda version: whole(version)[index])
    if kind is ast.Compare and len(node.ops) == 1 and type(node.ops[0]) in _COMPARISONS:
        compare, sides = _COMPARISONS[type(node.ops[0])], (node.left, node.comparators[0])
        formulas = [_formula(view, scope, side, aliases) for side in sides]
        left, right = (each or _constant(side) for each, side in zip(formulas, sides, strict=True))
        if any(formulas) and left and right:
            return lambda version: compare(left(version), right(version))
    return None


def _index(node: ast.expr) -> Any:
    if type(node) is not ast.Slice:
        return literal(node)
    bounds = [part and literal(part) for part in (node.lower, node.upper)]
    return UNKNOWN if UNKNOWN in bounds or node.step else slice(*bounds)


def _constant(node: ast.expr) -> _Formula | None:
    parts = tuple(map(literal, node.elts if type(node) is ast.Tuple else [node]))
    value = parts if type(node) is ast.Tuple else parts[0]
    return None if UNKNOWN in parts else lambda _: value
