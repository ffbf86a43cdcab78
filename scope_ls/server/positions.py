"""Our spans as the client counts them. The indexing process uses this, so it imports no pygls."""

from collections.abc import Callable

from scope_ls.syntax.code_units import to_units
from scope_ls.syntax.source import Span


def range_of(span: Span, line_at: Callable[[int], str], encoding: str) -> dict[str, dict[str, int]]:
    """For a file that is not open. `line_at` gives the text of a line by its number."""
    start, end = (
        {"line": line - 1, "character": to_units(line_at(line), column, encoding)}
        for line, column in (span[:2], span[2:])
    )
    return {"start": start, "end": end}
