"""Parsing many whole statements at once, which is far quicker than line by line."""

import ast
from typing import Any

from scope_ls.syntax.fragments import NOT_FIRST, parse_fragment, without_mark
from scope_ls.syntax.layout import CLAUSES, indent_at, may_open_string, next_code, word_at
from scope_ls.syntax.nodes import Fault
from scope_ls.syntax.scanning import OPENERS
from scope_ls.syntax.shifting import move


def run_end(lines: list[str], first: int, limit: int) -> int | None:
    """The last line up to `limit` on which, by its indentation, a statement of this block ends."""
    indent = indent_at(lines, first)
    end, last, is_decorated = None, first, word_at(lines, first) == "@"
    while last <= limit:
        following = next_code(lines, last + 1)
        found = indent_at(lines, following)
        if found == indent:
            word = word_at(lines, following)
            if not (is_decorated or word in CLAUSES or word in OPENERS):
                end = last
            is_decorated = word == "@"
        elif found.width <= indent.width:
            end = last
            break
        last = following
    return None if end and may_open_string(lines, end) else end


def parse_run(lines: list[str], first: int, last: int, origin: int) -> list[ast.stmt] | int:
    """The statements, with lines that count from `origin`, or else the line of the first fault."""
    text = "\n".join(lines[first - 1 : last])
    is_indented = indent_at(lines, first).width > 0
    before = "if 1:\n" if is_indented else NOT_FIRST
    tree: Any = parse_fragment(before + (without_mark(text) if first == 1 else text))
    distance = first - 2
    if isinstance(tree, Fault):
        return min(max(tree.span.line + distance, first), last)
    statements: list[ast.stmt] = tree.body[0].body if is_indented else tree.body[1:]
    move(statements, distance - origin)
    return statements
