"""Builtins that reach variables by their spelling."""

import ast

from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import READ, Scope
from scope_ls.syntax.tree import ancestors

REFLECTIVE = {"locals": 0, "vars": 0, "dir": 0, "globals": 0, "eval": 1, "exec": 1}
"""Each looks at the names around it, unless it gets more than this many arguments."""


def reflects(module: Module, occurrence: Occurrence) -> bool:
    function, role, node, scope = occurrence
    if role != READ or not module.is_builtin(function):
        return False
    call = next(iter(ancestors(scope.unit.node, node)), None)
    if type(call) is not ast.Call or call.func is not node:
        return function not in ("vars", "dir")
    given = [each for each in call.args if type(each) is not ast.Starred]
    return len(given) <= REFLECTIVE[function] or any(
        type(each) is ast.Constant and each.value is None for each in given[1:2]
    )


def reflection_in(module: Module, function: Scope) -> Occurrence | None:
    """The first use, in a function or within it, that may see local variables."""
    reads = (
        Occurrence(node.id, READ, node, scope)
        for scope in function.walk()
        for node, _ in scope.reads()
        if node.id in REFLECTIVE and node.id != "globals"
    )
    return next((each for each in reads if not each.owner.parent and reflects(module, each)), None)
