"""The edits of a rename, gathered by file and checked as a whole."""

import os
from collections.abc import Iterable
from itertools import pairwise

from scope_ls.ide.refactor.refusal import Obstacle
from scope_ls.project.navigation.files import Doctest, SourceFile, TextFile, word_pattern
from scope_ls.project.navigation.reach import Reach
from scope_ls.syntax.edits import Edit


class Changes:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._edits: dict[TextFile, set[Edit]] = {}

    def add(self, file: TextFile, edits: Iterable[Edit]) -> None:
        for span, text in edits:
            if isinstance(file, Doctest):
                with self._reach.naming(file):
                    _check_output(file, file.source.slice(span))
            holder, placed = file.placed(span)
            self._edits.setdefault(holder, set()).add(Edit(placed, text))

    def checked(self) -> dict[TextFile, list[Edit]]:
        """A file that has several paths is edited once."""
        by_real_path: dict[str, TextFile] = {}
        for file, edits in self._edits.items():
            with self._reach.naming(file):
                _check(file, sorted(edits))
                first = by_real_path.setdefault(os.path.realpath(file.path), file)
                if self._edits[first] != edits:
                    raise Obstacle("It is a link to a file that would need other edits.")
        return {file: sorted(self._edits[file]) for file in by_real_path.values()}


def _check_output(doctest: Doctest, old: str) -> None:
    for line, text in doctest.examples.output.items():
        if old.isidentifier() and word_pattern(old).search(text):
            raise Obstacle(f"An example expects `{old}` in its output, on line {line}.")


def _check(file: TextFile, edits: list[Edit]) -> None:
    for first, second in pairwise(edits):
        if second.span[:2] < first.span[2:] or second.span == first.span:
            raise Obstacle(f"Line {first.span.line} would need two edits in one place.")
    notebook = file.notebook if isinstance(file, SourceFile) else None
    for edit in edits:
        if notebook and not notebook.allows([edit]):
            raise Obstacle(f"A magic on line {edit.span.line} uses the name, and cannot be edited.")
        if edit.text.encode(file.encoding, "ignore").decode(file.encoding) != edit.text:
            raise Obstacle(f"Its encoding, {file.encoding}, cannot hold the new name.")
