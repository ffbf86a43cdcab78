"""Each place where a name is written, with its position."""

import ast
import re
import sys
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from scope_ls.semantics.scopes.scope import GLOBAL, NONLOCAL, READ, Binding, Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.source import Span

# Python's tokenizer takes any non-ASCII character as part of a name, and validates it later.
_WORD_OR_COMMENT = re.compile(r"#.*|[^\x00-/:-@\[-^`{-\x7f]+")
EVERY_LINE = range(-sys.maxsize, sys.maxsize)


class Occurrence(NamedTuple):
    name: str
    """As the compiler has it: normalised and mangled."""
    role: int
    node: Any
    scope: Scope

    @property
    def owner(self) -> Scope:
        return self.scope.owner(self.name)

    @property
    def span(self) -> Span:
        """The name alone."""
        if type(self.node) is ast.Name:
            return self.scope.unit.span(self.node)
        return _find_name(self)


class Place(NamedTuple):
    """A node, with the scope that can say where it is now."""

    node: Any
    scope: Scope

    @property
    def span(self) -> Span:
        return self.scope.unit.span(self.node)


class _Repeat(Occurrence):
    """The second `x` of `global x, x`, which has the same fields as the first."""

    earlier: int

    @property
    def span(self) -> Span:
        return _find_name(self, self.earlier)


def occurrences(
    scope: Scope, lines: range = EVERY_LINE, name: str | None = None
) -> Iterator[Occurrence]:
    """Those in the scope itself, in the order of its trace: all, or of one name, or on some lines.

    Lines count as the nodes' own do.
    """
    first, stop = lines.start, lines.stop
    declarations: list[Binding] = []
    for item in scope.trace:
        if type(item) is ast.Name:
            found = scope.mangle(item.id) if item.id[0] == "_" else item.id
            if (name is None or found == name) and first <= item.lineno < stop:
                yield Occurrence(found, READ, item, scope)
        elif type(item) is Binding and (name is None or item.name == name):
            if item.node.lineno >= stop or item.node.end_lineno < first:
                continue
            occurrence = Occurrence(*item, scope)
            if item.role & (GLOBAL | NONLOCAL):
                if earlier := declarations.count(item):
                    occurrence = _Repeat(*occurrence)
                    occurrence.earlier = earlier
                declarations.append(item)
            yield occurrence


def occurrences_within(scope: Scope, name: str) -> Iterator[Occurrence]:
    """Those of the variable that the name means in this scope, here and in the scopes within."""
    owner = scope.owner(name)
    for inner in scope.walk():
        if inner.owner(name) is owner:
            yield from occurrences(inner, name=name)


def bindings_of(scope: Scope, name: str) -> list[Occurrence]:
    """The occurrences of a name in the scope itself, other than reads."""
    return [Occurrence(name, role, node, scope) for _, role, node in scope.bindings(name)]


def _find_name(occurrence: Occurrence, earlier: int = 0) -> Span:
    """`ast` gives these names no position of their own, so look for them in the text."""
    node, scope = occurrence.node, occurrence.scope
    whole = scope.unit.span(node)
    # A name that follows an expression or a pattern may also be spelt within it.
    before = getattr(node, "type", None) or getattr(node, "pattern", None)
    if type(node) is ast.MatchMapping and node.patterns:
        before = node.patterns[-1]
    start = scope.unit.span(before)[2:] if before else whole[:2]
    words = _words(scope.unit, Span(start[0], start[1], whole.end_line, whole.end_column))
    if type(node) is ast.alias and node.asname:
        words = reversed(list(words))
    spans = (span for word, span in words if scope.mangle(word) == occurrence.name)
    return next(islice(spans, earlier, None), whole)


def _words(unit: Unit, within: Span) -> Iterator[tuple[str, Span]]:
    for line in range(within.line, within.end_line + 1):
        text = unit.source.line(line)
        start = within.column if line == within.line else 0
        end = within.end_column if line == within.end_line else len(text)
        for match in _WORD_OR_COMMENT.finditer(text, start, end):
            word = unicodedata.normalize("NFKC", match[0])
            yield word, Span(line, match.start(), line, match.end())
