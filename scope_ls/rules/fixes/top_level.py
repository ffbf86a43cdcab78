"""Adding an import or a definition to a module, for code further down to use."""

import ast
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from scope_ls.rules.findings import Fix
from scope_ls.rules.fixes.statements import insert_before, starts_line
from scope_ls.semantics.imports import imports_in, read_import, written
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.availability import has_cells
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import CELL_MARKER, Span
from scope_ls.syntax.tree import start_line


def statement_at(module: Module, line: int) -> ast.stmt:
    """The first statement of the top level that has this line."""
    body = module.tree.body
    return body[bisect_left(body, line, key=lambda each: each.end_lineno or 0)]


def line_above(module: Module, statement: ast.stmt) -> int:
    """Where a statement starts with its decorators and comments. The file's own comments stay."""
    source, body = module.source, module.tree.body
    index = body.index(statement)
    floor, first = (body[index - 1].end_lineno or 0) if index else 0, start_line(statement)
    while first - 1 > floor and first < statement.lineno and source.line(first)[:1] != "@":
        first -= 1
    line = first
    while line - 1 > floor and source.line(line - 1)[:1] == "#":
        if CELL_MARKER.match(source.line(line - 1)):
            break
        line -= 1
    return line if line > 1 else first


def insert_above(module: Module, statement: ast.stmt, text: str) -> Edit:
    """For whole lines. The statement must start its own."""
    line = line_above(module, statement)
    return Edit(Span(line, 0, line, 0), text)


def add_import(view: View, text: str, line: int) -> Edit:
    """Below the imports that open the module, and above the code on this line."""
    module, previous = view.module, None
    user = following = statement_at(module, line)
    for index, each in enumerate(() if has_cells(view) else module.tree.body):
        is_docstring = not index and ast.get_docstring(module.tree, clean=False) is not None
        if each is user or not (is_docstring or isinstance(each, ast.Import | ast.ImportFrom)):
            following = each
            break
        previous = each
    if not starts_line(module.skeleton, following):
        return insert_before(module.skeleton, following, text)[0]
    if not previous:
        gap = "\n\n" if hasattr(following, "decorator_list") else "\n"
        return insert_above(module, following, f"{text}\n{gap}")
    below = (previous.end_lineno or 0) + 1
    return Edit(Span(below, 0, below, 0), "\n" * (type(previous) is ast.Expr) + f"{text}\n")


def is_unused(view: View, name: str) -> bool:
    """Whether the module can get a global of this name, with no lookup changed by that."""
    module = view.module
    if module.binds(name) or name in module.implicit or name in module.scope.outer:
        return False
    return not any(name in unit.scope.outer for unit in view.functions_using(name))


def unused_global(view: View, wanted: str, users: Iterable[Scope]) -> str:
    """A name for a new global, which these scopes will see."""
    scopes = list(users)
    while not is_unused(view, wanted) or any(each.owner(wanted).parent for each in scopes):
        wanted += "_"
    return wanted


def standard_name(
    view: View, dotted: str, users: list[Scope], line: int
) -> tuple[str, tuple[Edit, ...]]:
    """How these scopes can spell `module.name` from this line on, and the import that it takes."""
    module, (source, _, last) = view.module, dotted.partition(".")
    for statement in module.tree.body:
        if (statement.end_lineno or 0) >= line:
            break
        for alias in statement.names if isinstance(statement, ast.Import | ast.ImportFrom) else ():
            found = read_import(statement, alias)  # type: ignore[arg-type]
            path, name = written(found.bound_object), found.name
            is_fixed = module.scope.bound.get(name) == s.IMPORT and name not in module.global_roles
            if path in (source, dotted) and is_fixed and _means_only(module, name, path, users):
                return (name if path == dotted else f"{name}.{last}"), ()
    name = unused_global(view, source, users)
    text = f"import {source}" if name == source else f"import {source} as {name}"
    return f"{name}.{last}", (add_import(view, text, line),)


def _means_only(module: Module, name: str, path: str, users: list[Scope]) -> bool:
    paths = {written(e.bound_object) for e in imports_in(module.tree.body) if e.name == name}
    return paths == {path} and not any(scope.owner(name).parent for scope in users)


def reach_hidden(view: View, reads: list[Occurrence], grade: int) -> Iterator[Fix]:
    """Make these reads of one variable find the builtin or the global that it hides."""
    module, spans = view.module, [each.span for each in reads]
    name, line, scopes = reads[0].name, min(spans).line, list({each.scope for each in reads})
    if any(module.source.slice(span) != name for span in spans):
        return
    statement = statement_at(module, line)
    if name in module.builtins and not module.scope.bound.get(name, 0) & s.DEFINES:
        spelt, edits = standard_name(view, f"builtins.{name}", scopes, line)
    elif reads[0].owner.parent and starts_line(module.skeleton, statement):
        spelt = unused_global(view, f"_{name}", scopes)
        edits = (insert_above(module, statement, f"{spelt} = {name}\n\n\n"),)
    else:
        return
    edits += tuple(Edit(span, spelt) for span in spans)
    title = f"Use '{spelt}' to reach the hidden '{name}'"
    yield Fix(title, joined(edits), grade, (spelt.partition(".")[0],))


def joined(edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """In order. Edits that start at one place become one, with their texts as they were given."""
    by_start: dict[tuple[int, int], Edit] = {}
    for span, text in edits:
        first = by_start.get(span[:2], Edit(span, ""))
        by_start[span[:2]] = Edit(max(span, first.span), first.text + text)
    return tuple(sorted(by_start.values()))
