"""The names that need the second flow pass, beyond those that the first one doubts."""

import ast
from typing import Any

from scope_ls.semantics import scope as s
from scope_ls.semantics.flow import library
from scope_ls.semantics.flow.calls import reads_by_call
from scope_ls.semantics.flow.readers import functions_reading
from scope_ls.semantics.flow.summaries import swallows
from scope_ls.semantics.questions import Context, View
from scope_ls.semantics.scope import Scope
from scope_ls.semantics.unit import Unit
from scope_ls.syntax.nodes import BreakLevels
from scope_ls.syntax.tree import dotted_name

_UNBINDS = s.DELETE | s.EXCEPT_TARGET


def doubts_of(context: Context) -> dict[Scope, set[str]]:
    """By host scope. Empty for nearly every unit."""
    unit = context.unit
    doubts = unit.doubts
    if (unit.managers and _any_swallows(context)) or (unit.sites and _breaks_levels(unit)):
        doubts = {host: set(names) for host, names in doubts.items()}
        for scope in unit.scopes:
            doubts.setdefault(scope.host, set()).update(scope.bound)
    root = unit.scope
    if not root.parent:
        names = doubts.get(root, set()) | _read_by_functions(context, root)
        names |= context.ask(_set_by_functions, root)
        return {**doubts, root: names}
    for scope in unit.scopes:
        if scope.declared and scope.type == s.FUNCTION:
            own = context.ask(bound_nowhere_else, scope)
            doubts = {**doubts, scope: doubts.get(scope, set()) | own}
    return doubts


def _breaks_levels(unit: Unit) -> bool:
    return any(type(site.node) is BreakLevels for site in unit.sites)


def _any_swallows(context: Context) -> bool:
    for manager in context.unit.managers:
        if type(manager) is ast.Call and (name := dotted_name(manager.func)):
            if name.rpartition(".")[2] in library.EXPECTS_EXCEPTION:
                return True
            if context.ask(swallows, context.unit.scope, name):
                return True
    return False


def _read_by_functions(context: Context, module: Scope) -> set[str]:
    """The module's variables that a function may read too early or too late."""
    bound, skeleton = module.bound, module.unit
    names = {
        name for name, roles in bound.items() if roles & _UNBINDS and context.ask(_is_read, name)
    }
    first_calls: dict[str, ast.Name] = {}
    for callee in skeleton.calls:
        if bound.get(callee.id, 0) & (s.DEF | s.CLASS_DEF):
            first_calls.setdefault(callee.id, callee)
    for callee in first_calls.values():
        names |= context.ask(_read_too_early, module, callee)
    return names


def _set_by_functions(view: View, module: Scope) -> set[str]:
    return module.outer_now.intersection(view.module.global_roles)


def _is_read(view: View, name: str) -> bool:
    return bool(functions_reading(view, name))


def _read_too_early(view: View, module: Scope, callee: ast.Name) -> set[str]:
    """The variables that this call reads, and that are not surely bound above it."""
    names = {read.name for read in reads_by_call(view, module, callee.id, None, True)}
    last = view.memo(module, _last_bindings) if names else {}
    sure = module.unit.sure
    return {name for name in names if name not in sure or last[name].lineno >= callee.lineno}


def _last_bindings(module: Scope) -> dict[str, Any]:
    return {item[0]: item[2] for item in module.trace if type(item) is tuple}


def bound_nowhere_else(view: View, function: Scope) -> set[str]:
    """The globals that this function alone binds, so that its first call starts without them."""
    module = view.module
    return {
        name
        for name in function.declared.keys() & function.bound.keys() & module.global_roles.keys()
        if function.bound[name] & s.GIVES_VALUE
        and not (name in module.scope.bound or name in module.starred or name in module.implicit)
        and view.functions_using(name)
        and list(module.global_binders(name)) == [function]
    }
