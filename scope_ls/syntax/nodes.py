"""Nodes that we add to the standard tree."""

import ast
import re
from typing import NamedTuple

from scope_ls.syntax.source import Span

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef


class Fault(NamedTuple):
    """Why text does not parse."""

    message: str
    span: Span
    is_knock_on: bool = False
    """Of a kind that an earlier fault often causes, such as an `else` without its `if`."""

    def moved(self, lines: int) -> "Fault":
        """The parser's messages name lines too."""
        message = re.sub(r"(?<= line )-?\d+", lambda n: str(int(n[0]) + lines), self.message)
        line, column, end_line, end_column = self.span
        span = Span(line + lines, column, end_line + lines, end_column)
        return Fault(message, span, self.is_knock_on)


class Broken(ast.stmt):
    """Text that does not parse, with the names that it seems to read and to bind.

    Each of these names has the attribute `guessed`.
    """

    _fields = ("reads", "binds")
    reads: list[ast.expr]
    """Names, and the lambdas and comprehensions that hold more of them."""
    binds: list[ast.Name]
    fault: Fault
    """Its lines are relative to `lineno`."""
    is_header = False
    """It stands first in a block, for the header of that block."""

    def __init__(self, reads: list[ast.expr], binds: list[ast.Name], fault: Fault) -> None:
        self.reads, self.binds, self.fault = reads, binds, fault


class BreakLevels(ast.Break):
    """`break 2`. Zero levels means every loop."""

    levels: int


class Arrow(ast.Lambda):
    """`(a, b) => a + b`."""

    head: str
    """The text up to the end of `=>`."""


class Quoted(ast.expr):
    """The expression inside a string annotation."""

    _fields = ("value",)
    value: ast.expr
    exact: bool
    """Whether the nodes have their true columns. If not, each spans the whole string."""
    heads: tuple[ast.expr, ...]
    """What is subscripted around the string, as `Optional` is in `Optional["A"]`."""

    def __init__(self, value: ast.expr) -> None:
        self.value = value
