"""What the text of one comment asks for."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from scope_ls.engine.suppressions.foreign import rules_named
from scope_ls.syntax.source import Span

# How far a directive reaches.
LINE, NEXT_LINE, BLOCK, END_BLOCK, FILE = "line", "next line", "block", "end of block", "file"

_CODES = r"(?:\s*:\s*(?P<names>[a-z]+\d+(?:[\s,]+[a-z]+\d+)*)|(?![\w-]|\s*:\s*\S))"
_NAMES = r"(?P<names>[\w\s,-]*)"
_OURS = re.compile(
    r"#\s*scope-ls\s*:\s*(?P<verb>ignore(?:-file)?)(?:\s*\[(?P<names>[^\]#]*)\]|(?![\w-]|\s*\[))"
)
_FOREIGN = [
    (re.compile(rf"#\s*{pattern}", re.IGNORECASE), reach)
    for pattern, reach in [
        (rf"noqa{_CODES}", LINE),
        (rf"(?:flake8|ruff)\s*:\s*noqa{_CODES}", FILE),
        (rf"(?:pyright|type|ty|pyrefly)\s*:\s*ignore\s*\[{_NAMES}\]", LINE),
        (rf"[^#]*?\bpylint\s*:\s*disable\s*={_NAMES}", BLOCK),
        (rf"[^#]*?\bpylint\s*:\s*disable-next\s*={_NAMES}", NEXT_LINE),
        (rf"[^#]*?\bpylint\s*:\s*enable\s*={_NAMES}", END_BLOCK),
    ]
]
_PYRIGHT_SETTINGS = re.compile(r"#\s*pyright\s*:")
_SWITCHED_OFF = re.compile(r"(\w+)\s*=\s*(?:false|none)\b")
_NAME = re.compile(r"[^\s,]+")


Foreign = tuple[str, frozenset[str] | None]
"""A directive for another tool: its reach, and our rules that it covers (None: all)."""


class Name(NamedTuple):
    text: str
    column: int

    @property
    def end(self) -> int:
        return self.column + len(self.text)


class Ours(NamedTuple):
    """`# scope-ls: ignore[...]` or `ignore-file[...]`."""

    line: int
    column: int
    end_column: int
    reach: str
    names: tuple[Name, ...] | None
    """None stands for every rule."""

    def covering(self, rules: tuple[str, ...]) -> str | None:
        """The first of these rules that it silences."""
        return next((rule for rule in rules if self.names is None or self.names_rule(rule)), None)

    def names_rule(self, rule: str) -> bool:
        return any(name.text == rule for name in self.names or ())

    def name_span(self, index: int) -> Span:
        """One of several names, with the comma that goes with it."""
        assert self.names
        if index == 0:
            return Span(self.line, self.names[0].column, self.line, self.names[1].column)
        return Span(self.line, self.names[index - 1].end, self.line, self.names[index].end)


def our_directives(text: str, line: int, start: int) -> Iterator[Ours]:
    """Those in the comment that begins at column `start` of a line."""
    for match in _OURS.finditer(text, start):
        names = None
        if match["names"] is not None:
            words = _NAME.finditer(text, *match.span("names"))
            names = tuple(Name(word[0], word.start()) for word in words)
        yield Ours(line, *match.span(), LINE if match["verb"] == "ignore" else FILE, names)


@lru_cache(maxsize=2048)  # The same comments come back with every keystroke.
def foreign_directives(comment: str) -> tuple[Foreign, ...]:
    """Those for other tools that cover any rule of ours."""
    return tuple((reach, rules) for reach, rules in _foreign(comment) if rules is None or rules)


def _foreign(comment: str) -> Iterator[Foreign]:
    for pattern, reach in _FOREIGN:
        for match in pattern.finditer(comment):
            names = match["names"]
            yield reach, None if names is None else rules_named(_NAME.findall(names))
    if _PYRIGHT_SETTINGS.search(comment):
        yield FILE, rules_named(_SWITCHED_OFF.findall(comment))
