"""Parsing string annotations."""

import ast
from typing import Any

from scope_ls.syntax.fragments import parse_fragment
from scope_ls.syntax.nodes import Quoted
from scope_ls.syntax.source import utf8


def parse_quoted(string: ast.Constant) -> Quoted | None:
    """The expression in `string`, placed within it. It is kept as `string.quoted`."""
    if "quoted" not in vars(string):
        vars(string)["quoted"] = _parse(string, str(string.value))
    quoted: Quoted | None = vars(string)["quoted"]
    return quoted


def _parse(string: Any, text: str) -> Quoted | None:
    match parse_fragment(f"({text}\n)"):
        case ast.Module([ast.Expr(value)]):
            pass
        case _:
            return None
    quotes = string.end_col_offset - string.col_offset - len(utf8(text))
    quoted = ast.copy_location(Quoted(value=value), string)
    quoted.exact = string.lineno == string.end_lineno and quotes in (2, 6) and text.isprintable()
    shift = string.col_offset + quotes // 2 - len("(")
    node: Any
    for node in ast.walk(value):
        if not quoted.exact or getattr(node, "end_lineno", 1) != 1:
            ast.copy_location(node, string)
        elif hasattr(node, "lineno"):
            node.lineno = node.end_lineno = string.lineno
            node.col_offset += shift
            node.end_col_offset += shift
    return quoted
