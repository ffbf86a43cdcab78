"""The one door to the running Python's parser."""

import ast
import sys
import warnings
from contextlib import suppress

from scope_ls.syntax.nodes import Fault
from scope_ls.syntax.source import Span

TOO_DEEP = "too deeply nested for Python to compile"
NOT_FIRST = "0\n"
"""From 3.14 the parser judges a `__future__` import that comes first. That is a rule's job."""

# Up to 3.11, the recursion limit is also all that guards the C stack.
_LIMIT_GUARDS_C = sys.version_info < (3, 12)
_PARSER_LIMIT = 1_100
_WALK_LIMIT = 30_000 if _LIMIT_GUARDS_C else 400_000
_LONG_LINE = 20_000


def allow_deep_recursion() -> None:
    """Our walks recurse as deeply as the code nests, and CPython compiles a sum of 900 terms."""
    if sys.getrecursionlimit() < _WALK_LIMIT:
        sys.setrecursionlimit(_WALK_LIMIT)


def parse_fragment(text: str) -> ast.Module | Fault:
    """The tree of a text, or what the parser has against it. A fault of nesting has line 0."""
    allow_deep_recursion()
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text) if len(text) < _PARSER_LIMIT else _parse_long(text)
    except SyntaxError as error:
        line, column = error.lineno or 1, max((error.offset or 1) - 1, 0)
        end = max((error.end_lineno or line, (error.end_offset or 0) - 1), (line, column))
        return Fault(error.msg, Span(line, column, *end))
    except (RecursionError, MemoryError):
        return Fault(TOO_DEEP, Span(0, 0, 0, 0))
    except UnicodeEncodeError:
        # Half of a surrogate pair. The stand-in takes as many bytes.
        return parse_fragment("".join("\ufffd" if "\ud800" <= c <= "\udfff" else c for c in text))
    except ValueError as error:
        return Fault(str(error), Span(1, 0, 1, 0))


def without_mark(text: str) -> str:
    """Blank out a byte order mark. Form feeds keep the byte columns, and do not indent."""
    return "\f\f\f" + text[1:] if text[:1] == "\ufeff" else text


def _parse_long(text: str) -> ast.Module:
    """Refuse what nests more deeply than CPython compiles."""
    if _LIMIT_GUARDS_C:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(_PARSER_LIMIT)
        try:
            return ast.parse(text)
        finally:
            sys.setrecursionlimit(limit)
    tree = ast.parse(text)
    # From 3.14 the parser goes deeper than the compiler, so the compiler has the last word.
    starts = range(0, len(text) - _LONG_LINE, _LONG_LINE)
    if any(text.find("\n", start, start + _LONG_LINE) < 0 for start in starts):
        with suppress(SyntaxError):
            compile(text, "<unknown>", "exec", dont_inherit=True)
    return tree
