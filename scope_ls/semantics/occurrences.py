"""Each place where a name is written, with its position."""

import ast
import re
import sys
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from scope_ls.semantics.scope import READ, Scope
from scope_ls.semantics.unit import Unit
from scope_ls.syntax.source import Span

# Python's tokenizer takes any non-ASCII character as part of a name, and validates it later.
_WORD_OR_COMMENT = re.compile(r"#.*|[^\x00-/:-@\[-^`{-\x7f]+")
_EVERY_LINE = range(-sys.maxsize, sys.maxsize)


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


class _Repeat(Occurrence):
    """The second `x` of `global x, x`, which has the same fields as the first."""

    earlier: int

    @property
    def span(self) -> Span:
        return _find_name(self, self.earlier)


def occurrences(scope: Scope, lines: range = _EVERY_LINE) -> Iterator[Occurrence]:
    """Those in the scope itself, in the order of its trace, whose nodes touch these lines."""
    first, stop = lines.start, lines.stop
    for item in scope.trace:
        if type(item) is ast.Name:
            if first <= item.lineno < stop:
                yield Occurrence(scope.mangle(item.id), READ, item, scope)
        elif type(item) is tuple and item[2].lineno < stop and item[2].end_lineno >= first:
            yield Occurrence(item[0], item[1], item[2], scope)


def occurrences_of(scope: Scope, name: str) -> Iterator[Occurrence]:
    """The same, for one name."""
    may_be_mangled = "__" in name
    for item in scope.trace:
        if type(item) is ast.Name:
            if (scope.mangle(item.id) if may_be_mangled else item.id) == name:
                yield Occurrence(name, READ, item, scope)
        elif type(item) is tuple and item[0] == name:
            yield Occurrence(name, item[1], item[2], scope)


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
