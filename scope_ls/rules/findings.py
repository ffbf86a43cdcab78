"""What a rule reports."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from scope_ls.syntax.source import Span

ERROR, WARNING, INFO = SEVERITIES = ("error", "warning", "info")
SYNTAX_ERROR = "syntax-error"


class Related(NamedTuple):
    span: Span
    message: str


class Edit(NamedTuple):
    span: Span
    text: str
    """Its lines end in a bare newline, whatever the file's do."""


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...]
    automatic: bool = False
    """The code fails today and this is its one clear repair, so `--fix` may apply it."""


class Finding(NamedTuple):
    span: Span
    rule: str
    severity: str
    raises: str | None
    message: str
    related: tuple[Related, ...] = ()
    mend: Callable[[], Iterable[Fix]] = tuple
    """Works out the fixes, best first. Most findings are never asked."""
