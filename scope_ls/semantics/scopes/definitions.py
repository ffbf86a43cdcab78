"""Which functions of this file an expression stands for."""

import ast

from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.tree import ancestors, dotted_name

_DEFINES = s.DEF | s.CLASS_DEF
_CONSTRUCTORS = ("__new__", "__init__", "__post_init__")


def callees(view: View, scope: Scope, name: str) -> list[Scope]:
    """The functions that a call of the dotted `name` runs. Empty if we cannot tell."""
    first, _, attribute = name.partition(".")
    first = scope.mangle(first)
    owner = scope.owner(first)
    if "." in attribute:
        return []
    if not attribute:
        found = []
        for target in definitions(view, owner, first):
            if target.type != s.CLASS:
                found.append(target)
            else:
                found += [each for name in _CONSTRUCTORS for each in methods(view, target, name)]
        return found
    own_class = class_of_self(owner, first)
    classes = [own_class] if own_class else definitions(view, owner, first)
    return [
        method
        for each in classes
        if each.type == s.CLASS
        for method in methods(view, each, scope.mangle(attribute))
    ]


def definitions(view: View, owner: Scope, name: str) -> list[Scope]:
    """The functions and classes bound to a variable, if nothing else ever is."""
    roles = owner.bound.get(name, 0) & ~s.TYPING_ONLY
    if not roles or roles & ~(s.DEF | s.CLASS_DEF | s.ASSIGN | s.DELETE):
        return []
    by_name, counts = view.memo(owner, _index)
    found = by_name.get(name, [])
    if len(found) != counts.get(name):
        return []
    # The skeleton's index outlives the scopes of functions that are edited.
    return [each if each.unit is owner.unit else view.depend_on(each.unit).scope for each in found]


def _index(owner: Scope) -> tuple[dict[str, list[Scope]], dict[str, int]]:
    """By name: the scopes that are defined under it, and how often it is bound at all."""
    by_name: dict[str, list[Scope]] = {}
    counts: dict[str, int] = {}
    previous: Scope | None = None
    for item in owner.trace:
        if type(item) is Unit:
            previous = item.scope
        elif type(item) is Scope:
            previous = item.children[-1] if item.type == s.TYPE_PARAMETERS else item
        else:
            if type(item) is s.Binding and item.role != s.DELETE:
                name, role, node = item
                counts[name] = counts.get(name, 0) + 1
                if previous and (role & _DEFINES or _is_assigned_lambda(previous, role, node)):
                    by_name.setdefault(name, []).append(previous)
            previous = None
    return by_name, counts


def _is_assigned_lambda(scope: Scope, role: int, target: ast.Name) -> bool:
    if role != s.ASSIGN or scope.type != s.LAMBDA:
        return False
    return getattr(ancestors(scope.unit.node, target)[0], "value", None) is scope.node


def class_of_self(function: Scope, name: str) -> Scope | None:
    """The class of a method whose first parameter has this name."""
    parent = enclosing_statement_scope(function)
    if function.type != s.FUNCTION or parent.type != s.CLASS:
        return None
    is_first = next(iter(function.bound), None) == name and function.bound[name] == s.PARAMETER
    return parent if is_first and (name in ("self", "cls") or not decorators(function)) else None


def enclosing_statement_scope(scope: Scope) -> Scope:
    parent = scope.parent or scope
    return parent.parent if parent.type == s.TYPE_PARAMETERS and parent.parent else parent


def header_of(function: Scope) -> ast.FunctionDef:
    """The node that the enclosing scope sees."""
    unit = function.unit
    node: ast.FunctionDef = unit.header if function is unit.scope else function.node
    return node


def decorators(function: Scope) -> list[ast.expr]:
    """Each without its arguments."""
    written = getattr(header_of(function), "decorator_list", [])
    return [each.func if type(each) is ast.Call else each for each in written]


def methods(view: View, cls: Scope, name: str) -> list[Scope]:
    """Look a method up in a class, and in those of its bases that this file defines."""
    pending, seen = [cls], set()
    while pending:
        cls = pending.pop()
        if name in cls.bound:
            return [each for each in definitions(view, cls, name) if each.type != s.CLASS]
        seen.add(cls)
        outer = enclosing_statement_scope(cls)
        for base in filter(None, map(dotted_name, reversed(cls.node.bases))):
            found = definitions(view, outer.owner(base), base)
            pending += [each for each in found if each.type == s.CLASS and each not in seen]
    return []


def full_name(view: View, scope: Scope, name: str) -> str:
    """A dotted name with its first part as imported: `die` after `from sys import exit as die`."""
    first, dot, rest = name.partition(".")
    owner = scope.owner(first)
    if not owner.bound.get(first, 0) & (s.IMPORT | s.TYPING_ONLY):
        return name
    return view.memo(owner, _imports).get(first, first) + dot + rest


def _imports(owner: Scope) -> dict[str, str]:
    found: dict[str, str] = {}
    pending = list(getattr(owner.node, "body", ()))
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Import):
            found |= {alias.asname: alias.name for alias in node.names if alias.asname}
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            found |= {alias.asname or alias.name: prefix + alias.name for alias in node.names}
        elif not hasattr(node, "decorator_list"):
            for field in ("body", "orelse", "finalbody", "handlers", "cases"):
                pending += getattr(node, field, ())
    return found


def is_listed(view: View, scope: Scope, name: str, listed: frozenset[str]) -> bool:
    """Whether a setting names this callee: in full, as written, or by its last parts."""
    if not listed:
        return False
    spellings = ("." + name, "." + full_name(view, scope, name))
    return any(each.endswith("." + entry) for entry in listed for each in spellings)
