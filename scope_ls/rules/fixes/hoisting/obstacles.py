"""What in a function's own text keeps it where it is."""

import ast
import re

from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.collect.definitions import annotation_nodes
from scope_ls.semantics.scopes.definitions import enclosing_statement_scope, own_bindings
from scope_ls.semantics.scopes.reflection import reflection_in
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.signatures import defaults_of
from scope_ls.semantics.summaries.effects import own_effects
from scope_ls.semantics.versions import LAZY_ANNOTATIONS
from scope_ls.syntax.nodes import Arrow, BreakLevels, Broken

_PRIVATE_NAME = re.compile(r"\b__\w+\b(?<!__)")
_NEEDS_CLASS = re.compile(r"\bsuper\s*\(\s*\)")


class CannotMove(Exception):
    """The message completes "It cannot be moved: ...", and is plain text."""


def check_definition(view: View, function: Scope, top: ast.stmt) -> None:
    """`top` is the statement of the module above which it is to stand."""
    unit, node, parent = function.unit, function.node, enclosing_statement_scope(function)
    for each, _, _ in unit.candidates:
        if type(each) in (Broken, Arrow, BreakLevels):
            raise CannotMove(f"line {unit.line(each)} does not parse")
    if function.is_generic or parent.type in s.SEES_CLASS:
        raise CannotMove("it depends on the scope of type parameters or of an annotation")
    if function.type == s.FUNCTION:
        _check_name(function, parent)
        if node.decorator_list:
            raise CannotMove("its decorator would run once, and not each time that it is defined")
    around = parent.host if parent.host.parent else function
    if reflection := reflection_in(view.module, around):
        line = reflection.span.line
        raise CannotMove(f"'{reflection.name}' on line {line} reaches variables by their spelling")
    text = unit.source.slice(unit.span(node))
    if function.private and (private := _PRIVATE_NAME.search(text)):
        raise CannotMove(f"'{private[0]}' is mangled only within class '{function.private}'")
    if function.private and (_NEEDS_CLASS.search(text) or "__class__" in function.outer):
        raise CannotMove(f"it needs the class '{function.private}' around it")
    for name, default in defaults_of(function).items():
        if not _is_constant(view, parent, default, top):
            raise CannotMove(f"the default of '{name}' is evaluated each time that it is defined")
    _check_annotations(view, function, parent, top)


def _check_name(function: Scope, parent: Scope) -> None:
    name = parent.mangle(function.name)
    if parent.type == s.CLASS:
        raise CannotMove("it is a method")
    if name in parent.declared:
        raise CannotMove(f"'{name}' is a variable of an outer scope")
    others = [
        scope.unit.line(each.node)
        for scope in parent.walk()
        if scope.owner(name) is parent
        for each in scope.bindings(name)
        if each.node is not function.node
    ]
    if others:
        raise CannotMove(f"line {min(others)} also binds or declares '{name}'")


def _is_constant(view: View, scope: Scope, node: ast.expr, top: ast.stmt) -> bool:
    match node:
        case ast.UnaryOp(_, operand):
            return _is_constant(view, scope, operand, top)
        case ast.Tuple(items):
            return all(_is_constant(view, scope, each, top) for each in items)
        case ast.Name(name):
            module = view.module
            is_fixed = len(own_bindings(view, module.scope, name)) < 2
            is_global = not scope.owner(name).parent and name not in module.global_roles
            return is_fixed and is_global and _is_bound_above(view, name, top)
    return type(node) is ast.Constant


def _is_bound_above(view: View, name: str, top: ast.stmt) -> bool:
    module = view.module
    bindings = own_bindings(view, module.scope, name)
    if not bindings:
        return module.has(name)
    return name in module.skeleton.sure and all(e.node.lineno < top.lineno for e in bindings)


def _check_annotations(view: View, function: Scope, parent: Scope, top: ast.stmt) -> None:
    dialect, node = function.unit.dialect, function.node
    is_eager = dialect.target < LAZY_ANNOTATIONS and not dialect.future_annotations
    for annotation in annotation_nodes(node) if function.type == s.FUNCTION else ():
        for name in (each.id for each in ast.walk(annotation) if type(each) is ast.Name):
            if parent.owner(name).parent or (is_eager and not _is_bound_above(view, name, top)):
                raise CannotMove(f"an annotation needs '{name}', which would not be there yet")


def captures_of(view: View, function: Scope) -> dict[str, Scope]:
    """The variables that it takes from the functions around it, with their owners. Not itself."""
    for (owner, name), write in own_effects(view, function).writes.items():
        if owner.parent:
            raise CannotMove(f"it rebinds the captured variable '{name}' on line {write.span.line}")
    owners = {name: function.owner(name) for name in sorted(function.outer)}
    for name, owner in owners.items():
        if owner.type == s.TYPE_PARAMETERS:
            raise CannotMove(f"it uses the type parameter '{name}'")
    # CPython may give both variables one cell, and would no longer after the move.
    for scope in (*owners.values(), *function.walk()):
        if scope.type == s.COMPREHENSION and scope.host.parent:
            captured = {name for inner in scope.children for name in inner.outer}
            for name in sorted(captured & scope.bound.keys() & scope.host.outer):
                raise CannotMove(f"a comprehension hides a '{name}' that is in use around it")
    return {
        name: owner
        for name, owner in owners.items()
        if owner.parent and owner is not function
        if not (name == function.name and owner is function.parent)
    }
