"""Fixes that add, change or remove `global` or `nonlocal` for one name."""

import ast
from collections.abc import Iterator

from scope_ls.rules.findings import LIKELY, POSSIBLE, Fix
from scope_ls.rules.fixes.statements import (
    insert_before,
    insert_first,
    remove_annotation,
    remove_statement,
)
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence, bindings_of
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Span


def is_plain_variable(roles: int) -> bool:
    """Whether a name that is bound in these ways is one that a function might mean to assign."""
    return bool(roles) and not roles & (
        s.DEF | s.CLASS_DEF | s.ALIAS_DEF | s.IMPORT | s.TYPING_ONLY
    )


def is_module_variable(view: View, name: str) -> bool:
    module = view.module
    return is_plain_variable(module.scope.bound.get(name, 0) | module.global_roles.get(name, 0))


def keyword_of(node: ast.Global | ast.Nonlocal) -> str:
    return "global" if type(node) is ast.Global else "nonlocal"


def spelling_of(declared: Occurrence) -> str:
    """The name before mangling."""
    names: list[str] = declared.node.names
    return next(name for name in names if declared.scope.mangle(name) == declared.name)


def add_declaration(function: Scope, written: str, grade: int) -> Iterator[Fix]:
    """Add `global` or `nonlocal`, whichever reaches the variable that the local hides."""
    name = function.mangle(written)
    outer = function.enclosing_owner(name)
    if function.bound[name] & s.PARAMETER or outer.type not in (s.MODULE, s.FUNCTION):
        return
    statement = f"{'nonlocal' if outer.parent else 'global'} {written}"
    annotated = [each for each in bindings_of(function, name) if each.role & s.ANNOTATES]
    verb = "Drop the annotation and add" if annotated else "Add"
    edits = sum(map(remove_annotation, annotated), insert_first(function, statement))
    yield Fix(f"{verb} '{statement}'", edits, grade, (name,))


def reach_enclosing(read: Occurrence) -> Iterator[Fix]:
    """Turn `global` into `nonlocal`, if it is an enclosing function that has the variable."""
    host = read.scope.host
    declared = [each for each in bindings_of(host, read.name) if each.role == s.GLOBAL]
    if len(declared) == 1 and host.enclosing_owner(read.name).type == s.FUNCTION:
        yield swap_keyword(declared[0], LIKELY)


def swap_keyword(declared: Occurrence, grade: int = POSSIBLE) -> Fix:
    """Change `nonlocal` into `global`, or back."""
    node, unit = declared.node, declared.scope.unit
    old, name = keyword_of(node), spelling_of(declared)
    new = "nonlocal" if old == "global" else "global"
    line, column, _, _ = span = unit.span(node)
    if not _other_names(declared):
        edits: tuple[Edit, ...] = (Edit(Span(line, column, line, column + len(old)), new),)
    else:
        (before,) = insert_before(unit, node, f"{new} {name}")
        (rest,) = _without_name(declared)
        touching = before.span[:2] == span[:2]
        edits = (Edit(span, before.text + rest.text),) if touching else (before, rest)
    return Fix(f"Use '{new} {name}'", edits, grade, (declared.name,))


def remove_declaration(declared: Occurrence, grade: int = POSSIBLE) -> Fix:
    title = f"Remove '{keyword_of(declared.node)} {spelling_of(declared)}'"
    return Fix(title, _without_name(declared), grade, (declared.name,))


def move_to_top(declared: Occurrence, keyword: str, grade: int) -> Fix:
    """Declare the name first in its scope, with this keyword."""
    text, scope = f"{keyword} {spelling_of(declared)}", declared.scope
    verb = "Move" if keyword == keyword_of(declared.node) else "Use"
    where = "to" if verb == "Move" else "at"
    edits = insert_first(scope, text) + _without_name(declared)
    return Fix(f"{verb} '{text}' {where} the top of '{scope.name}'", edits, grade, (declared.name,))


def _other_names(declared: Occurrence) -> list[str]:
    return [name for name in declared.node.names if declared.scope.mangle(name) != declared.name]


def _without_name(declared: Occurrence) -> tuple[Edit, ...]:
    node, unit = declared.node, declared.scope.unit
    if others := _other_names(declared):
        return (Edit(unit.span(node), f"{keyword_of(node)} {', '.join(others)}"),)
    return remove_statement(unit, node)
