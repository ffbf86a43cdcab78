"""Moving statements to another level of indentation."""

import ast
from typing import Any

from scope_ls.syntax.fragments import parse_fragment

_STRINGS = ("Constant", "JoinedStr", "TemplateStr")


def reindented(text: str, old: str, new: str) -> str | None:
    """Whole statements at the margin `old`, at the margin `new`. None if they do not parse.

    The lines within a string stay as they are, unless it is a docstring.
    """
    lines = f"if 1:\n{text}".split("\n") if old else ["", *text.split("\n")]
    tree = parse_fragment("\n".join(lines))
    if not isinstance(tree, ast.Module):
        return None
    nodes: list[Any] = list(ast.walk(tree))
    docstrings = {each.value for each in nodes if type(each) is ast.Expr}
    kept: set[int] = set()
    for node in nodes:
        is_string = type(node).__name__ in _STRINGS
        if is_string and not (node in docstrings and type(node) is ast.Constant):
            spanned = lines[node.lineno - 1 : node.end_lineno]
            if any('"""' in each or "'''" in each or each[-1:] == "\\" for each in spanned):
                kept.update(range(node.lineno, node.end_lineno))
    return "\n".join(
        new + line[len(old) :] if line and line.startswith(old) and index not in kept else line
        for index, line in enumerate(lines[1:], 1)
    )
