"""What an expression refers to: a qualified name, or functions and classes of this file."""

import ast
from typing import NamedTuple

from scope_ls.semantics.dependencies import by_name
from scope_ls.semantics.imports import imports_in, written
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.collect.definitions import parameter_nodes
from scope_ls.semantics.scopes.definitions import (
    class_of_self,
    definitions,
    enclosing_statement_scope,
    header_of,
    sole_value,
)
from scope_ls.semantics.scopes.scope import Scope

_CONSTRUCTORS = ("__new__", "__init__", "__post_init__")
_MOST_ALIASES = 4
_SAME_MODULE = {
    "__builtin__": "builtins",
    "six.moves.builtins": "builtins",
    "unittest.case.TestCase": "unittest.TestCase",
}


class Referent(NamedTuple):
    name: str = ""
    """As `sys.exit` or `builtins.len`. An instance has its class's. Empty if it is not known."""
    scopes: tuple[Scope, ...] = ()
    is_instance: bool = False
    """It is what a call has returned, or an attribute of that."""

    @property
    def classes(self) -> list[Scope]:
        return [each for each in self.scopes if each.type == s.CLASS]


def spelling(node: ast.AST) -> str:
    """An expression as `a.b().c`, with `?` for any other part. Queries are keyed by this."""
    if type(node) is ast.Name:
        return node.id
    if type(node) is ast.Attribute:
        return f"{spelling(node.value)}.{node.attr}"
    return f"{spelling(node.func)}()" if type(node) is ast.Call else "?"


@by_name
def qualified_name(view: View, scope: Scope, spelt: str) -> str:
    """Empty for what this file defines, for what a call returns, and where we cannot tell."""
    first = spelt.partition(".")[0]
    if scope.bound.get(first) == s.PARAMETER:
        return ""  # the common case, which `resolve` would take long to confirm
    referent = resolve(view, scope, spelt)
    return "" if referent.is_instance else referent.name


def resolve(view: View, scope: Scope, spelt: str, aliases: int = 0) -> Referent:
    first, *steps = spelt.replace("()", ".()").split(".")
    referent = _variable(view, scope, scope.mangle(first), aliases)
    for step in steps:
        if step == "()":
            classes = () if referent.is_instance else tuple(referent.classes)
            referent = Referent(referent.name, classes, True)
        elif referent.scopes:
            member = _member(view, referent.classes, scope.mangle(step), aliases)
            referent = member._replace(is_instance=not member.classes)
        elif referent.name:
            name = f"{referent.name}.{step}"
            referent = Referent(_SAME_MODULE.get(name, name), (), referent.is_instance)
    return referent


def functions_run(view: View, referent: Referent) -> list[Scope]:
    """The functions of this file that a call of the referent runs."""
    found = [each for each in referent.scopes if each.type != s.CLASS]
    if classes := referent.classes:
        for name in ("__call__",) if referent.is_instance else _CONSTRUCTORS:
            found += methods(view, classes, name)
    return found


def methods(view: View, classes: list[Scope], name: str) -> list[Scope]:
    return [each for each in _member(view, classes, name, 0).scopes if each.type != s.CLASS]


def _variable(view: View, scope: Scope, name: str, aliases: int) -> Referent:
    view.names.add(name)
    owner, module = scope.owner(name), view.module
    roles = owner.bound.get(name, 0)
    if not roles:
        is_builtin = name in module.builtins and name not in module.global_roles
        return Referent(f"builtins.{name}" if is_builtin and not owner.parent else "")
    if roles & (s.IMPORT | s.TYPING_ONLY) and not roles & (s.PARAMETER | s.FOR_TARGET):
        imported = view.memo(owner, imported_names).get(name)
        if imported:
            return Referent(_SAME_MODULE.get(imported, imported))
    if found := definitions(view, owner, name):
        return Referent(scopes=tuple(found))
    if cls := class_of_self(owner, name):
        return Referent("", (cls,), name != "cls")
    if aliases == _MOST_ALIASES:
        return Referent()
    if roles == s.PARAMETER and owner.type == s.FUNCTION:
        for each in parameter_nodes(header_of(view.depend_on_scope(owner)).args):
            if each.arg == name and each.annotation and owner.parent:
                return resolve(view, owner.parent, f"{spelling(each.annotation)}()", aliases + 1)
    value = sole_value(view, owner, name)
    return resolve(view, owner, spelling(value), aliases + 1) if value else Referent()


def imported_names(owner: Scope) -> dict[str, str]:
    """Of several imports, the first counts: the others are its fallbacks."""
    found: dict[str, str] = {}
    for each in imports_in(getattr(owner.node, "body", ())):
        found.setdefault(each.name, written(each.bound_object))
    return found


def _member(view: View, classes: list[Scope], name: str, aliases: int) -> Referent:
    """Look a name up in the classes, then in their bases."""
    pending, foreign = list(classes), ""
    for cls in pending:
        view.names.update((name, cls.name))
        if name in view.depend_on_scope(cls).bound:
            return Referent(scopes=tuple(definitions(view, cls, name)))
        for base in cls.node.bases if aliases < _MOST_ALIASES else ():
            referent = resolve(view, enclosing_statement_scope(cls), spelling(base), aliases + 1)
            pending += [each for each in referent.classes if each not in pending]
            foreign = foreign or referent.name
    return Referent(foreign and f"{foreign}.{name}")
