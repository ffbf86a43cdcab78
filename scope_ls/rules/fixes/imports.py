"""Fixes for a name that is read before its import has run, or whose import never runs."""

import ast
import sys
from collections.abc import Iterator

from scope_ls.rules.findings import Fix, likely_if, safe_if
from scope_ls.rules.fixes.declarations import add_declaration
from scope_ls.rules.fixes.statements import (
    import_of_only,
    insert_before_uses,
    remove_statement,
    statement_of,
)
from scope_ls.rules.fixes.top_level import add_import, statement_at
from scope_ls.semantics.flow.dataflow.entry import is_bound_unseen
from scope_ls.semantics.imports import ModuleName, read_import
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence, bindings_of
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Span


def import_fixes(view: View, read: Occurrence) -> Iterator[Fix]:
    function, name = read.owner, read.name
    inner, owner = bindings_of(function, name), function.enclosing_owner(name)
    outer = bindings_of(owner, name)
    is_same_object = (
        all(each.role == s.IMPORT for each in outer)
        and len(set(map(_bound_object, inner + outer))) == 1
        and not (name in view.module.starred or is_bound_unseen(view, owner, name))
    )
    always_run = {_imported(each) for each in outer if is_same_object and _is_unconditional(each)}
    if always_run.issuperset(map(_imported, inner)):
        edits = tuple(edit for each in inner for edit in _remove_alias(each))
        grade = safe_if(_always_fails_first(view, function, name))
        yield Fix(f"Remove the repeated import of '{name}'", edits, grade, (name,))
    elif always_run:
        # `import xml.dom` still has a submodule to load, and binds the package that is there.
        yield from add_declaration(function, read.node.id, likely_if(not owner.parent))
    elif len(inner) == 1:
        text = import_of_only(statement_of(inner[0]), [inner[0].node])
        edits = insert_before_uses(function, name, text) + _remove_alias(inner[0])
        grade = likely_if((is_same_object or not outer) and _is_unconditional(inner[0]))
        yield Fix(f"Move the import of '{name}' above its first use", edits, grade, (name,))


def import_at_run_time(view: View, binding: Occurrence) -> Iterator[Fix]:
    """Move it out of `if TYPE_CHECKING`. Any but a standard one may close a cycle."""
    module = view.module
    guard = statement_at(module, binding.span.line)
    if binding.role != s.IMPORT or type(guard) is not ast.If:
        return
    statement = statement_of(binding)
    is_standard = _imported(binding)[0].dotted.partition(".")[0] in sys.stdlib_module_names
    is_whole = guard.body == [statement] and len(statement.names) == 1
    text, span = import_of_only(statement, [binding.node]), module.skeleton.span(guard)
    if is_whole and not guard.orelse and "#" not in module.source.slice(span):
        edits: tuple[Edit, ...] = (Edit(span, text),)
    else:
        edits = (add_import(view, text, span.line), *_remove_alias(binding))
    grade = likely_if(is_standard and not getattr(statement, "level", 0))
    yield Fix(f"Import '{binding.name}' at run time", edits, grade, (binding.name,))


def _imported(binding: Occurrence) -> tuple[ModuleName, str | None]:
    found = read_import(statement_of(binding), binding.node)
    return found.module, found.attribute


def _bound_object(binding: Occurrence) -> tuple[ModuleName, bool]:
    found = read_import(statement_of(binding), binding.node)
    return found.bound_object, found.attribute is None


def _is_unconditional(binding: Occurrence) -> bool:
    return statement_of(binding) in binding.scope.node.body


def _always_fails_first(view: View, function: Scope, name: str) -> bool:
    """Whether no run gets to an import of the name, or goes on after a read of it has failed.

    A run that does may work today, and its import may give another object than the module's did.
    """
    from scope_ls.semantics.flow.cfg import graph as g
    from scope_ls.semantics.flow.cfg.build import build_graph
    from scope_ls.semantics.flow.dataflow.states import solve

    with build_graph(function, frozenset({name}), view) as graph:
        solve(graph, 0)
        variable = graph.variable(function, name)
        return not any(
            step.data.variables & variable & (step.bound | step.unbound)
            for step in graph.steps
            if step.kind in (g.BIND, g.FAIL)
        )


def _remove_alias(occurrence: Occurrence) -> tuple[Edit, ...]:
    unit, statement = occurrence.scope.unit, statement_of(occurrence)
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
