"""What a physical line shows by itself: its indentation and its first word."""

import re
from keyword import kwlist
from typing import NamedTuple

# Python's tokenizer takes any non-ASCII character as part of a name, and validates it later.
LETTER = r"[^\x00-/:-@\[-^`{-\x7f]"

CLAUSES = frozenset({"elif", "else", "except", "finally"})
DEFINITIONS = frozenset({"def", "class"})

LONE_BACKSLASH = re.compile(r"^[ \t\f]*\\$", re.MULTILINE)
"""Such a line may take its indentation from those below, which only a whole parse gets right."""

_FIRST_WORD = re.compile(rf"[ \t\f]*(?:async[ \t\f]+(?=def|for|with))?({LETTER}+|.?)")
_DEFINITION = re.compile(r"\s*(?:@\w|(?:async\s+)?(?:def|class)\s+\w+\s*[(:\[])")
_NAME = rf"(?!(?:{'|'.join(kwlist)})\b)[A-Za-z]\w*"
_PROSE = re.compile(
    rf"""\s*(?:>>>|`|{_NAME}\.$)|[^#'"]*?(?<!\w)(?!(?:match|case|type|lazy)\b){_NAME} +{_NAME}"""
)


class Indent(NamedTuple):
    """Python measures with two sizes of tab, and refuses indentation on which they disagree."""

    width: int
    characters: int


FLUSH = Indent(0, 0)
END_OF_TEXT = Indent(-1, -1)


def margin(text: str) -> str:
    return text[: len(text) - len(text.lstrip(" \t\f"))]


def indent_of(text: str) -> Indent:
    space = margin(text).rpartition("\f")[2]
    return Indent(len(space.expandtabs()), len(space))


def indent_at(lines: list[str], number: int) -> Indent:
    return indent_of(lines[number - 1]) if number <= len(lines) else END_OF_TEXT


def first_word(text: str) -> str:
    """Or the first character, if that is not in a word. `async` is passed over."""
    match = _FIRST_WORD.match(text)
    return match[1] if match else ""


def word_at(lines: list[str], number: int) -> str:
    return first_word(lines[number - 1]) if number <= len(lines) else ""


def starts_definition(text: str) -> bool:
    """Stricter than the first word, which in a docstring may be "class"."""
    return _DEFINITION.match(text) is not None


def is_code(text: str) -> bool:
    return text.lstrip(" \t\f")[:1] not in ("", "#")


def next_code(lines: list[str], number: int) -> int:
    """The first line from this one on that is neither blank nor a comment, or one past the last."""
    while number <= len(lines) and not is_code(lines[number - 1]):
        number += 1
    return number


def is_joined(lines: list[str], number: int) -> bool:
    """Whether a backslash may join this line to the one before."""
    return number > 1 and lines[number - 2][-1:] == "\\"


def is_prose(text: str) -> bool:
    """Whether this line can only be text: no valid code has it after a string."""
    return _PROSE.match(text) is not None


def may_open_string(lines: list[str], number: int) -> bool:
    """Whether this line ends in triple quotes, and what follows is not code."""
    if not lines[number - 1].rstrip(" \t\\").endswith(('"""', "'''")):
        return False
    following = next_code(lines, number + 1)
    return following <= len(lines) and is_prose(lines[following - 1])
