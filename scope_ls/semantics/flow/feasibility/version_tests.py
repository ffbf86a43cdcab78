"""Tests whose outcome follows from the target version."""

import ast
import re
from typing import Any

from scope_ls.semantics.flow.feasibility.claims import ORDERINGS
from scope_ls.semantics.versions import Version
from scope_ls.syntax.tree import dotted_name, last_name

RELATIONS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_FLAGS = {"TYPE_CHECKING": False, "MYPY": False, "PY2": False, "PY3": True, "__debug__": True}
_NEWEST_MINOR = 40
_PLATFORM_WORD = re.compile(
    r"version|platform|implementation|py(thon)?_?[23]|pypy|jython|windows|win32|posix",
    re.IGNORECASE,
)


def fixed_outcome(test: ast.expr, target: Version) -> bool | None:
    """The truth of a test, if it is the same on the target and on every later version."""
    if type(test) is ast.Constant:
        return bool(test.value)
    if type(test) is ast.UnaryOp and type(test.op) is ast.Not:
        outcome = fixed_outcome(test.operand, target)
        return outcome if outcome is None else not outcome
    if type(test) is ast.BoolOp:
        outcomes = {fixed_outcome(value, target) for value in test.values}
        decisive = type(test.op) is ast.Or
        return decisive if decisive in outcomes else None if None in outcomes else not decisive
    if type(test) is ast.Compare and len(test.ops) == 1:
        return _version_outcome(test, target)
    return _FLAGS.get(
        (last_name(test) or "").lstrip("_") if type(test) is not ast.Name else test.id
    )


def _version_outcome(test: ast.Compare, target: Version) -> bool | None:
    if _version_part(test.left, (3, 0, 0)) is None:
        return None
    operator = type(test.ops[0])
    try:
        literal = ast.literal_eval(test.comparators[0])
        parts = [
            _version_part(test.left, (3, minor, micro))
            for minor in range(target[1], _NEWEST_MINOR)
            for micro in (0, 99)
        ]
        if operator in RELATIONS:
            outcomes = {ORDERINGS[RELATIONS[operator]](part, literal) for part in parts}
        elif operator in (ast.Eq, ast.NotEq):
            outcomes = {(part == literal) is (operator is ast.Eq) for part in parts}
        else:
            return None
    except (ValueError, TypeError):
        return None
    return outcomes.pop() if len(outcomes) == 1 else None


def _version_part(node: Any, version: tuple[int, int, int]) -> Any:
    """The value of `sys.version_info`, or of the part of it that `node` takes."""
    if last_name(node) == "version_info":
        return version
    if type(node) not in (ast.Attribute, ast.Subscript) or last_name(node.value) != "version_info":
        return None
    if type(node) is ast.Attribute:
        return {"major": version[0], "minor": version[1]}.get(node.attr)
    index = node.slice
    if type(index) is ast.Slice and not getattr(index.lower, "value", index.lower):
        length = getattr(index.upper, "value", None)
        return version[:length] if type(length) is int else None
    return version[index.value] if getattr(index, "value", None) in (0, 1) else None


def is_platform_test(test: ast.AST) -> bool:
    """Whether a test seems to ask which Python or which system this is."""
    return any(
        dotted_name(node) == "os.name" or _PLATFORM_WORD.search(last_name(node) or "")
        for node in ast.walk(test)
    )
