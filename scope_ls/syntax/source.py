"""A file's text, and places in it."""

from typing import NamedTuple


class Span(NamedTuple):
    """Lines count from 1 and columns from 0, in code points. The end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int


def split_lines(text: str) -> list[str]:
    """Split where Python and LSP do: `str.splitlines` also splits at form feeds and more."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


class Source:
    """Decoded text. A file without findings is never split into lines."""

    __slots__ = ("_lines", "_text")

    def __init__(self, text: str) -> None:
        self._text = text
        self._lines: list[str] | None = None

    @property
    def text(self) -> str:
        return self._text

    @property
    def lines(self) -> list[str]:
        """The lines, without their ends."""
        if self._lines is None:
            self._lines = split_lines(self._text)
        return self._lines

    def line(self, number: int) -> str:
        lines = self.lines
        return lines[number - 1] if 0 < number <= len(lines) else ""

    def column(self, line: int, byte_offset: int) -> int:
        """Turn a column of `ast`, which counts UTF-8 bytes, into code points."""
        text = self.line(line)
        if text.isascii():
            return min(byte_offset, len(text))
        return len(text.encode(errors="replace")[:byte_offset].decode(errors="ignore"))

    def slice(self, span: Span) -> str:
        lines = self.lines[span.line - 1 : span.end_line]
        lines[-1] = lines[-1][: span.end_column]
        lines[0] = lines[0][span.column :]
        return "\n".join(lines)
