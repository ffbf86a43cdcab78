"""Default arguments that read a global which is bound more than once."""

import ast

from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import enclosing_statement_scope, own_bindings
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.triggers import ReboundDefault
from scope_ls.syntax.tree import own_nodes


def rebound_defaults(view: View) -> list[ReboundDefault]:
    """Those of outermost functions: an inner function's defaults are evaluated anew each time."""
    module, found = view.module, []
    for header, unit in module.functions.items():
        defaults = header.args.defaults + header.args.kw_defaults
        computed = defaults and [e for e in defaults if e and type(e) is not ast.Constant]
        for node in own_nodes(computed) if computed else ():
            if type(node) is ast.Name and _is_rebound(view, node.id):
                scope = enclosing_statement_scope(unit.scope)
                if scope.owner(node.id) is module.scope and unit.scope.evaluated:
                    read = Occurrence(node.id, s.READ, node, scope)
                    found.append(ReboundDefault(read, view.depend_on(unit).scope))
    return found


def _is_rebound(view: View, name: str) -> bool:
    module = view.module
    if module.global_roles.get(name, 0) & s.STORES:
        return True
    return name in module.variables and len(own_bindings(view, module.scope, name)) > 1
