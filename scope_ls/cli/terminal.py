"""Writing for a person at a terminal."""

import os
import sys
import time
from typing import TextIO

_COLOURS = {
    "error": "1;31",
    "warning": "1;33",
    "info": "1;36",
    "strong": "1",
    "faint": "2",
    "removed": "31",
    "added": "32",
}


class Palette:
    """Colours text for a stream, if that is a terminal and the user has not said no."""

    def __init__(self, stream: TextIO) -> None:
        self.enabled = is_terminal(stream) and not os.environ.get("NO_COLOR")

    def paint(self, style: str, text: str) -> str:
        """`style` is a severity, "strong", "faint", "removed" or "added"."""
        return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if self.enabled else text


def is_terminal(stream: TextIO) -> bool:
    """Whether the stream shows escape sequences. The old Windows console prints them."""
    if sys.platform == "win32" and os.environ.keys().isdisjoint(("WT_SESSION", "TERM_PROGRAM")):
        return False
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def printable(text: str) -> str:
    """Spell out control characters, so that a file's text or name cannot steer the terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def complain(message: str) -> None:
    print(f"scope-ls: {printable(message)}", file=sys.stderr)


class ProgressBar:
    """Appears on a terminal once a run has lasted long enough to wonder about."""

    _PATIENCE, _INTERVAL, _WIDTH = 0.5, 0.1, 30

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._due = time.monotonic() + self._PATIENCE if is_terminal(stream) else float("inf")
        self._drawn = False

    def update(self, done: int, total: int) -> None:
        if time.monotonic() >= self._due:
            self._due, self._drawn = time.monotonic() + self._INTERVAL, True
            bar = "#" * (self._WIDTH * done // total)
            self._draw(f"[{bar:<{self._WIDTH}}] {done}/{total} files")

    def erase(self) -> None:
        if self._drawn:
            self._draw("")

    def _draw(self, text: str) -> None:
        print(f"\r{text}\x1b[K", end="", file=self._stream, flush=True)
