"""Moving nodes to other lines."""

import ast
from bisect import bisect_right
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any

from scope_ls.syntax.nodes import FunctionNode
from scope_ls.syntax.tree import blocks

last_line = attrgetter("end_lineno")


def move(roots: Iterable[ast.AST], lines: int) -> None:
    """Move whole trees."""
    for node in _placed_nodes(roots, is_shallow=False) if lines else ():
        node.lineno += lines
        node.end_lineno += lines


def shift(
    block: list[ast.stmt],
    after: int,
    lines: int,
    function_moved: Callable[[FunctionNode], None] | None = None,
) -> None:
    """Move what lies below the line `after`.

    With `function_moved`, a function's parameters and body stay as they are, and it is told.
    """
    statement: Any
    for statement in block[bisect_right(block, after, key=last_line) :]:
        is_closed = function_moved and isinstance(statement, FunctionNode)
        nodes, strings, has_blocks = vars(statement).get("own") or _own(statement, bool(is_closed))
        statement.end_lineno += lines
        if statement.lineno > after:
            statement.lineno += lines
            if function_moved and is_closed:
                function_moved(statement)
        for string in strings:
            if string.lineno > after and (quoted := vars(string).get("quoted")):
                move([quoted], lines)
        for node in nodes:
            if node.end_lineno > after:
                node.end_lineno += lines
                if node.lineno > after:
                    node.lineno += lines
        if has_blocks:
            for inner in blocks(statement):
                shift(inner, after, lines, function_moved)


def _own(statement: Any, is_closed: bool) -> tuple[list[Any], list[Any], bool]:
    """A statement's nodes outside its blocks, kept flat so that the next shift needs no walk."""
    nodes = _placed_nodes([statement], is_shallow=True)[1:]
    if is_closed:
        parameters = {*ast.iter_child_nodes(statement.args)}
        nodes = [node for node in nodes if type(node) is not ast.arg or node not in parameters]
    strings = [node for node in nodes if type(node) is ast.Constant and type(node.value) is str]
    own = vars(statement)["own"] = nodes, strings, not is_closed and bool(blocks(statement))
    return own


def _placed_nodes(roots: Iterable[ast.AST], is_shallow: bool) -> list[Any]:
    """The nodes that have a position. A shallow walk enters no block and no quoted annotation."""
    nodes: list[Any] = list(roots)
    for node in nodes:
        fields = vars(node)
        for value in map(fields.get, node._fields) if is_shallow else fields.values():
            if type(value) is list:
                if value and not (is_shallow and isinstance(value[0], ast.stmt)):
                    nodes += [item for item in value if isinstance(item, ast.AST)]
            elif isinstance(value, ast.AST):
                nodes.append(value)
    return [node for node in nodes if "lineno" in vars(node)]
