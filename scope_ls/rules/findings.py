"""What a rule reports."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from scope_ls.semantics.modules.project import OtherFile
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Span

ERROR, WARNING, INFO = SEVERITIES = ("error", "warning", "info")
SYNTAX_ERROR, CIRCULAR_IMPORT = "syntax-error", "circular-import"

# Grades of fix, best first.
SAFE = 0  # changes no run that works today, and needs no guess at what was meant
LIKELY = 1  # very likely the one meant
POSSIBLE = 2
SILENCING = 3  # adds a comment or a setting, and leaves the code as it is


class Related(NamedTuple):
    span: Span
    message: str
    file: OtherFile | None = None


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...]
    grade: int = POSSIBLE
    rebinds: tuple[str, ...] = ()
    """The (mangled) names whose bindings it means to change, in the functions that it edits."""
    within: Span | None = None
    """The closure that holds its edits, if it rebinds the names there alone."""
    file: OtherFile | None = None
    """Where its edits are, if not in the finding's file. The project has tried such a fix."""

    @property
    def is_preferred(self) -> bool:
        return self.grade <= LIKELY


class Finding(NamedTuple):
    span: Span
    rule: str
    severity: str
    raises: str | None
    message: str
    related: tuple[Related, ...] = ()
    propose_fixes: Callable[[], Iterable[Fix]] = tuple
    """Proposes fixes, best first. They are untried: users get them through `engine/fixes.py`."""
    once_per: str = ""
    """Of a file's findings with this rule and this key, only the first of the gravest is shown."""
    entry: str = ""
    """The module whose import, first in a fresh interpreter, fails here."""


def likely_if(condition: object) -> int:
    return LIKELY if condition else POSSIBLE


def safe_if(condition: object) -> int:
    return SAFE if condition else LIKELY
