"""Local variables that are assigned and never read."""

import ast
from collections.abc import Iterator

from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import bindings_of
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.triggers import ShadowingLocal, UnreadLocal
from scope_ls.syntax.tree import ancestors

_ASSIGNED = s.ASSIGN | s.ANNOTATED_ASSIGN | s.WALRUS


def hiding_globals(view: View, function: Scope) -> list[str]:
    """The function's assigned names that the module assigns too."""
    return sorted(view.module.variables.intersection(function.bound))


def shadowing_locals(context: Context, function: Scope) -> Iterator[ShadowingLocal]:
    names = context.query(hiding_globals, function)
    if function is not context.unit.scope:
        names = names + [name for name in function.bound if _hides_local(function, name)]
    for name in dict.fromkeys(names):
        if binding := _unread(function, name):
            yield ShadowingLocal(binding.binding)


def _hides_local(function: Scope, name: str) -> bool:
    owner = function.enclosing_owner(name)
    return owner.type == s.FUNCTION and bool(owner.bound[name] & s.VARIABLE)


def unread_locals(function: Scope) -> Iterator[UnreadLocal]:
    return filter(None, (_unread(function, name) for name in function.bound))


def _unread(function: Scope, name: str) -> UnreadLocal | None:
    if function.bound[name] & ~_ASSIGNED or name in function.declared:
        return None
    if not name.strip("_") or name.startswith("__") or not function.evaluated:
        return None
    for item in function.trace:
        if type(item) is ast.Name:
            if item.id == "locals" or function.mangle(item.id) == name:
                return None
        elif type(item) is Scope and name in item.outer:
            return None
    if function.unit.is_broken:
        return None
    for binding in bindings_of(function, name):
        # A name in a tuple may be there only to take up a place.
        if not isinstance(
            ancestors(function.node, binding.node)[0], ast.Tuple | ast.List | ast.Starred
        ):
            return UnreadLocal(binding)
    return None
