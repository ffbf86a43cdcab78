"""Patterns in the syntax of `.gitignore`, which `exclude` and `per-file-ignores` share."""

import os
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

_WILDCARD = r"\[.*\]|\\.|[*?\[]"
_MATCHES_NOTHING = re.compile(r"#.*|!?/?\s*|.*\\")
# `pathspec` lets a pattern that matches a directory match all within it, where git judges each
# entry by itself. With this at the end of both the pattern and the path, only the entry can match.
_END = "\0"


class Patterns:
    """Patterns that count from one directory.

    `pathspec` decides, but importing it and compiling a typical `.gitignore` costs more than a
    cached run. So it is asked only about the patterns whose last part resembles the name.
    """

    def __init__(self, root: str, lines: Iterable[str]) -> None:
        self._prefix = os.path.join(root, "")
        self._lines = [line for line in lines if not _MATCHES_NOTHING.fullmatch(line)]
        self._by_name: dict[str, list[int]] = {}
        self._by_shape: list[tuple[str, int]] = []
        self._by_directory: list[tuple[str, int]] = []
        for index, line in enumerate(self._lines):
            pattern = line.removeprefix("!").rstrip().strip("/")
            name = pattern.rpartition("/")[2]
            pieces = re.split(_WILDCARD, name)
            if len(pieces) == 1 and "\\" not in name:
                self._by_name.setdefault(name, []).append(index)
            elif any(pieces) and "\\" not in name:
                self._by_shape.append((_loosely(name), index))
            else:
                self._by_directory.append((re.split(r"[*?\[\\]", pattern)[0], index))
        self._any_shape = re.compile("|".join(shape for shape, _ in self._by_shape) or "/", re.S)

    def __bool__(self) -> bool:
        return bool(self._lines)

    def __repr__(self) -> str:
        return f"Patterns({self._prefix!r}, {self._lines!r})"

    def verdict(self, path: str, name: str, is_directory: bool) -> bool | None:
        """Whether the last pattern to match this very entry excludes it; None if none matches."""
        candidates = [*self._by_name.get(name, ())]
        if self._any_shape.fullmatch(name):
            candidates += [i for shape, i in self._by_shape if re.fullmatch(shape, name, re.S)]
        if not (candidates or self._by_directory) or not path.startswith(self._prefix):
            return None
        relative = path[len(self._prefix) :].replace(os.sep, "/")
        candidates += [index for start, index in self._by_directory if start in relative]
        for index in sorted(candidates, reverse=True):
            line = self._lines[index]
            if line.rstrip().endswith("/") and not is_directory:
                continue
            verdict: bool | None = _compile(line).check_file(relative + _END).include
            if verdict is not None:
                return verdict
        return None

    def covers(self, path: str) -> bool:
        """Whether the patterns match this file or a directory that holds it."""
        is_directory = False
        while len(path) > len(self._prefix):
            directory, name = os.path.split(path)
            if self.verdict(path, name, is_directory):
                return True
            path, is_directory = directory, True
        return False


def _loosely(name: str) -> str:
    """A regular expression for all that the glob matches, and perhaps a little more."""
    *pieces, last = re.split(f"({_WILDCARD})", name)
    wildcards = [".+" if text.startswith("[") else ".*" for text in pieces[1::2]]
    pairs = zip(pieces[::2], wildcards, strict=True)
    return "".join(re.escape(text) + wildcard for text, wildcard in pairs) + re.escape(last)


@cache
def _compile(line: str) -> Any:
    from pathspec import GitIgnoreSpec

    glob = re.sub(r"(?<!\\) +$", "", line).removesuffix("/")
    glob += "/*" if glob.endswith("/**") else ""
    try:
        return GitIgnoreSpec.from_lines([glob + _END])
    except (ValueError, re.error):
        # As in git, a malformed pattern matches nothing.
        return GitIgnoreSpec.from_lines([])
