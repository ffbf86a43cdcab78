"""Notebooks: the cells as one module, and the way back from that module to a cell."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache

from scope_ls.project.files.contents import SIZE_LIMIT
from scope_ls.project.notebooks.cells import Python, python_of_cell, python_of_script
from scope_ls.project.notebooks.ipynb import NotebookError, read_cells, with_sources
from scope_ls.project.problems import Problem
from scope_ls.syntax.edits import Edit, apply_edits
from scope_ls.syntax.source import Source, Span, split_lines, utf8

__all__ = ["Notebook", "NotebookError"]

# A statement between two cells keeps a block, bracket or decorator from running on into the next.
# The flow rules know the start of a cell by its comment.
_BETWEEN_CELLS = "pass # %%"
_LINE_NUMBER = re.compile(r"\bline (\d+)")


class Notebook:
    """`text` is a Python module with a line for each line of each Python cell.

    IPython's own syntax is replaced by Python that reads and binds the same names in the same
    columns. Cells count from 1, markdown included; a script is the one cell None.
    """

    def __init__(self, cells: Sequence[str | None]) -> None:
        """Takes the text of each cell, or None for one that is not Python code."""
        self._file = ""
        self._cells: dict[int | None, str] = {
            number: text for number, text in enumerate(cells, 1) if text is not None
        }
        texts = list(self._cells.values())
        self._lay_out([python_of_cell(text, texts) for text in texts])

    @classmethod
    def read(cls, file_text: str) -> "Notebook":
        """From the text of an `.ipynb` file. Raises `NotebookError` or `Problem`."""
        cells = read_cells(file_text)
        if sum(len(utf8(cell)) for cell in cells if cell) > SIZE_LIMIT:
            raise Problem(f"too large: the size limit of its code is {SIZE_LIMIT >> 20} MiB")
        notebook = cls(cells)
        notebook._file = file_text
        return notebook

    @classmethod
    def of_script(cls, text: str) -> "Notebook | None":
        """None unless the script has cells, and magics in them."""
        python = python_of_script(text) if Source(text).has_cells else None
        if python is None:
            return None
        notebook = cls([])
        notebook._cells = {None: text}
        notebook._lay_out([python])
        return notebook

    def _lay_out(self, cells: list[Python]) -> None:
        self._lines: list[str] = []
        self._ranges: dict[int | None, range] = {}
        for cell, (lines, star_imports) in zip(self._cells, cells, strict=True):
            if self._lines:
                self._lines.append(_BETWEEN_CELLS)
            first = len(self._lines) + 1
            self._ranges[cell] = range(first, first + len(lines))
            self._lines += [*lines, *star_imports]
        self._order = list(self._ranges)
        self.text = "\n".join(self._lines)

    def cell_text(self, cell: int | None) -> str:
        """As the user wrote it."""
        return self._cells.get(cell, "")

    def lines_of(self, cell: int | None) -> range:
        """A cell's lines in `text`. Empty if it is not Python code."""
        return self._ranges.get(cell, range(0))

    def module_line(self, cell: int | None, line: int) -> int:
        """Where a line of a Python cell is in `text`. A line past the end means the last."""
        lines = self._ranges[cell]
        return lines[max(min(line, len(lines)), 1) - 1]

    def place(self, span: Span) -> tuple[int | None, Span]:
        """The cell in which a span of `text` starts, and the part of the span within that cell."""
        if not self._order:
            return None, span
        cell = self._cell_at(span.line)
        first, written = self._ranges[cell].start, _lines(self._cells[cell])

        def within(line: int, column: int) -> tuple[int, int]:
            if line - first >= len(written):
                return len(written), len(written[-1])
            return line - first + 1, min(column, len(written[line - first]))

        return cell, Span(*within(*span[:2]), *within(*span[2:]))

    def reword(self, message: str, cell: int | None) -> str:
        """Make each "line N" of a message count within its cell, for a reader who is in `cell`."""

        def reworded(match: re.Match[str]) -> str:
            line = int(match[1])
            if not 0 < line <= len(self._lines):
                return match[0]
            other, span = self.place(Span(line, 0, line, 0))
            return f"line {span.line}" + ("" if other == cell else f" of cell {other}")

        return _LINE_NUMBER.sub(reworded, message)

    def allows(self, edits: Iterable[Edit]) -> bool:
        """Whether the edits mean in the cells what they mean in `text`."""
        return all(self._allows(edit) for edit in edits)

    def _allows(self, edit: Edit) -> bool:
        span = edit.span
        cell, placed = self.place(span)
        lines = self.lines_of(cell)
        if span.line not in lines or span.end_line > lines.stop or "\f" in edit.text:
            return False
        if span.end_line == lines.stop and span.end_column:
            return False
        written = _lines(self._cells[cell])
        if edit.adds_lines:
            return not written[placed.line - 1].lstrip().startswith("%%")
        if tuple(self._lines[span.line - 1 : span.end_line]) == (
            written[placed.line - 1 : placed.end_line]
        ) or (span.end_line == lines.stop and self._lines[span.line - 1] == written[-1]):
            return True
        # On a magic's line, only the part that is the same in both may change.
        python, magic = self._lines[span.line - 1], written[placed.line - 1]
        if span.line != span.end_line or "\n" in edit.text:
            return False
        part = slice(span.column, span.end_column)
        return python[part] == magic[part] and (
            bool(python[part]) or python.lstrip("\f") == magic[python.rfind("\f") + 1 :]
        )

    def apply(self, edits: Iterable[Edit]) -> str:
        """The file's text after edits of `text`, which must be allowed and must not overlap."""
        by_cell: dict[int | None, list[Edit]] = {}
        for edit in edits:
            cell, span = self.place(edit.span)
            by_cell.setdefault(cell, []).append(Edit(span, edit.text))
        if None in self._cells:
            return apply_edits(self._cells[None], by_cell.get(None, ()))
        sources = {cell: apply_edits(self._cells[cell], by_cell[cell]) for cell in by_cell if cell}
        return with_sources(self._file, sources)

    def _cell_at(self, line: int) -> int | None:
        after = bisect_right(self._order, line, key=lambda cell: self._ranges[cell].start)
        return self._order[max(after - 1, 0)]


@lru_cache(maxsize=8)
def _lines(text: str) -> tuple[str, ...]:
    """Spans are placed in order, many to a cell."""
    return tuple(split_lines(text))
