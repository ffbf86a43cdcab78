"""Nodes that we add to the standard tree."""

import ast

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef


class Broken(ast.stmt):
    """Text that does not parse, with the names that it seems to read and to bind."""

    _fields = ("reads", "binds")
    reads: list[ast.Name]
    binds: list[ast.Name]
    message: str


class BreakLevels(ast.Break):
    """`break 2`. Zero levels means every loop."""

    levels: int


class Arrow(ast.Lambda):
    """`(a, b) => a + b`."""


class Quoted(ast.expr):
    """The expression inside a string annotation."""

    _fields = ("value",)
    value: ast.expr
    exact: bool
    """Whether the nodes have their true columns. If not, each spans the whole string."""
    heads: tuple[ast.expr, ...]
    """What is subscripted around the string, as `Optional` is in `Optional["A"]`."""
