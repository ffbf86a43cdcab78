"""Fixes that make an import of the top level happen later, or take no name out of its module."""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.rules.findings import Fix
from scope_ls.rules.fixes.statements import (
    import_of_only,
    indent_step,
    insert_before,
    insert_first,
    remove_statement,
)
from scope_ls.semantics.exports import read_dunder_all
from scope_ls.semantics.imports import Import, imports_in, read_import
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.occurrences import Occurrence, occurrences_within
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.tree import annotation_around

_FLAG = "TYPE_CHECKING"


def deferring_fixes(module: Module, statement: Any) -> Iterator[Fix]:
    """Best first. Whether one ends a failure is for a replay to say."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        yield from _defer(module, statement)
    if isinstance(statement, ast.ImportFrom):
        yield from import_module_instead(module, statement, statement.names)


def _reads(module: Module, statement: Any, aliases: list[ast.alias]) -> dict[Any, list[Occurrence]]:
    """By alias. Empty unless the statement is all that binds these names, for this file alone."""
    listed, found = read_dunder_all(module), {}
    if statement not in module.tree.body or "locals" in module.scope.outer_now:
        return {}
    for alias in aliases:
        name = read_import(statement, alias).name
        uses = list(occurrences_within(module.scope, name))
        found[alias] = [each for each in uses if each.role == s.READ]
        is_exported = listed and name in listed.names
        if len(uses) != len(found[alias]) + 1 or is_exported or not found[alias]:
            return {}
    return found


def _defer(module: Module, statement: Any) -> Iterator[Fix]:
    skeleton, reads = module.skeleton, _reads(module, statement, statement.names)
    by_function: dict[Unit, dict[ast.alias, None]] = {}
    for_annotations: dict[ast.alias, None] = {}
    quoting: dict[ast.expr, Edit] = {}
    for alias, read in ((key, each) for key in reads for each in reads[key]):
        unit = read.scope.unit
        if not _is_evaluated(read):
            for_annotations[alias] = None
        elif unit is not skeleton:
            by_function.setdefault(unit, {})[alias] = None
        elif (whole := annotation_around(module.tree, read.node)) and (
            edit := _quoted(unit, whole)
        ):
            for_annotations[alias], quoting[whole] = None, edit
        else:
            return
    edits = [*quoting.values()]
    for unit, aliases in by_function.items():
        edits += insert_first(unit.scope, import_of_only(statement, list(aliases)))
    if not reads or (for_annotations and not _stands_alone(skeleton, statement)):
        return
    names = tuple(read_import(statement, alias).name for alias in reads)
    if for_annotations:
        if not (guarded := _for_type_checkers(module, statement, list(for_annotations))):
            return
        edits.append(Edit(skeleton.span(statement), guarded))
    else:
        edits += remove_statement(skeleton, statement)
    if not by_function:
        title = "Import it under TYPE_CHECKING, since only annotations use it"
    elif len(by_function) == 1:
        title = f"Move the import into {next(iter(by_function)).scope.name}()"
    else:
        title = f"Move the import into the {len(by_function)} functions that use it"
    yield Fix(title, tuple(sorted(edits)), rebinds=names)


def _is_evaluated(read: Occurrence) -> bool:
    return (read.node, True) in read.scope.reads()


def _quoted(unit: Unit, annotation: ast.expr) -> Edit | None:
    span = unit.span(annotation)
    text = unit.source.slice(span)
    is_plain = span.line == span.end_line and not any(mark in text for mark in "\"'\\#*")
    return Edit(span, f'"{text}"') if is_plain else None


def _stands_alone(unit: Unit, statement: ast.stmt) -> bool:
    span = unit.span(statement)
    rest = unit.source.line(span.end_line)[span.end_column :].strip()
    return not span.column and not rest.startswith(";")


def _for_type_checkers(module: Module, statement: Any, aliases: list[ast.alias]) -> str | None:
    text = f"if {_FLAG}:\n{indent_step(module.source)}{import_of_only(statement, aliases)}"
    bindings = module.scope.bindings(_FLAG)
    if not bindings:
        return f"from typing import {_FLAG}\n\n{text}"
    is_ready = all(each.role == s.IMPORT for each in bindings)
    return text if is_ready and bindings[0].node.lineno < statement.lineno else None


def import_module_instead(
    module: Module, statement: ast.ImportFrom, aliases: list[ast.alias]
) -> Iterator[Fix]:
    skeleton, reads = module.skeleton, _reads(module, statement, aliases)
    if not reads or not statement.module:
        return
    package, _, last = statement.module.rpartition(".")
    if statement.level:
        prefix, text = last, f"from {'.' * statement.level}{package} import {last}"
    else:
        prefix, text = statement.module, f"import {statement.module}"
    wanted = next(imports_in(ast.parse(text).body))
    uses = [read for each in reads.values() for read in each]
    if not _is_free(module, wanted, uses) or any(read.scope.type == s.QUOTED for read in uses):
        return
    edits = [Edit(read.span, f"{prefix}.{alias.name}") for alias in reads for read in reads[alias]]
    above = imports_in(module.tree.body[: module.tree.body.index(statement)])
    lines = [] if wanted in above else [text]
    if rest := [alias for alias in statement.names if alias not in aliases]:
        edits += insert_before(skeleton, statement, text) if lines else ()
        edits.append(Edit(skeleton.span(statement), import_of_only(statement, rest)))
    else:
        edits += (
            [Edit(skeleton.span(statement), text)]
            if lines
            else remove_statement(skeleton, statement)
        )
    names = tuple(read.name for read in uses)
    example = f"{prefix}.{aliases[0].name}"
    yield Fix(f"Import the module, and use {example}", tuple(sorted(edits)), rebinds=names)


def _is_free(module: Module, wanted: Import, uses: list[Occurrence]) -> bool:
    """Whether the module's name can be bound, and is then visible at each use."""
    name = wanted.name
    same = [each for each in imports_in(module.tree.body) if each.name == name]
    if name in module.builtins or name in module.global_roles or name in module.starred:
        return False
    if len(same) != len(module.scope.bindings(name)):
        return False
    return all(each.bound_object == wanted.bound_object for each in same) and not any(
        read.scope.owner(name).parent for read in uses
    )
