"""Fixes for one name of a `global` or `nonlocal` statement. The other names stay as they are."""

import ast

from scope_ls.rules.findings import Edit, Fix
from scope_ls.rules.mending.statements import insert_before, insert_first, remove_statement
from scope_ls.semantics.occurrences import Occurrence
from scope_ls.syntax.source import Span


def keyword_of(node: ast.Global | ast.Nonlocal) -> str:
    return "global" if type(node) is ast.Global else "nonlocal"


def spelling_of(declared: Occurrence) -> str:
    """The name before mangling."""
    names: list[str] = declared.node.names
    return next(name for name in names if declared.scope.mangle(name) == declared.name)


def swap_keyword(declared: Occurrence, automatic: bool = False) -> Fix:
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
    return Fix(f"Use '{new} {name}'", edits, automatic)


def remove_declaration(declared: Occurrence, automatic: bool = False) -> Fix:
    title = f"Remove '{keyword_of(declared.node)} {spelling_of(declared)}'"
    return Fix(title, _without_name(declared), automatic)


def move_to_top(declared: Occurrence, keyword: str, automatic: bool) -> Fix:
    """Declare the name first in its scope, with this keyword."""
    text, scope = f"{keyword} {spelling_of(declared)}", declared.scope
    verb = "Move" if keyword == keyword_of(declared.node) else "Use"
    where = "to" if verb == "Move" else "at"
    edits = insert_first(scope, text) + _without_name(declared)
    return Fix(f"{verb} '{text}' {where} the top of '{scope.name}'", edits, automatic)


def _other_names(declared: Occurrence) -> list[str]:
    return [name for name in declared.node.names if declared.scope.mangle(name) != declared.name]


def _without_name(declared: Occurrence) -> tuple[Edit, ...]:
    node, unit = declared.node, declared.scope.unit
    if others := _other_names(declared):
        return (Edit(unit.span(node), f"{keyword_of(node)} {', '.join(others)}"),)
    return remove_statement(unit, node)
