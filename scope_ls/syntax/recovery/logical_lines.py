"""Where a statement's line ends, even if a bracket or a string in it is never closed."""

import re
from keyword import iskeyword
from typing import NamedTuple

from scope_ls.syntax.layout import (
    CLAUSES,
    DEFINITIONS,
    first_word,
    indent_at,
    is_code,
    is_prose,
    may_open_string,
    next_code,
    starts_definition,
    word_at,
)
from scope_ls.syntax.scanning import OPENERS, Scanner, Token

HEADERS = CLAUSES | DEFINITIONS | {"if", "for", "while", "try", "with"}

_WITH_BLOCK = HEADERS | {"match", "case"}
_NEVER_IN_BRACKETS = (HEADERS - {"if", "else", "for"}) | frozenset(
    {
        "assert",
        "break",
        "continue",
        "del",
        "global",
        "import",
        "nonlocal",
        "pass",
        "raise",
        "return",
    }
)
_JOINS_ON = {*OPENERS, "and", "or", "in", "is", "not", "+", "-", "*", "/", "|", "&", "%", ".", "="}
# Without a bound, each of many unclosed lines would look through all the others.
_MOST_UNINDENTED_OPENINGS = 24
_BEFORE_OPENING_QUOTES = re.compile(r"(?:[=(,]|\breturn)\s*[rbufRBUF]{0,2}$")
_ENDS_HEADER = re.compile(r"[:(]\s*(?:#.*)?$")
_WORD = re.compile(r"\w++(?!['\"])")


class LogicalLine(NamedTuple):
    first: int
    last: int
    tokens: list[Token]
    reach: int
    """The last line that had a say in where it ends. Triple quotes anywhere below may too."""
    in_string: bool = False
    """It ends in a triple-quoted string that is never closed."""

    @property
    def keyword(self) -> str:
        """Its first token, `async` aside."""
        texts = [token.text for token in self.tokens[:2]] or [""]
        return texts[-1] if texts[0] == "async" and texts[-1] in HEADERS else texts[0]

    @property
    def ends_in_colon(self) -> bool:
        return bool(self.tokens) and self.tokens[-1].text == ":"


def read_line(lines: list[str], first: int, stop: int) -> LogicalLine:
    """The logical line that starts here, and ends at `stop` at the latest."""
    scanner, width, openings = Scanner(), indent_at(lines, first).width, 0
    # If it is never closed, it ends with the lines that hang from it, going by their indentation.
    last, hangs = first, True
    for number in range(first, stop + 1):
        text, depth = lines[number - 1], len(scanner.stack)
        if number > first and scanner.is_in_code:
            if _cannot_continue(scanner, text):
                break
            if is_code(text):
                hangs &= indent_at(lines, number).width + (first_word(text) in OPENERS) > width
        if hangs and (is_code(text) or not scanner.is_in_code):
            last = number
        scanner.read(text, number)
        if scanner.closed_string and _is_runaway(lines, number, *scanner.closed_string):
            line = _cut(scanner, first, scanner.closed_string[0], next_code(lines, number + 1))
            return line._replace(in_string=True)
        if scanner.has_dropped_string and not hangs:
            break
        if not scanner.is_open:
            return LogicalLine(first, number, scanner.tokens, number)
        if len(scanner.stack) > depth and indent_at(lines, number).width <= width:
            openings += 1
        elif len(scanner.stack) < depth:
            openings = min(openings, len(scanner.stack))
        if openings > _MOST_UNINDENTED_OPENINGS:
            break
    if scanner.string_line:
        # Only new triple quotes can end a plain string that runs to the end of the text.
        reach = number if scanner.is_in_formatted_string else scanner.string_line
        return _cut(scanner, first, scanner.string_line, reach)._replace(in_string=True)
    line = _cut(scanner, first, first, number)
    if line.keyword in HEADERS or (line.ends_in_colon and line.keyword in ("match", "case")):
        return line
    return _cut(scanner, first, last, number)


def with_continuations(lines: list[str], header: LogicalLine) -> LogicalLine:
    """Add to a broken header the lines that look more like the rest of it than like its block."""
    if header.ends_in_colon:
        return header
    scanner, width = Scanner(), indent_at(lines, header.first).width
    for number in range(header.first, header.last + 1):
        scanner.read(lines[number - 1], number)
    last, is_unbroken = header.last, True
    while (number := next_code(lines, number + 1)) <= len(lines):
        word, depth = word_at(lines, number), len(scanner.stack)
        is_deeper = indent_at(lines, number).width > width
        if word in _NEVER_IN_BRACKETS or not (is_deeper or word in OPENERS):
            break
        scanner.read(lines[number - 1], number)
        ending = scanner.tokens[-1].text
        closes = len(scanner.stack) < depth or (ending == ":" and word not in _WITH_BLOCK)
        is_unbroken &= closes or ending == "," or word in _JOINS_ON
        # A bracket under the keyword ends a header, whatever came between.
        if is_unbroken or not is_deeper:
            last = number
        if ending == ":" or not is_deeper:
            break
    return _cut(scanner, header.first, last, max(header.reach, number))


def swallowed_end(lines: list[str], line: LogicalLine) -> int:
    """Where a string that is never closed ends: before a definition, or the code after a block."""
    width, last = indent_at(lines, line.first).width, line.last
    while (number := next_code(lines, last + 1)) <= len(lines):
        text = lines[number - 1]
        leaves = number > last + 1 and indent_at(lines, number).width < width
        if starts_definition(text) or (leaves and not is_prose(text)):
            break
        last = number
    return last


def _cut(scanner: Scanner, first: int, last: int, reach: int) -> LogicalLine:
    return LogicalLine(first, last, [t for t in scanner.tokens if t.line <= last], reach)


def _cannot_continue(scanner: Scanner, text: str) -> bool:
    if scanner.stack:
        return first_word(text) in _NEVER_IN_BRACKETS
    follows_async = bool(scanner.tokens) and scanner.tokens[-1].text == "async"
    return first_word(text) in DEFINITIONS and not follows_async


def _is_runaway(lines: list[str], number: int, opened: int, end: int) -> bool:
    """Whether a string ran over a definition, to quotes that were meant to open another.

    This never holds in valid code.
    """
    text = lines[number - 1]
    before, after = text[: end - len('"""')], text[end:]
    word = _WORD.match(after)
    if not word or iskeyword(word[0]):
        stands_first = not before.strip(" \t\frRuU") and _ENDS_HEADER.search(lines[number - 2])
        if not (stands_first or _BEFORE_OPENING_QUOTES.search(before)):
            return False
        if not (is_prose(after) if after.strip(" \t\\") else may_open_string(lines, number)):
            return False
    return any(map(starts_definition, lines[opened : number - 1]))
