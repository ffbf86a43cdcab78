"""A file's text, and places in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_LINE_END = re.compile(r"(\r\n?|\n)")
# The `#` comes before the test for the start of a line, so that the search skips to each `#`.
CELL_MARKER = re.compile(r"#(?<![^\n]#) ?%%")
_CELL_START = re.compile(r"^(?:pass )?# ?%%", re.MULTILINE)


class Span(NamedTuple):
    """Lines count from 1 and columns from 0, in code points. The end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int


class Change(NamedTuple):
    """The lines from `first` to `last` gave way to those from `first` to `last + growth`.

    Either range may be empty: it then ends on the line before `first`.
    """

    first: int
    last: int
    growth: int

    def then(self, later: "Change") -> "Change":
        """One change that covers this one and the next."""
        last = max(self.last, later.last - self.growth)
        return Change(min(self.first, later.first), last, self.growth + later.growth)


def split_lines(text: str) -> list[str]:
    """Split where Python and LSP do: `str.splitlines` also splits at form feeds and more."""
    return _with_bare_newlines(text).split("\n")


def _with_bare_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class Source:
    """Decoded text. A file without findings is never split into lines."""

    __slots__ = ("_ends", "_lines", "_matches", "_text")

    def __init__(self, text: str) -> None:
        self._text: str | None = text
        self._lines: list[str] | None = None
        self._ends: list[str] = []
        """What ends each line. Only edits need it."""
        self._matches: dict[re.Pattern[str], list[int]] = {}

    @property
    def text(self) -> str:
        """After an edit, this joins all the lines: keep it off the path of a keystroke."""
        if self._text is None:
            self._text = "".join(chain.from_iterable(zip(self.lines, self._ends, strict=True)))
        return self._text

    @property
    def lines(self) -> list[str]:
        """The lines, without their ends."""
        if self._lines is None:
            self._lines = split_lines(self.text)
        return self._lines

    @property
    def newline(self) -> str:
        """What ends the first line, or a bare newline if nothing does."""
        if self._ends:
            return self._ends[0] or "\n"
        found = _LINE_END.search(self.text)
        return found[0] if found else "\n"

    @property
    def has_cells(self) -> bool:
        """Whether `# %%` lines cut the script into cells."""
        return bool(self.lines_matching(CELL_MARKER))

    @property
    def cell_starts(self) -> list[int]:
        """Those lines, and the `pass # %%` lines between the cells of a notebook's text."""
        return self.lines_matching(_CELL_START)

    def line(self, number: int) -> str:
        lines = self.lines
        return lines[number - 1] if 0 < number <= len(lines) else ""

    def column(self, line: int, byte_offset: int) -> int:
        """Turn a column of `ast`, which counts UTF-8 bytes, into code points."""
        text = self.line(line)
        if text.isascii():
            return min(byte_offset, len(text))
        return len(utf8(text)[:byte_offset].translate(None, _CONTINUATION_BYTES))

    def slice(self, span: Span) -> str:
        lines = self.lines[span.line - 1 : span.end_line]
        lines[-1] = lines[-1][: span.end_column]
        lines[0] = lines[0][span.column :]
        return "\n".join(lines)

    def lines_matching(self, pattern: re.Pattern[str]) -> list[int]:
        """The numbers of the lines in which the pattern is found, in order. Do not change the list.

        The text is searched once, and edits keep the answer current. The pattern must not match
        or look across a line's end; with `^` or `$`, it needs `re.MULTILINE`.
        """
        if pattern not in self._matches:
            text = _with_bare_newlines(self.text)
            numbers, line, position = [], 1, 0
            for match in pattern.finditer(text):
                line += text.count("\n", position, match.start())
                position = match.start()
                numbers.append(line)
            self._matches[pattern] = list(dict.fromkeys(numbers))
        return self._matches[pattern]

    def edit(self, span: Span, text: str) -> Change:
        """Replace a span. A position past the end of its line, or of the text, means that end."""
        lines, ends = self.lines, self._line_ends()
        start, end = sorted((self._clamp(*span[:2]), self._clamp(*span[2:])))
        first, last = start[0], end[0]
        text = lines[first - 1][: start[1]] + text + lines[last - 1][end[1] :] + ends[last - 1]
        if text[:1] == "\n" and first > 1 and ends[first - 2] == "\r":
            first -= 1
            text = f"{lines[first - 1]}\r{text}"
        return self._splice(first, last, text)

    def replace(self, text: str) -> Change | None:
        """Take a whole new text, and find the lines that differ."""
        count, lines = len(self.lines), split_lines(text)
        self._text, self._ends = text, []
        return self._set_lines(1, count, lines) if lines != self.lines else None

    def checkpoint(self, first: int, last: int) -> Callable[[], Change]:
        """A way to put these lines back as they are, ends included, after edits within them."""
        # An edit can join a bare CR with the LF of the next line.
        first, last = max(first - 1, 1), min(last + 1, len(self.lines))
        lines, ends = self.lines[first - 1 : last], self._line_ends()[first - 1 : last]
        below = len(self.lines) - last

        def restore() -> Change:
            last = len(self.lines) - below
            self._ends[first - 1 : last], self._text = ends, None
            return self._set_lines(first, last, lines)

        return restore

    def _line_ends(self) -> list[str]:
        if not self._ends:
            text = self.text
            ends = _LINE_END.findall(text) if "\r" in text else ["\n"] * (len(self.lines) - 1)
            self._ends = [*ends, ""]
        return self._ends

    def _clamp(self, line: int, column: int) -> tuple[int, int]:
        lines = self.lines
        if line > len(lines):
            return len(lines), len(lines[-1])
        return (line, max(column, 0)) if line > 0 else (1, 0)

    def _splice(self, first: int, last: int, text: str) -> Change:
        parts = _LINE_END.split(text)
        if self._ends[last - 1]:
            parts.pop()
        else:
            parts.append("")
        self._ends[first - 1 : last] = parts[1::2]
        self._text = None
        return self._set_lines(first, last, parts[::2])

    def _set_lines(self, first: int, last: int, lines: list[str]) -> Change:
        old = self.lines[first - 1 : last]
        same = _shared_start(old, lines)
        same_after = _shared_start(old[same:][::-1], lines[same:][::-1])
        first, last, growth = first + same, last - same_after, len(lines) - len(old)
        lines = self.lines[first - 1 : last] = lines[same : len(lines) - same_after]
        for pattern, numbers in self._matches.items():
            start, stop = bisect_left(numbers, first), bisect_right(numbers, last)
            if growth:
                numbers[stop:] = [number + growth for number in numbers[stop:]]
            numbers[start:stop] = [n for n, line in enumerate(lines, first) if pattern.search(line)]
        return Change(first, last, growth)


def _shared_start(old: list[str], new: list[str]) -> int:
    count = min(len(old), len(new))
    return next((index for index in range(count) if old[index] != new[index]), count)


def utf8(text: str) -> bytes:
    """An editor may send half of a surrogate pair. It takes three bytes, as it does in the tree."""
    return text.encode(errors="surrogatepass")
