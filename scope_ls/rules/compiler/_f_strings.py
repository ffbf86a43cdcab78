"""F-strings as Python read them before 3.12: first as plain strings, and then field by field."""

import re

_STRING = "|".join(
    rf"{quote * 3}(?:\\.|[^\\])*?{quote * 3}|{quote}(?:\\.|[^\\{quote}\n])*{quote}"
    for quote in "'\""
)
_TOKEN = re.compile(rf"(?:[\s\\]|#[^\n]*)*+([A-Za-z]*)({_STRING})", re.DOTALL)
_IN_TEXT = re.compile(r"\\N\{[^}]*\}|\\\\|[{}]")
_IN_RAW_TEXT = re.compile(r"[{}]")
_IN_EXPRESSION = re.compile(rf"{_STRING}|!=|[][(){{}}:!#\\]", re.DOTALL)
_CONVERSION = re.compile(r"![rsa](?=[:}])")

_CUT_SHORT = "an f-string with its own quotes or a line break inside the braces"


class _TooNewError(Exception):
    pass


def newer_form(source: str) -> str | None:
    """What the older grammar refuses in these adjacent literals, which the newer one accepts."""
    position = 0
    while position < len(source):
        token = _TOKEN.match(source, position)
        if not token:
            return _CUT_SHORT
        prefix, position = token[1].lower(), token.end()
        if "f" in prefix:
            try:
                _text(token[2], 0, _IN_RAW_TEXT if "r" in prefix else _IN_TEXT, 0)
            except _TooNewError as error:
                return str(error)
    return None


def _text(string: str, position: int, pattern: re.Pattern[str], depth: int) -> int:
    """Read literal text and its fields. Within a format specification, stop after its brace."""
    while mark := pattern.search(string, position):
        position = mark.end()
        if mark[0] == "}" and depth:
            return position
        if mark[0] == "{":
            if not depth and string[position] == "{":
                position += 1
            else:
                position = _field(string, position, pattern, depth)
    if depth:
        raise _TooNewError(_CUT_SHORT)
    return len(string)


def _field(string: str, position: int, pattern: re.Pattern[str], depth: int) -> int:
    if depth > 1:
        raise _TooNewError("an f-string with fields nested three deep")
    position = _expression(string, position)
    if string[position] == "!":
        if not _CONVERSION.match(string, position):
            raise _TooNewError("an f-string with space after a conversion")
        position += len("!r")
    if string[position] == ":":
        return _text(string, position + 1, pattern, depth + 1)
    return position + 1


def _expression(string: str, position: int) -> int:
    """Where the expression that starts here ends."""
    brackets = 0
    for mark in _IN_EXPRESSION.finditer(string, position):
        token = mark[0]
        if token == "#":
            raise _TooNewError("an f-string with a comment inside the braces")
        if "\\" in token:
            raise _TooNewError("an f-string with a backslash inside the braces")
        if not brackets and token in ("}", ":", "!"):
            return mark.start()
        brackets += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
    raise _TooNewError(_CUT_SHORT)
