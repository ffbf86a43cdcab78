"""Tokens from text that may be broken. `tokenize` gives up at the first fault."""

import re
from functools import cache
from keyword import iskeyword
from typing import NamedTuple

from scope_ls.syntax.layout import LETTER

OPENERS = {")": "(", "]": "[", "}": "{"}

_CODE = re.compile(
    rf"""\#.*|(?i:([rbuft]{{0,2}}))('''|\"\"\"|'|")|{LETTER}+"""
    r"|\.\.\.|[-=]>|(?:\*\*|//|<<|>>)=?|[-+*/%&|^@<>=!:]=|!\w|\S"
)
# Beside brackets and quotes, the stack holds these parts of an f-string.
_FIELD, _SPECIFICATION = "{field", ":specification"
_IN_CODE = frozenset({"(", "[", "{", _FIELD})
_SHORT_QUOTES = frozenset({"'", '"', "f'", 'f"'})


class Token(NamedTuple):
    """A string is its opening quotes, then the tokens of its fields."""

    text: str
    line: int
    column: int
    depth: int
    """How many brackets and strings are around it. A bracket is not within itself."""

    @property
    def is_name(self) -> bool:
        return self.text.isidentifier() and not iskeyword(self.text)


@cache
def _events_in(frame: str) -> re.Pattern[str]:
    if frame == _SPECIFICATION:
        return re.compile("[{}]")
    if frame[0] == "f":
        return re.compile(r"\\[^{}]|\\$|\{\{|\{|" + frame[1:])
    return re.compile(r"\\.?|" + frame)


class Scanner:
    """Takes one physical line at a time."""

    __slots__ = (
        "closed_string",
        "has_dropped_string",
        "is_joined",
        "stack",
        "string_line",
        "tokens",
    )

    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self.stack: list[str] = []
        self.is_joined = False
        """The last line ended in a backslash."""
        self.has_dropped_string = False
        """A string in single quotes was still open at the end of a line."""
        self.string_line = 0
        """Where the outermost triple-quoted string that is still open began."""
        self.closed_string: tuple[int, int] | None = None
        """If the last line closed a string of several lines: its first line, and its end here."""

    @property
    def is_open(self) -> bool:
        return self.is_joined or bool(self.stack)

    @property
    def is_in_code(self) -> bool:
        return not self.stack or self.stack[-1] in _IN_CODE

    @property
    def is_in_formatted_string(self) -> bool:
        """In one with triple quotes."""
        return 'f"""' in self.stack or "f'''" in self.stack

    def read(self, text: str, line: int) -> None:
        self.is_joined, self.closed_string = False, None
        position: int | None = int(text[:1] == "\ufeff")
        while position is not None:
            step = self._code if self.is_in_code else self._string
            position = step(text, line, position)
        if not (self.is_in_code or self.is_joined):
            self._drop_short_strings()

    def _code(self, text: str, line: int, position: int) -> int | None:
        """Read to the end of the line, or return where the text of a string goes on."""
        stack, add = self.stack, self.tokens.append
        for match in _CODE.finditer(text, position):
            token = match[2] or match[0]
            if token[0] == "#":
                break
            if token == "\\" and match.end() == len(text):
                self.is_joined = True
                break
            if token in OPENERS:
                self._close(OPENERS[token])
            add(Token(token, line, match.start(), len(stack)))
            if token in _IN_CODE:
                stack.append(token)
            elif match[2]:
                stack.append(token if {"f", "t"}.isdisjoint(match[1].lower()) else "f" + token)
                if len(token) > 1:
                    self.string_line = self.string_line or line
            elif token[0] == ":" and stack and stack[-1] == _FIELD:
                stack[-1] = _SPECIFICATION
                return match.start() + 1
            if not self.is_in_code:
                return match.end()
        return None

    def _close(self, opener: str) -> None:
        """A wrong bracket closes one, or two if the second is its own."""
        stack = self.stack
        if stack and stack[-1] != _FIELD and stack[-1] != opener and stack[-2:-1] == [opener]:
            stack.pop()
        if stack and (stack[-1] != _FIELD or opener == "{"):
            stack.pop()

    def _string(self, text: str, line: int, position: int) -> int | None:
        stack = self.stack
        for match in _events_in(stack[-1]).finditer(text, position):
            event = match[0]
            if event == "\\":
                self.is_joined = True
            elif event == "{":
                self.tokens.append(Token(event, line, match.start(), len(stack)))
                stack.append(_FIELD)
                return match.end()
            elif event[0] not in "\\{":
                stack.pop()
                if event == "}":
                    self.tokens.append(Token(event, line, match.start(), len(stack)))
                elif len(event) > 1 and not self.is_in_formatted_string:
                    if self.string_line < line:
                        self.closed_string = self.closed_string or (self.string_line, match.end())
                    self.string_line = 0
                return match.end()
        return None

    def _drop_short_strings(self) -> None:
        """A string in single quotes ends with its line, and so do those that it is a field of."""
        stack = self.stack
        innermost = next(frame for frame in reversed(stack) if frame[-1] in "'\"")
        if innermost in _SHORT_QUOTES:
            self.has_dropped_string = True
            del stack[next(i for i, frame in enumerate(stack) if frame in _SHORT_QUOTES) :]
            if not self.is_in_formatted_string:
                self.string_line = 0
