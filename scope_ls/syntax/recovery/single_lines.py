"""Parsing one logical line by itself: simple statements, a decorator, or a block's header."""

import ast
from typing import Any

from scope_ls.syntax.fragments import NOT_FIRST, parse_fragment, without_mark
from scope_ls.syntax.layout import margin
from scope_ls.syntax.nodes import Fault
from scope_ls.syntax.recovery.logical_lines import LogicalLine
from scope_ls.syntax.recovery.respelling import Respelling
from scope_ls.syntax.shifting import move
from scope_ls.syntax.source import Span

SIMPLE = ""

# What the parser must see before and after a line of each kind.
_BEFORE = {
    SIMPLE: NOT_FIRST,
    "elif": "if 0:0\n",
    "else": "if 0:0\n",
    "except": "try:0\n",
    "finally": "try:0\n",
    "case": "match 0:\n",
}
_AFTER = {"try": "\nfinally:0", "@": "\ndef _():0"}


def parse_line(lines: list[str], line: LogicalLine, kind: str, origin: int) -> Any:
    """The node of a line, with lines that count from `origin`, or else its `Fault`.

    `kind` is a header's keyword, "@" or SIMPLE. See `extract` for the nodes.
    """
    texts = _texts(lines, line, kind)
    has_block = kind not in (SIMPLE, "@") and line.ends_in_colon
    after = ("\n case _:0" if kind == "match" else "\n  0") if has_block else ""
    after += _AFTER.get(kind, "\n" if line.last < len(lines) else "")
    distance = line.first - 1 - (kind in _BEFORE)
    tree = fault = _parse(texts, kind, after)
    if isinstance(fault, Fault):
        respelling = Respelling(texts, line.tokens)
        if respelling.texts != texts:
            tree = _parse(respelling.texts, kind, after)
        if isinstance(tree, Fault):
            return _within(fault.moved(distance), lines, line)
        move([tree], distance)
        respelling.restore(tree)
        distance = 0
    assert isinstance(tree, ast.Module)
    node = extract(tree, kind)
    if has_block:
        body_of(node).clear()
    move([node], distance - origin)
    return node


def missing_block_message(lines: list[str], line: LogicalLine, kind: str) -> str:
    texts = Respelling(_texts(lines, line, kind), line.tokens).texts
    fault = _parse(texts, kind, "\n")
    assert isinstance(fault, Fault)
    return fault.moved(line.first - 1 - (kind in _BEFORE)).message


def extract(tree: Any, kind: str) -> Any:
    """The node that a line stands for. Where there is none, a `Module` holds its statements."""
    if kind == SIMPLE:
        return ast.Module(tree.body[1:], [])
    statement = tree.body[0]
    if kind in ("else", "finally"):
        return ast.Module(statement.orelse or statement.finalbody, [])
    if kind == "try":
        statement.finalbody = []
    field = {"elif": "orelse", "except": "handlers", "case": "cases", "@": "decorator_list"}
    return getattr(statement, field[kind])[0] if kind in field else statement


def body_of(header: Any) -> list[Any]:
    body: list[Any] = header.cases if type(header) is ast.Match else header.body
    return body


def _texts(lines: list[str], line: LogicalLine, kind: str) -> dict[int, str]:
    """A form feed resets the indentation, so the line stands alone with its columns intact."""
    texts = dict(enumerate(lines[line.first - 1 : line.last], line.first))
    text = texts[line.first]
    size = len(margin(text))
    texts[line.first] = (" " if kind == "case" else "").rjust(size, "\f") + text[size:]
    return texts


def _parse(texts: dict[int, str], kind: str, after: str) -> ast.Module | Fault:
    text = "\n".join(texts.values())
    return parse_fragment(
        _BEFORE.get(kind, "") + (without_mark(text) if 1 in texts else text) + after
    )


def _within(fault: Fault, lines: list[str], line: LogicalLine) -> Fault:
    """The parser may point past the text, or at nothing."""

    def clamp(number: int, column: int) -> tuple[int, int]:
        if number < line.first:
            return line.first, len(margin(lines[line.first - 1]))
        if number > line.last:
            return line.last, len(lines[line.last - 1])
        if number == 1 and lines[0][:1] == "\ufeff":
            column -= len(without_mark(lines[0])) - len(lines[0])
        return number, max(0, min(column, len(lines[number - 1])))

    start = clamp(*fault.span[:2])
    end = max(clamp(*fault.span[2:]), (start[0], min(start[1] + 1, len(lines[start[0] - 1]))))
    return fault._replace(span=Span(*start, *end))
