"""Which variables are bound when a scope starts, or may be bound where its graph does not show."""

from scope_ls.semantics.flow.cfg.graph import Graph
from scope_ls.semantics.flow.confidence.conventions import seems_injected
from scope_ls.semantics.flow.suspects import bound_nowhere_else
from scope_ls.semantics.namespaces import class_writes, module_writes
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.builtins import class_body_names
from scope_ls.semantics.scopes.scope import Scope


def bound_on_entry(context: Context, graph: Graph) -> int:
    host, variables = graph.host, 0
    for (owner, name), variable in graph.variables.items():
        if owner.parent and owner.bound.get(name, 0) & s.GUESSED:
            is_bound = True
        elif owner.type == s.CLASS:
            made = class_body_names(context.target, owner.is_generic)
            is_made = name in made or name in s.CLASS_CELLS
            is_bound = is_made or context.query(class_writes, owner).may_bind(name)
        elif owner.parent:
            is_bound = owner.host is not host
        else:
            is_bound = context.query(_is_global_bound_on_entry, host, name)
        variables |= variable if is_bound else 0
    return variables


def _is_global_bound_on_entry(view: View, host: Scope, name: str) -> bool:
    module = view.module
    is_guessed = module.scope.bound.get(name, 0) & s.GUESSED
    if is_guessed or name in module.implicit or name in module.starred:
        return True
    if name in module_writes(view).names:
        return True
    is_set_elsewhere = module.has(name) and name not in bound_nowhere_else(view, host)
    return bool(host.parent) and (is_set_elsewhere or seems_injected(name))


def answered_anyway(view: View, names: frozenset[str]) -> set[str]:
    """Module variables that a builtin stands in for, or that count as missing altogether."""
    module = view.module
    inner = {name for scope in module.skeleton.scopes[1:] for name in scope.bound}
    return {
        name
        for name in names
        if name in module.implicit
        or name in module.starred
        or (not module.has(name) and name not in inner)
    }


def is_bound_unseen(view: View, scope: Scope, name: str) -> bool:
    """Whether another function binds the variable, at a time that we cannot be sure of."""
    owner = scope.owner(name)
    if owner.type in (s.CLASS, s.MODULE):
        is_set = view.module.global_roles.get(name, 0) & s.GIVES_VALUE
        return bool(is_set) or module_writes(view).may_bind(name)
    return any(
        name in inner.declared and inner.bound.get(name, 0) & s.GIVES_VALUE
        for inner in owner.unit.scopes
        if inner.host is not owner.host and inner.host is not scope.host
    )


def binders_elsewhere(view: View, owner: Scope, name: str) -> list[Scope]:
    """The scopes that bind or delete the owner's variable, and do not run as part of the owner."""
    scopes = owner.unit.scopes if owner.parent else view.module.global_binders(name)
    return [
        scope
        for scope in scopes
        if name in scope.bound and scope.host is not owner.host and scope.owner(name) is owner
    ]
