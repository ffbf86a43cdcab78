"""Text to tree."""

import ast
import warnings

from scope_ls.syntax.source import Source


def parse_module(source: Source, target: tuple[int, int]) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source.text)
