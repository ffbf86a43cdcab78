"""Queries about values that are fixed outside a function. Answers are source text."""

import ast
from typing import Any

from scope_ls.semantics.dependencies import by_name
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import header_of, own_bindings, sole_value
from scope_ls.semantics.scopes.referents import qualified_name, resolve, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.tree import ancestors, dotted_name

_LONGEST_CONSTANT = 64
_MOST_ALIASES = 3
_LITERAL = ("typing.Literal", "typing_extensions.Literal")


@by_name
def module_constant(view: View, scope: Scope, name: str) -> str | None:
    """A number or a literal collection that the module binds once."""
    owner = scope.owner(name)
    value: Any = None if owner.parent else sole_value(view, owner, name)
    if type(value) is ast.Constant:
        return hex(value.value) if type(value.value) is int else None
    # Only a name in capitals says that a list or a dictionary is left as it is.
    inner = value.args[0] if type(value) is ast.Call and len(value.args) == 1 else value
    items: Any = inner.keys if type(inner) is ast.Dict else getattr(inner, "elts", None)
    if not items or not (name.isupper() or type(value) is ast.Tuple):
        return None
    if len(items) > _LONGEST_CONSTANT or not all(map(_is_plain, items)):
        return "(_, _)" if inner is value and type(items[0]) is not ast.Starred else None
    return ast.unparse(ast.Tuple(items) if inner is value else value)


def _is_plain(node: ast.AST | None) -> bool:
    return type(node) is ast.Constant or bool(node and dotted_name(node))


def values_of_parameter(view: View, function: Scope, name: str) -> str | None:
    """A tuple of all that its annotation allows: a `Literal`, a bool or an enum."""
    arguments = header_of(function).args
    for each in arguments.posonlyargs + arguments.args + arguments.kwonlyargs:
        if each.arg == name and each.annotation and function.parent:
            values = _values_of_type(view, function.parent, each.annotation, 0)
            return (values and f"({', '.join(values)},)") or None
    return None


def _values_of_type(view: View, scope: Scope, node: ast.expr, aliases: int) -> list[str]:
    if type(node) is ast.Subscript and resolve(view, scope, spelling(node.value)).name in _LITERAL:
        return [ast.unparse(item) for item in getattr(node.slice, "elts", [node.slice])]
    if type(node) is not ast.Name or aliases == _MOST_ALIASES:
        return []
    referent = resolve(view, scope, node.id)
    if referent.name == "builtins.bool":
        return ["True", "False"]
    owner = scope.owner(node.id)
    for cls in referent.classes:
        bases = [qualified_name(view, owner, spelling(base)) for base in cls.node.bases]
        if any(base.startswith("enum.") and base.endswith("Enum") for base in bases):
            members = [name for name, roles in cls.bound.items() if roles == s.ASSIGN]
            return [f"{node.id}.{name}" for name in members if name[0] != "_"]
    alias = sole_value(view, owner, node.id)
    if owner.bound.get(node.id) == s.ALIAS_DEF:
        statement: Any = ancestors(owner.node, own_bindings(view, owner, node.id)[0].node)[0]
        alias = statement.value
    return _values_of_type(view, owner, alias, aliases + 1) if alias else []
