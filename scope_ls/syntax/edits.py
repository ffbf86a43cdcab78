"""Edits of a text, and where its positions go when they are made."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from scope_ls.syntax.source import Source, Span

Position = tuple[int, int]
"""A line and a column."""


class Edit(NamedTuple):
    span: Span
    text: str
    """Its lines end in a bare newline, whatever the file's do."""

    @property
    def adds_lines(self) -> bool:
        """Whether it only puts whole lines before another."""
        return self.span[:2] == self.span[2:] and not self.span.column and self.text.endswith("\n")


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap. New lines end as the file's first line does."""
    source = Source(text)
    for span, new_text in sorted(edits, key=lambda edit: edit.span)[::-1]:
        source.edit(span, new_text.replace("\n", source.newline))
    return source.text


Located = tuple[Position, Edit | None]
"""A position. If an edit covers it, the start of that edit, and the edit."""


class EditMap:
    """Between the text before and the text after edits that do not overlap."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self.edits = sorted(edits, key=lambda edit: edit.span)
        self._old = [edit.span for edit in self.edits]
        self._new: list[Span] = []
        old = new = Span(0, 0, 0, 0)
        for span, text in self.edits:
            line, column = _moved(span[:2], old, new)
            breaks, last = text.count("\n"), text.rpartition("\n")[2]
            old, new = span, Span(line, column, line + breaks, len(last) + column * (not breaks))
            self._new.append(new)

    def from_old(self, position: Position) -> Located:
        return self._map(position, self._old, self._new)

    def from_new(self, position: Position) -> Located:
        return self._map(position, self._new, self._old)

    def in_old(self, position: Position) -> Located:
        """An old position, in the form that `from_new` gives it."""
        return self._map(position, self._old, self._old)

    def _map(self, position: Position, origins: list[Span], targets: list[Span]) -> Located:
        index = bisect_right(origins, position, key=lambda span: span[:2]) - 1
        if index < 0:
            return position, None
        if position < origins[index][2:]:
            return targets[index][:2], self.edits[index]
        return _moved(position, origins[index], targets[index]), None


def _moved(position: Position, origin: Span, target: Span) -> Position:
    """For a position after `origin`, which has become `target`."""
    line, column = position
    if line == origin.end_line:
        column += target.end_column - origin.end_column
    return line + target.end_line - origin.end_line, column
