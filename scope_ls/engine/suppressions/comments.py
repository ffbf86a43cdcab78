"""Where a file's comments are. The tree says where the strings are, so the file is not lexed."""

import ast
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.nodes import Broken
from scope_ls.syntax.source import Span, utf8
from scope_ls.syntax.tree import end_of, start_of

_TEXT_NODES = frozenset({"Constant", "JoinedStr", "TemplateStr", Broken.__name__})


class Comments:
    """Answers hold until the next edit."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._source = module.source
        self._string_ends: dict[Span, dict[int, int]] = {}

    def start(self, line: int) -> int | None:
        """The column of the line's comment, if it has one."""
        text = self._source.line(line)
        column = text.find("#")
        while column >= 0 and self._in_string(line, column):
            column = text.find("#", column + 1)
        return column if column >= 0 else None

    def home(self, line: int) -> int:
        """The first line from here on that can end in a comment, and so speaks for this one."""
        while line < len(self._source.lines) and self.start(line) is None:
            text = self._source.line(line)
            if not text.endswith("\\") and not self._in_string(line, len(text)):
                break
            line += 1
        return line

    def statement_around(self, line: int, column: int) -> Span | None:
        """The innermost statement that starts before this place and ends after it."""
        around = [pair for pair in self._descend(line, column) if isinstance(pair[1], ast.stmt)]
        return around[-1][0].span(around[-1][1]) if around else None

    def _in_string(self, line: int, column: int) -> bool:
        for unit, node in self._descend(line, column):
            if type(node).__name__ in _TEXT_NODES:
                span = unit.span(node)
                if span.line == span.end_line and type(node) is not Broken:
                    return True
                if span not in self._string_ends:
                    self._string_ends[span] = _string_ends(self._source.slice(span), span)
                return column < self._string_ends[span].get(line, column + 1)
        return False

    def _descend(self, line: int, column: int) -> Iterator[tuple[Unit, ast.AST]]:
        """The nodes that hold the place, from the outside in."""
        module = self._module
        offset = len(utf8(self._source.line(line)[:column]))
        unit = module.skeleton
        node: Any = module.tree
        while node := _child_at(node, (line - unit.offset, offset)):
            if node in module.functions:
                inner = module.functions[node]
                # Decorators are the skeleton's; the rest is current only in the function's unit.
                if line >= inner.line(inner.node):
                    unit, node = inner, inner.node
            yield unit, node


def _child_at(node: ast.AST, place: tuple[int, int]) -> ast.AST | None:
    for field in node._fields:
        value: Any = getattr(node, field, None)
        if type(value) is not list:
            value = (value,)
        elif len(value) > 2 and field in ("body", "orelse", "elts", "values"):
            after = bisect_right(value, place, key=start_of)
            value = value[max(after - 1, 0) : after + 1]
        for child in value:
            if not isinstance(child, ast.AST):
                continue
            if hasattr(child, "lineno") and start_of(child) <= place:
                if place < end_of(child):
                    return child
            # Some nodes have no position, and decorators stand above their definition's.
            elif (not hasattr(child, "lineno") or getattr(child, "decorator_list", None)) and (
                found := _child_at(child, place)
            ):
                return found
    return None


def _string_ends(text: str, span: Span) -> dict[int, int]:
    """Adjacent strings are one node. By line, the column from which no string is open in it."""
    import io
    import tokenize

    ends: dict[int, int] = {}
    open_strings = 0
    padded = f"(\n{' ' * span.column}{text}\n)".encode(errors="replace").decode()
    # In broken text, the lines before the fault are still right.
    with warnings.catch_warnings(action="ignore"), suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(padded).readline):
            name = tokenize.tok_name[token.type]
            open_strings += name.endswith("STRING_START") - name.endswith("STRING_END")
            if name in ("COMMENT", "NL", "NEWLINE") and not open_strings:
                ends.setdefault(span.line + token.start[0] - 2, token.start[1])
    return ends
