"""The syntax that the walk for names passes over, for the few checks that need it."""

import ast
from collections.abc import Iterator

from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.unit import Unit


def nodes_of(module: Module, unit: Unit) -> Iterator[ast.AST]:
    """A function's body, or the skeleton with the functions' headers. Quoted types count."""
    pending: list[ast.AST] = list(unit.node.body)
    while pending:
        node = pending.pop()
        yield node
        children = ast.iter_child_nodes(node)
        if node in module.functions:
            pending += (child for child in children if not isinstance(child, ast.stmt))
        elif quoted := getattr(node, "quoted", None):
            pending.append(quoted)
        else:
            pending += children
