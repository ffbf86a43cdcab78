"""The fix that gives a local variable the first value that it lacks."""

import ast
from typing import Any

from scope_ls.rules.findings import Fix, likely_if
from scope_ls.rules.fixes.statements import insert_before_uses, is_in_own_assignment, statement_of
from scope_ls.semantics.scopes.occurrences import Occurrence

_EMPTY: dict[type, str] = {
    **dict.fromkeys((ast.List, ast.ListComp), "[]"),
    **dict.fromkeys((ast.Dict, ast.DictComp), "{}"),
    **dict.fromkeys((ast.Set, ast.SetComp), "set()"),
    **dict.fromkeys((ast.JoinedStr, str), '""'),
    ast.Tuple: "()",
    bytes: 'b""',
    bool: "False",
    float: "0.0",
    int: "0",
}
_START_FROM_NOTHING = (ast.Add, ast.Sub, ast.BitOr, ast.BitXor)


def update_of(read: Occurrence) -> tuple[ast.operator, ast.expr] | None:
    """The operator and the other operand, if this is the `n` read by `n += 1` or `n = n + 1`."""
    statement = statement_of(read)
    value: Any = getattr(statement, "value", None)
    if type(statement) is ast.AugAssign and statement.target is read.node:
        return statement.op, value
    if type(value) is ast.BinOp and read.node in (value.left, value.right):
        other = value.right if value.left is read.node else value.left
        return (value.op, other) if is_in_own_assignment(read) else None
    return None


def initialise(read: Occurrence, namesake: Occurrence | None, is_likely: bool) -> Fix:
    """The value follows from how the variable is updated, or from the outer one's."""
    operator, operand = update_of(read) or (None, None)
    outer_value = getattr(statement_of(namesake), "value", None) if namesake else None
    value = _empty_like(operand) or _empty_like(outer_value)
    if operator and not isinstance(operator, _START_FROM_NOTHING):
        is_likely &= type(operator) is ast.Mult and value in ("0", "0.0")
        value = "1"
    text = f"{read.node.id} = {value or ('0' if operator else 'None')}"
    edits = insert_before_uses(read.owner, read.name, text)
    return Fix(f"Initialise it here: '{text}'", edits, likely_if(is_likely and value), (read.name,))


def _empty_like(node: ast.expr | None) -> str | None:
    match node:
        case ast.BinOp(left, ast.Add() | ast.Mod(), right):
            return _empty_like(left) or (_empty_like(right) if type(node.op) is ast.Add else None)
        case ast.Call(ast.Attribute(ast.Constant() as text, "format" | "join")):
            return _empty_like(text)
        case ast.Call(ast.Name("len" | "int")):
            return "0"
    return _EMPTY.get(type(node.value) if type(node) is ast.Constant else type(node))
