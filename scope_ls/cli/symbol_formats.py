"""A symbol table as a tree, as JSON and as a Mermaid flowchart."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from scope_ls.cli.mermaid import label
from scope_ls.cli.terminal import Palette, printable
from scope_ls.ide.symbol_table import OccurrenceEntry, ScopeEntry, SymbolTable
from scope_ls.semantics.compiler.code_objects import CodeNames
from scope_ls.semantics.compiler.resolve import CELL, FREE
from scope_ls.semantics.scopes import scope as s
from scope_ls.syntax.source import Span

if TYPE_CHECKING:
    from scope_ls.project.notebooks.notebook import Notebook

_TITLES = {
    s.LAMBDA: "lambda",
    s.GENERATOR: "generator expression",
    s.ANNOTATION: "annotations",
    s.TYPE_VARIABLE: "bound or default of {}",
    s.TYPE_ALIAS: "type alias {}",
    s.TYPE_PARAMETERS: "{}",
}


class Listing(NamedTuple):
    """One file's table, and the way from its lines to those that the user sees."""

    path: str
    number: int
    table: SymbolTable
    notebook: Notebook | None

    def place(self, span: Span) -> tuple[int | None, Span]:
        return self.notebook.place(span) if self.notebook else (None, span)

    def place_line(self, line: int) -> tuple[int | None, int]:
        cell, span = self.place(Span(line, 0, line, 0))
        return cell, span.line

    def describe(self, line: int) -> str:
        cell, line = self.place_line(line)
        return f"cell {cell}, line {line}" if cell else f"line {line}"

    def title(self, scope: ScopeEntry) -> str:
        if scope.parent is None:
            return f"module {self.path}"
        title = _TITLES.get(scope.type, f"{scope.type} {{}}").format(scope.name.strip("<>"))
        return f"{title} ({self.describe(scope.line)}{', inlined' if scope.inlined else ''})"


def _tree(listing: Listing, palette: Palette) -> Iterator[str]:
    indents: list[str] = []
    for scope in listing.table.scopes:
        indent = "" if scope.parent is None else indents[scope.parent] + "    "
        indents.append(indent)
        if indent:
            yield ""
        yield indent + palette.paint("strong", printable(listing.title(scope)))
        names = [printable(symbol.name) for symbol in scope.symbols]
        width = max(map(len, names), default=0)
        for name, (_, kind, flags) in zip(names, scope.symbols, strict=True):
            yield f"{indent}  {name:<{width}}  {kind:<7}  {', '.join(flags)}".rstrip()
        for field, listed in (scope.code or CodeNames())._asdict().items():
            if listed:
                text = f"co_{field}: {', '.join(name or repr(name) for name in listed)}"
                yield f"{indent}  {palette.paint('faint', printable(text))}"


def _json(listing: Listing, palette: Palette) -> Iterator[str]:
    scopes = [_json_scope(listing, scope) for scope in listing.table.scopes]
    occurrences = [_json_occurrence(listing, entry) for entry in listing.table.occurrences]
    yield json.dumps({"path": listing.path, "scopes": scopes, "occurrences": occurrences})


def _json_scope(listing: Listing, scope: ScopeEntry) -> dict[str, object]:
    cell, line = listing.place_line(scope.line)
    return {
        "name": scope.name,
        "type": scope.type,
        **({"cell": cell} if cell else {}),
        "line": line,
        "parent": scope.parent,
        **({"inlined": True} if scope.inlined else {}),
        "symbols": [symbol._asdict() for symbol in scope.symbols],
        **(scope.code or CodeNames())._asdict(),
    }


def _json_occurrence(listing: Listing, entry: OccurrenceEntry) -> dict[str, object]:
    cell, span = listing.place(entry.span)
    return {
        "name": entry.spelling,
        **({"mangled": entry.mangled} if entry.mangled else {}),
        **({"cell": cell} if cell else {}),
        "line": span.line,
        "column": span.column + 1,
        "end_column": span.end_column + 1,
        "scope": entry.scope,
        "kind": entry.kind,
    }


def _mermaid(listing: Listing, palette: Palette) -> Iterator[str]:
    """A box for each scope, a line to its parent, and a dotted arrow to each cell that it uses."""
    scopes, node = listing.table.scopes, f"file{listing.number}_scope"
    for index, scope in enumerate(scopes):
        rows = [f"<b>{label(listing.title(scope))}</b>"]
        rows += [f"{label(symbol.name)}: {symbol.kind}" for symbol in scope.symbols]
        yield f'    {node}{index}["{"<br/>".join(rows)}"]'
        if scope.parent is not None:
            yield f"    {node}{scope.parent} --- {node}{index}"
        for name, kind, flags in scope.symbols:
            if kind == FREE and flags and (owner := _cell_owner(scopes, scope, name)):
                yield f'    {node}{index} -. "{label(name)}" .-> {node}{owner}'


def _cell_owner(scopes: list[ScopeEntry], scope: ScopeEntry, name: str) -> int | None:
    if scope.parent is None:
        return None
    outer = scopes[scope.parent]
    owns = any(symbol[:2] == (name, CELL) for symbol in outer.symbols)
    return scope.parent if owns else _cell_owner(scopes, outer, name)


class Format(NamedTuple):
    lines: Callable[[Listing, Palette], Iterator[str]]
    heading: str = ""
    separator: str = ""
    """What stands between two files."""


FORMATS = {
    "tree": Format(_tree, separator="\n"),
    "json": Format(_json),
    "mermaid": Format(_mermaid, heading="flowchart TD\n"),
}
