"""Code that binds names in ways that no statement shows."""

import ast
from typing import Any

from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.summaries.library import NAMESPACE_HANDLES, READS_NAMESPACE
from scope_ls.syntax.tree import ancestors, dotted_name, last_name

ANY_NAME = "*"


def injected_globals(view: View) -> frozenset[str]:
    """The names that the file puts into its own module. ANY_NAME if we cannot tell which."""
    return view.shared(_injected_by_all)


def _injected_by_all(view: View) -> frozenset[str]:
    module = view.module
    if module.has_unknown_star:
        return frozenset({ANY_NAME})
    units = {unit for handle in NAMESPACE_HANDLES for unit in view.functions_using(handle)}
    return frozenset().union(
        *(view.memo(unit.scope, _injected_by_unit) for unit in (module.skeleton, *units))
    )


def _injected_by_unit(root: Scope) -> set[str]:
    return {name for scope in root.unit.scopes for name in _injected(scope, not scope.parent)}


def injected_attributes(cls: Scope) -> set[str]:
    """The names that a class body puts into its own `locals()`."""
    return _injected(cls, True) if cls.type == s.CLASS else set()


def _injected(scope: Scope, locals_count: bool) -> set[str]:
    found: set[str] = set()
    if NAMESPACE_HANDLES.isdisjoint(scope.outer) and NAMESPACE_HANDLES.isdisjoint(scope.bound):
        return found
    for node, _ in scope.reads():
        if node.id in NAMESPACE_HANDLES:
            chain = ancestors(scope.unit.node, node)
            if chain and (name := _injection(node, chain, locals_count)):
                found.add(name)
    return found


def _injection(handle: ast.Name, chain: list[Any], locals_count: bool) -> str | None:
    parent = chain[0]
    is_called = getattr(parent, "func", None) is handle
    if handle.id == "exec":
        return ANY_NAME if is_called and locals_count and len(parent.args) == 1 else None
    if handle.id in ("globals", "locals", "vars"):
        is_ours = is_called and not parent.args and (locals_count or handle.id == "globals")
        return _written_into(chain[1:]) if is_ours else None
    if handle.id == "__name__":
        if type(parent) is ast.Subscript and last_name(parent.value) == "modules":
            return _written_into(chain[1:])
        return ANY_NAME if last_name(getattr(parent, "func", parent)) == "_convert_" else None
    if handle.id == "gettext":
        return "_" if getattr(parent, "attr", None) in ("install", "translation") else None
    if "global_enum" in (handle.id, last_name(parent)):
        return ANY_NAME
    return None if handle.id == "enum" else _written_into(chain)


def _written_into(chain: list[Any]) -> str | None:
    """The name that is stored, if any, into the module or dictionary with these ancestors."""
    parent = chain[0]
    is_stored = type(getattr(parent, "ctx", None)) is ast.Store
    if type(parent) is ast.Attribute:
        if parent.attr == "__dict__":
            return _written_into(chain[1:])
        if parent.attr in ("update", "setdefault", "__setitem__"):
            return ANY_NAME
        return parent.attr if is_stored else None
    if type(parent) is ast.Subscript:
        return _key(parent.slice) if is_stored else None
    if type(parent) is ast.Call:
        if dotted_name(parent.func) == "setattr" and len(parent.args) > 1:
            return _key(parent.args[1])
        return None if last_name(parent.func) in READS_NAMESPACE else ANY_NAME
    if type(parent) is ast.keyword:
        return _written_into(chain[1:]) if parent.arg else None
    return ANY_NAME if isinstance(parent, ast.Assign | ast.AnnAssign | ast.arguments) else None


def _key(node: ast.expr) -> str:
    return node.value if type(node) is ast.Constant and type(node.value) is str else ANY_NAME
