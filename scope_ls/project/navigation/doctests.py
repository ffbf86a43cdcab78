"""The code of `>>>` examples, on the lines where it stands."""

import re
from typing import NamedTuple

from scope_ls.syntax.source import Source, Span

PROMPT = ">>>"

_FIRST_LINE = re.compile(r"""\s*(?:[rRuU]?(?:"{1,3}|'{1,3})\s*)?>>> """)
_NEXT_LINE = re.compile(r"\s*\.\.\.(?: |$)")
_CLOSING_QUOTES = re.compile(r"""(?:"{3}|'{3}|["'])$""")


class Examples(NamedTuple):
    code: str
    shifts: dict[int, int]
    """By line, the columns that come before the code."""
    output: dict[int, str]
    """By line, what the examples expect."""


def examples_in(source: Source, span: Span) -> Examples:
    """Those of a string, or of all of a text."""
    code, shifts, output = [""] * (span.line - 1), {}, {}
    for line in range(span.line, span.end_line + 1):
        text = source.line(line)
        if line == span.end_line:
            text = _CLOSING_QUOTES.sub("", text[: span.end_column])
        start = span.column if line == span.line else 0
        prompt = _FIRST_LINE.match(text, start) or (line - 1 in shifts and _NEXT_LINE.match(text))
        code.append(text[prompt.end() :] if prompt else "")
        if prompt:
            shifts[line] = prompt.end()
        elif text.strip() and (line - 1 in shifts or line - 1 in output):
            output[line] = text
    return Examples("\n".join(code), shifts, output)
