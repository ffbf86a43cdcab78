"""`break 2` and `(a, b) => a + b`, spelt as Python so that the parser reads them as meant."""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.syntax.nodes import Arrow, BreakLevels
from scope_ls.syntax.scanning import Token
from scope_ls.syntax.source import utf8

_LAMBDA = " lambda "
# Elsewhere, as after `if`, the arrow is more likely a slip for `>=`.
_BEFORE_ARROW = frozenset({"=", ":=", "(", "[", ",", ":", "=>", "return", "yield", "else"})

Place = tuple[int, int]
"""A line, and a column in bytes."""


class Respelling:
    """Of one logical line, whose physical lines are given by their numbers in the file."""

    def __init__(self, texts: dict[int, str], tokens: list[Token]) -> None:
        self._original = texts
        self.texts = dict(texts)
        self._breaks: dict[Place, Token] = {}
        self._arrows: dict[Place, str] = {}
        for index, token in enumerate(tokens[1:], 1):
            if tokens[index - 1].text == "break" and token.text.isdecimal():
                self._respell_break(tokens[index - 1], token)
        heads = sorted(_arrow_heads(tokens), key=lambda head: head[0][1:3], reverse=True)
        for first, last, arrow in heads:
            self._arrows[self._place(first)] = texts[first.line][first.column : arrow.column + 2]
            self._overwrite(arrow, ": ")
            if first is not last:
                self._overwrite(first, " ")
                self._overwrite(last, " ")
        for first, _, _ in heads:
            text = self.texts[first.line]
            self.texts[first.line] = text[: first.column] + _LAMBDA + text[first.column :]

    def restore(self, tree: ast.AST) -> None:
        """Give the tree of the new spelling the columns and the node types of the old."""
        node: Any
        for node in ast.walk(tree):
            if not hasattr(node, "lineno"):
                continue
            node.col_offset = self._old_column(node.lineno, node.col_offset)
            node.end_col_offset = self._old_column(node.end_lineno, node.end_col_offset)
            start = node.lineno, node.col_offset
            if isinstance(node, ast.Lambda) and start in self._arrows:
                vars(node)["head"], node.__class__ = self._arrows[start], Arrow
            elif isinstance(node, ast.Break) and start in self._breaks:
                count = self._breaks[start]
                node.end_col_offset = self._place(count)[1] + len(count.text)
                vars(node)["levels"], node.__class__ = int(count.text), BreakLevels

    def _respell_break(self, keyword: Token, count: Token) -> None:
        if keyword.line == count.line and count.text.isascii() and len(count.text) < 10:
            self._breaks[self._place(keyword)] = count
            self._overwrite(count, " " * len(count.text))

    def _place(self, token: Token) -> Place:
        return token.line, len(utf8(self._original[token.line][: token.column]))

    def _overwrite(self, token: Token, new: str) -> None:
        text = self.texts[token.line]
        self.texts[token.line] = text[: token.column] + new + text[token.column + len(new) :]

    def _old_column(self, line: int, column: int) -> int:
        for arrow_line, start in reversed(self._arrows):
            if arrow_line == line and column > start:
                column = max(column - len(_LAMBDA), start)
        return column


def _arrow_heads(tokens: list[Token]) -> Iterator[tuple[Token, Token, Token]]:
    """For each arrow function: the first and last tokens of its parameters, and the arrow."""
    opened: dict[int, int] = {}
    for index, token in enumerate(tokens):
        if token.text == "(":
            opened[token.depth] = index
        elif token.text == "=>" and index:
            last = tokens[index - 1]
            start = opened.get(last.depth, 0) if last.text == ")" else index - 1
            is_head = (last.is_name or tokens[start].text == "(") and start > 0
            is_head = is_head and tokens[start].line == token.line
            if is_head and tokens[start - 1].text in _BEFORE_ARROW:
                yield tokens[start], last, token
