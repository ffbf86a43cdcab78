"""What the module's own top level shows about how a function is used.

A library's function gets the benefit of the doubt, as callers that we cannot see may keep it safe.
"""

import ast

from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import enclosing_statement_scope
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.tree import last_name, own_nodes


def is_called_without(view: View, host: Scope, cases: frozenset[object]) -> bool:
    """Whether the top level calls the outermost function here with none of these constants."""
    function = host.unit.scope
    is_method = enclosing_statement_scope(function).type == s.CLASS
    calls = view.memo(view.module.scope, _calls_by_name).get(function.name, ())
    return any(
        cases.isdisjoint(each.value for each in call.args if type(each) is ast.Constant)
        for call in calls
        if is_method == (type(call.func) is ast.Attribute)
    )


def _calls_by_name(module: Scope) -> dict[str | None, list[ast.Call]]:
    found: dict[str | None, list[ast.Call]] = {}
    for node in own_nodes(module.node.body):
        if type(node) is ast.Call:
            found.setdefault(last_name(node.func), []).append(node)
    return found
