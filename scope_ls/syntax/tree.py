"""Small queries about a tree."""

import ast
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any

from scope_ls.syntax.source import utf8

start_of = attrgetter("lineno", "col_offset")
end_of = attrgetter("end_lineno", "end_col_offset")

LOOPS = (ast.For, ast.AsyncFor, ast.While)
JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_BRANCHING = {*LOOPS, ast.If, ast.Try, ast.TryStar, ast.With, ast.AsyncWith, ast.Match}
_LISTS_IN_ORDER = frozenset({"body", "orelse", "finalbody", "elts", "keys", "values"})
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


def last_name(node: ast.AST) -> str | None:
    """`c` for both `c` and `a.b.c`."""
    if type(node) is ast.Name:
        return node.id
    return node.attr if type(node) is ast.Attribute else None


def dotted_name(node: ast.AST) -> str | None:
    if type(node) is ast.Attribute:
        base = dotted_name(node.value)
        return base and f"{base}.{node.attr}"
    return node.id if type(node) is ast.Name else None


def ancestors(root: ast.AST, target: ast.AST) -> list[ast.AST]:
    """The nodes around `target`, from its parent out to `root`. Empty if it is not there."""
    for child in _children_at(root, start_of(target)):
        if child is target:
            return [root]
        if found := ancestors(child, target):
            found.append(root)
            return found
    return []


def _children_at(node: ast.AST, start: tuple[int, int]) -> Iterator[ast.AST]:
    line = start[0]
    for field in node._fields:
        value: Any = getattr(node, field, None)
        if type(value) is not list:
            value = (value,)
        elif len(value) > 2 and field in _LISTS_IN_ORDER and not _is_string(node):
            # The next one may own it too: a decorator comes before its definition's line.
            # A dictionary's keys can be None, so its values stand in for them.
            placed = node.values if type(node) is ast.Dict else value
            before = bisect_left(placed, start, key=start_of)
            value = value[
                max(before - 1, 0) : bisect_right(placed, start, before, key=start_of) + 1
            ]
        for child in value:
            if type(child) is ast.arg:
                # An edit may leave an outermost function's parameters behind its annotations.
                yield child
            elif not isinstance(child, ast.AST) or getattr(child, "end_lineno", line) < line:
                continue
            elif getattr(child, "lineno", line) <= line or hasattr(child, "decorator_list"):
                yield child


def _is_string(node: ast.AST) -> bool:
    """Before 3.12 the parts of an f-string have no positions of their own."""
    return type(node) is ast.JoinedStr


def annotation_around(root: ast.AST, node: Any) -> ast.expr | None:
    for parent in ancestors(root, node):
        if node in (getattr(parent, "annotation", None), getattr(parent, "returns", None)):
            annotation: ast.expr = node
            return annotation
        node = parent
    return None


def own_nodes(roots: Iterable[Any]) -> Iterator[Any]:
    """These nodes and all within them, but nothing inside a function or a class."""
    pending = list(roots)
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, _DEFINITIONS):
            pending += ast.iter_child_nodes(node)


def own_statements(body: Iterable[ast.stmt]) -> Iterator[Any]:
    """These statements and those within them, but none inside a function or a class."""
    pending = list(body)
    for statement in pending:
        yield statement
        if type(statement) in _BRANCHING:
            for block in blocks(statement):
                pending += block


def start_line(statement: Any) -> int:
    """That of its first decorator, if it has any."""
    line: int = (getattr(statement, "decorator_list", None) or [statement])[0].lineno
    return line


def contains(outer: Any, inner: Any) -> bool:
    """By position, for two nodes of one unit."""
    return bool(start_of(outer) <= start_of(inner) and end_of(inner) <= end_of(outer))


def blocks(statement: Any) -> list[list[ast.stmt]]:
    """The lists of statements directly within a statement, in the order of the text."""
    fields = vars(statement)
    if "body" not in fields:
        return [case.body for case in fields.get("cases", ())]
    handlers = [handler.body for handler in fields.get("handlers", ())]
    found = [statement.body, *handlers, fields.get("orelse"), fields.get("finalbody")]
    return [block for block in found if block]


def block_end(text: str, last: Any) -> int:
    """The column where a block ends on this line: a semicolon after its last statement counts."""
    column: int = last.end_col_offset
    if ";" in text and (rest := utf8(text)[column:]).lstrip()[:1] == b";":
        return column + rest.index(b";") + 1
    return column


def arguments_of(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def statement_call(statement: Any) -> ast.Call | None:
    """The call that is all of an expression statement or of what is returned, awaited or not."""
    value = statement.value if type(statement) in (ast.Expr, ast.Return) else None
    value = value.value if type(value) is ast.Await else value
    return value if type(value) is ast.Call else None
