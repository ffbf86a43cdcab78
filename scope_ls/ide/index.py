"""The names of a unit by position and by spelling, kept until the unit is walked again."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from scope_ls.engine.document import Document
from scope_ls.semantics.compiler.resolve import unit_blocks
from scope_ls.semantics.scopes.occurrences import Occurrence, occurrences
from scope_ls.semantics.scopes.scope import READ, Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.source import Span


class Mention(NamedTuple):
    """An occurrence and its place, which counts from its node and so survives lines moving."""

    occurrence: Occurrence
    lines_down: int
    column: int
    end_column: int

    @property
    def line(self) -> int:
        occurrence = self.occurrence
        return occurrence.scope.unit.line(occurrence.node) + self.lines_down

    @property
    def span(self) -> Span:
        line = self.line
        return Span(line, self.column, line, self.end_column)

    @property
    def text(self) -> str:
        return self.occurrence.scope.unit.source.line(self.line)[self.column : self.end_column]


class UnitIndex:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.scopes = unit.scopes
        self._named: dict[tuple[str, bool], list[Mention]] = {}

    @cached_property
    def mentions(self) -> list[Mention]:
        """In the order of the text."""
        return _placed(each for scope in self.scopes for each in occurrences(scope))

    def named(self, name: str, reads: bool = True) -> list[Mention]:
        """Only these are given a place, which is most of the cost."""
        if (name, reads) not in self._named:
            scopes = [s for s in self.scopes if reads or name in s.bound or name in s.declared]
            found = (each for scope in scopes for each in occurrences(scope, name=name))
            self._named[name, reads] = _placed(each for each in found if reads or each.role != READ)
        return self._named[name, reads]

    @cached_property
    def captures(self) -> dict[Scope, set[str]]:
        """The scopes that take cells from outside, with the names of those cells."""
        return {scope: block.free for scope, block in unit_blocks(self.unit).items() if block.free}

    def between(self, first_line: int, last_line: int) -> list[Mention]:
        unit = self.unit
        if unit.scope.parent and "mentions" not in vars(self):
            # The next edit will make this function's index stale, so place no more than is asked.
            lines = range(first_line - unit.offset, last_line - unit.offset + 1)
            mentions = _placed(each for scope in self.scopes for each in occurrences(scope, lines))
        else:
            mentions = self.mentions
        start = bisect_left(mentions, first_line, key=_line_of)
        return mentions[start : bisect_right(mentions, last_line, start, key=_line_of)]


def _placed(found: Iterable[Occurrence]) -> list[Mention]:
    mentions = {}
    for occurrence in found:
        unit = occurrence.scope.unit
        span = line, column, end_line, end_column = occurrence.span
        text = unit.source.line(line)[column:end_column]
        # A name in a string annotation may be split or escaped, and have no one place.
        if line == end_line and (text == occurrence.name or _spells(text, occurrence)):
            down = line - unit.line(occurrence.node)
            mentions[span] = Mention(occurrence, down, column, end_column)
    return [mentions[span] for span in sorted(mentions)]


def _line_of(mention: Mention) -> int:
    return mention.line


def _spells(text: str, occurrence: Occurrence) -> bool:
    return occurrence.scope.mangle(normalise(text)) == occurrence.name


def normalise(identifier: str) -> str:
    """As the parser does."""
    return unicodedata.normalize("NFKC", identifier)


# Requests come in runs about one place, so the skeleton and the last function are all we keep.
_kept: WeakKeyDictionary[Document, dict[bool, UnitIndex]] = WeakKeyDictionary()


def index_of(document: Document, unit: Unit) -> UnitIndex:
    kept, is_skeleton = _kept.setdefault(document, {}), unit.scope.parent is None
    index = kept.get(is_skeleton)
    if index is None or index.scopes is not unit.scopes:
        index = kept[is_skeleton] = UnitIndex(unit)
    return index


# Each keystroke on a name asks for its highlights again, and changes one of the functions with it.
_kept_for_name: WeakKeyDictionary[Document, dict[Unit, UnitIndex]] = WeakKeyDictionary()


def indexes_of(document: Document, units: list[Unit]) -> list[UnitIndex]:
    """For a name that many functions use. Only the latest such request's are kept."""
    if len(units) == 1:
        return [index_of(document, units[0])]
    before = _kept_for_name.get(document, {})
    kept = _kept_for_name[document] = {}
    for unit in units:
        index = before.get(unit)
        kept[unit] = index if index and index.scopes is unit.scopes else index_of(document, unit)
    return list(kept.values())


def mention_at(document: Document, line: int, column: int) -> Mention | None:
    """The name under a cursor, which may also stand just after it."""
    for unit in document.units_between(line, line):
        for mention in index_of(document, unit).between(line, line):
            if mention.column <= column <= mention.end_column:
                return mention
    return None
