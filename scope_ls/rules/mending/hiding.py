"""Fixes for a local variable that hides an outer one by accident."""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.rules.findings import Edit, Fix
from scope_ls.rules.mending.declarations import swap_keyword
from scope_ls.rules.mending.statements import insert_first, remove_statement
from scope_ls.semantics import scope as s
from scope_ls.semantics.occurrences import Occurrence, bindings_of, occurrences
from scope_ls.semantics.scope import Scope
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import ancestors, end_of, start_of

_CANNOT_BE_DECLARED = s.PARAMETER | s.ANNOTATED_ASSIGN | s.BARE_ANNOTATION


def add_declaration(function: Scope, written: str, automatic: bool = False) -> Fix | None:
    """Add `global` or `nonlocal`, whichever reaches the variable that the local hides."""
    name = function.mangle(written)
    outer = function.enclosing_owner(name)
    if function.bound[name] & _CANNOT_BE_DECLARED or outer.type not in (s.MODULE, s.FUNCTION):
        return None
    statement = f"{'nonlocal' if outer.parent else 'global'} {written}"
    return Fix(f"Add '{statement}'", insert_first(function, statement), automatic)


def reach_enclosing(read: Occurrence) -> Iterator[Fix]:
    """Turn `global` into `nonlocal`, if it is an enclosing function that has the variable."""
    host = read.scope.host
    declared = [each for each in bindings_of(host, read.name) if each.role == s.GLOBAL]
    if len(declared) == 1 and host.enclosing_owner(read.name).type == s.FUNCTION:
        yield swap_keyword(declared[0], automatic=True)


def _statement(occurrence: Occurrence) -> Any:
    around = ancestors(occurrence.scope.unit.node, occurrence.node)
    return next(node for node in (occurrence.node, *around) if isinstance(node, ast.stmt))


def _imported(occurrence: Occurrence) -> tuple[object, ...]:
    statement, alias = _statement(occurrence), occurrence.node
    return getattr(statement, "level", 0), getattr(statement, "module", None), alias.name


def remove_import(function: Scope, outer: Occurrence) -> Fix | None:
    """Remove the function's imports of a name, if they only repeat an outer one."""
    known = [each for each in bindings_of(outer.scope, outer.name) if each.role == s.IMPORT]
    inner = bindings_of(function, outer.name)
    is_import_alone = outer.scope.bound[outer.name] == s.IMPORT
    if not is_import_alone or not set(map(_imported, inner)) <= set(map(_imported, known)):
        return None
    edits = [edit for each in inner for edit in _remove_alias(each)]
    return Fix(f"Remove the repeated import of '{outer.name}'", tuple(edits))


def _remove_alias(occurrence: Occurrence) -> tuple[Edit, ...]:
    unit, statement = occurrence.scope.unit, _statement(occurrence)
    spans, index = [*map(unit.span, statement.names)], statement.names.index(occurrence.node)
    if len(spans) == 1:
        return remove_statement(unit, statement)
    span = spans[index]
    rest = unit.source.line(span.end_line)[span.end_column :]
    if rest.lstrip().startswith(","):
        after_comma = len(rest) - len(rest.lstrip()[1:].lstrip(" "))
        return (Edit(span._replace(end_column=span.end_column + after_comma), ""),)
    if index and spans[index - 1].end_line == span.line:
        return (Edit(Span(*spans[index - 1][2:], *span[2:]), ""),)
    if statement.end_lineno != occurrence.node.end_lineno or rest.lstrip().startswith(")"):
        return (Edit(span, ""),) if index == len(spans) - 1 else ()
    return (Edit(Span(*spans[index - 1][2:], *span[2:]), ""),)


def rename_local(function: Scope, failing: Occurrence) -> Fix | None:
    """Rename the local from its first binding on, so that earlier reads find the outer name."""
    name = failing.name
    bindings = bindings_of(function, name)
    is_captured = any(name in child.outer for child in function.children)
    plain = all(type(each.node) is ast.Name and each.role & s.GIVES_VALUE for each in bindings)
    if is_captured or not plain:
        return None
    first = _statement(bindings[0])
    since = end_of(
        getattr(first, "iter", None) or getattr(first, "value", None) or bindings[0].node
    )
    if start_of(failing.node) >= since and name != "_":
        return None
    later = [
        each
        for each in occurrences(function)
        if each.name == name and each.role == s.READ and start_of(each.node) >= since
    ]
    if name == "_":
        later = [each for each in later if not _is_called(each)]
    new = "_unused" if name == "_" else f"{failing.node.id}_value"
    while any(new in scope.bound or new in scope.outer for scope in function.walk()):
        new += "_"
    edits = sorted(Edit(each.span, new) for each in bindings + later)
    return Fix(f"Rename the local to '{new}'", tuple(edits))


def _is_called(read: Occurrence) -> bool:
    return getattr(ancestors(read.scope.node, read.node)[0], "func", None) is read.node
