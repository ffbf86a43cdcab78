"""Inlay hints: what each closure captures."""

from typing import NamedTuple

from scope_ls.engine.document import Document
from scope_ls.ide.index import index_of
from scope_ls.ide.wording import describe, listing
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.scope import Scope

# Comprehensions and class bodies run at once, so what they capture never surprises.
_CLOSURES = (s.FUNCTION, s.LAMBDA, s.GENERATOR)


class Hint(NamedTuple):
    line: int
    column: int
    label: str
    tooltip: str
    """Plain text."""


def capture_hints(document: Document, first_line: int, last_line: int) -> list[Hint]:
    """One for each closure that starts on these lines, at the end of its first line."""
    hints = []
    for unit in document.units_between(first_line, last_line):
        for scope, cells in index_of(document, unit).captures.items():
            is_shown = scope.type in _CLOSURES and first_line <= unit.line(scope.node) <= last_line
            # That a method with `super()` captures its class is no news.
            if is_shown and (names := sorted(cells - s.CLASS_CELLS)):
                hints.append(_hint(document, scope, names))
    return sorted(hints)


def _hint(document: Document, scope: Scope, names: list[str]) -> Hint:
    line, _, end_line, column = scope.unit.span(scope.node)
    if end_line != line:
        column = len(document.source.line(line))
    origins = [f"`{name}` of {describe(scope.enclosing_owner(name))}" for name in names]
    tooltip = f"Captures {listing(origins)}.".replace("`", "'")
    return Hint(line, column, f"captures {listing(names, last=', ')}", tooltip)
