"""The fixes that give a variable the first value that it lacks."""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.rules.findings import POSSIBLE, Fix, likely_if
from scope_ls.rules.fixes.renaming import unused_name
from scope_ls.rules.fixes.statements import (
    end_of_previous,
    insert_before,
    insert_before_uses,
    is_elif,
    is_in_own_assignment,
    statement_of,
)
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import value_of
from scope_ls.semantics.scopes.occurrences import Occurrence, occurrences_within
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.tree import LOOPS, ancestors, blocks, end_of, start_of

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
_STATEMENTS: dict[type, str] = {
    **dict.fromkeys(LOOPS, "the loop"),
    **dict.fromkeys((ast.Try, ast.TryStar), "the 'try'"),
    **dict.fromkeys((ast.If, ast.Match), "the branch"),
}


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


def initialise_above(read: Occurrence) -> Fix:
    """For a variable that some path leaves unbound. Every read of it gets the same edit."""
    owner, name = read.owner, read.name
    uses = [each for each in occurrences_within(owner, name) if each.scope.unit is owner.unit]
    reads = [each for each in uses if each.role in (s.READ, s.AUGMENT)]
    values = [value_of(each) for each in uses if each.role & s.GIVES_VALUE]
    operator, operand = next(filter(None, map(update_of, reads)), (None, None))
    value, is_likely = "None", _is_tested(read)
    if isinstance(operator, _START_FROM_NOTHING):
        start = next(filter(None, map(_empty_like, (*values, operand))), None)
        value, is_likely = start or "0", bool(start)
    elif values and all(getattr(each, "value", None) is True for each in values):
        value = "False"
    elif any(type(getattr(each, "value", None)) is bool for each in values):
        is_likely = False  # which of the two is meant?
    block, index = _first_to_use(owner, [each.node for each in uses])
    floor = end_of_previous(owner.unit, block, block[index])
    edits = insert_before(owner.unit, block[index], f"{name} = {value}", floor)
    where = _STATEMENTS.get(type(block[index]), "its first use")
    return Fix(
        f"Initialise it before {where}: '{name} = {value}'", edits, likely_if(is_likely), (name,)
    )


def keep_exception(handled: Occurrence) -> Iterator[Fix]:
    """Copy what `except ... as` binds to a variable that outlasts the handler."""
    owner, name, unit = handled.owner, handled.name, handled.scope.unit
    if name != handled.node.name or handled.scope is not owner:
        return
    new = unused_name(owner, "caught")
    edits = [Edit(handled.span, new), *insert_before(unit, handled.node.body[0], f"{name} = {new}")]
    if len(owner.bindings(name)) == 1:
        statement: Any = ancestors(unit.node, handled.node)[0]
        edits += insert_before(unit, statement, f"{name} = None")
    yield Fix(
        f"Keep the exception in '{name}' after the handler", tuple(sorted(edits)), POSSIBLE, (name,)
    )


def _is_tested(read: Occurrence) -> bool:
    """Whether the read asks if there is a value at all."""
    node = parent = read.node
    for parent in ancestors(read.scope.unit.node, node):
        match parent:
            case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
                return True
            case ast.UnaryOp(ast.Not()) | ast.BoolOp():
                node = parent
            case _:
                break
    return getattr(parent, "test", None) is node


def _first_to_use(owner: Scope, nodes: list[Any]) -> tuple[list[ast.stmt], int]:
    """In the innermost block that has them all. Not in a loop, which may carry a value over."""
    first, last = min(nodes, key=start_of), max(nodes, key=end_of)
    block = owner.node.body
    while True:
        index = next(i for i, each in enumerate(block) if end_of(each) > start_of(first))
        is_open = isinstance(block[index], ast.If | ast.With | ast.Try) and bool(owner.parent)
        inner = [
            each
            for each in (blocks(block[index]) if is_open else ())
            if start_of(each[0]) <= start_of(first) and end_of(last) <= end_of(each[-1])
        ]
        if not inner or is_elif(owner.unit, inner[0][0]):
            return block, index
        block = inner[0]


def _empty_like(node: ast.expr | None) -> str | None:
    match node:
        case ast.BinOp(left, ast.Add() | ast.Mod(), right):
            return _empty_like(left) or (_empty_like(right) if type(node.op) is ast.Add else None)
        case ast.Call(ast.Attribute(ast.Constant() as text, "format" | "join")):
            return _empty_like(text)
        case ast.Call(ast.Name("len" | "int")):
            return "0"
    return _EMPTY.get(type(node.value) if type(node) is ast.Constant else type(node))
