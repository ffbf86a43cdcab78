"""The values that the text of an expression shows."""

import ast
from typing import Any

UNKNOWN = object()


def literal(node: ast.AST | None) -> Any:
    """The value of a plain constant, else UNKNOWN."""
    if type(node) is ast.Constant:
        return UNKNOWN if isinstance(node.value, complex) else node.value
    if type(node) is ast.UnaryOp and type(node.op) is ast.USub:
        value = literal(node.operand)
        return -value if isinstance(value, int | float) else UNKNOWN
    return UNKNOWN


def split_offset(node: ast.expr) -> tuple[ast.expr, int]:
    """`n - 1` as `n` and -1."""
    if type(node) is ast.BinOp and type(node.op) in (ast.Add, ast.Sub):
        offset = literal(node.right)
        if type(offset) is int:
            base, inner = split_offset(node.left)
            return base, inner + (offset if type(node.op) is ast.Add else -offset)
    return node, 0
