"""What a variable of this file is bound to, where the text shows it."""

import ast
from typing import Any, NamedTuple

from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Binding, Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.tree import ancestors

_DEFINES = s.DEF | s.CLASS_DEF
_GETS_VALUE = (s.ASSIGN, s.ANNOTATED_ASSIGN, s.WITH_TARGET)


class _Index(NamedTuple):
    bindings: dict[str, list[Binding]]
    """All but `del`."""
    scopes: dict[str, list[Scope]]
    """The functions, lambdas and classes among them."""
    values: dict[str, ast.expr | None]
    """Filled on demand."""


def definitions(view: View, owner: Scope, name: str) -> list[Scope]:
    """The functions and classes bound to a variable, if nothing else ever is."""
    view.names.add(name)
    roles = owner.bound.get(name, 0) & ~s.TYPING_ONLY
    if not roles or roles & ~(s.DEF | s.CLASS_DEF | s.ASSIGN | s.DELETE):
        return []
    index = view.memo(owner, _index)
    found = index.scopes.get(name, [])
    if len(found) != len(index.bindings.get(name, ())):
        return []
    # The skeleton's index outlives the scopes of functions that are edited.
    return [each if each.unit is owner.unit else view.depend_on(each.unit).scope for each in found]


def own_bindings(view: View, owner: Scope, name: str) -> list[Binding]:
    """Those in the scope itself, without `del`."""
    view.names.add(name)
    return view.memo(owner, _index).bindings.get(name, [])


def sole_value(view: View, owner: Scope, name: str) -> ast.expr | None:
    """The expression that a variable gets, or enters with `with`, if it is bound only there."""
    view.names.add(name)
    is_shared = not owner.parent and name in view.module.global_roles
    if owner.bound.get(name) not in _GETS_VALUE or is_shared:
        return None
    index = view.memo(owner, _index)
    if name not in index.values:
        index.values[name] = _sole_value(owner, index.bindings.get(name, []))
    return index.values[name]


def _sole_value(owner: Scope, bindings: list[Binding]) -> ast.expr | None:
    if len(bindings) != 1:
        return None
    if owner.parent and any(bindings[0].name in scope.declared for scope in owner.unit.scopes):
        return None
    return value_of(Occurrence(*bindings[0], owner))


def value_of(binding: Occurrence) -> ast.expr | None:
    """The expression that one binding assigns, or enters with `with`."""
    if not binding.role & (s.ASSIGN | s.ANNOTATED_ASSIGN | s.WITH_TARGET | s.WALRUS):
        return None
    parent: Any = ancestors(binding.scope.unit.node, binding.node)[0]
    value: ast.expr | None = getattr(parent, "context_expr", None) or getattr(parent, "value", None)
    return None if type(parent) is ast.Starred else value


def _index(owner: Scope) -> _Index:
    index = _Index({}, {}, {})
    previous: Scope | None = None
    for item in owner.trace:
        if type(item) is Unit:
            previous = item.scope
        elif type(item) is Scope:
            previous = item.children[-1] if item.type == s.TYPE_PARAMETERS else item
        else:
            if type(item) is Binding and item.role != s.DELETE:
                index.bindings.setdefault(item.name, []).append(item)
                if previous and (item.role & _DEFINES or _is_assigned_lambda(previous, item)):
                    index.scopes.setdefault(item.name, []).append(previous)
            previous = None
    return index


def _is_assigned_lambda(scope: Scope, binding: Binding) -> bool:
    if binding.role != s.ASSIGN or scope.type != s.LAMBDA:
        return False
    return getattr(ancestors(scope.unit.node, binding.node)[0], "value", None) is scope.node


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


def defined_by(scope: Scope, statement: ast.AST) -> Scope | None:
    """The function or the class that a statement of this scope makes."""
    # Type parameters have a scope in between.
    inner = (each for child in scope.children for each in (child, *child.children))
    made = (each for each in inner if each.type in (s.FUNCTION, s.CLASS))
    return next((each for each in made if header_of(each) is statement), None)


def decorators(function: Scope) -> list[ast.expr]:
    """Each without its arguments."""
    written = getattr(header_of(function), "decorator_list", [])
    return [each.func if type(each) is ast.Call else each for each in written]


def methods_named(view: View, name: str) -> list[Scope]:
    """Those of all the classes that are defined outside functions."""
    view.names.add(name)
    classes = (each for each in view.module.skeleton.scopes if each.type == s.CLASS)
    return [each for cls in classes for each in definitions(view, cls, name)]


def class_with(read: Occurrence) -> Scope | None:
    """The class around the read that has a variable of this name."""
    scope = read.scope.parent
    while scope and not (scope.type == s.CLASS and read.name in scope.bound):
        scope = scope.parent
    return scope
