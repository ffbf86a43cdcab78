"""What checking a file gives, as plain JSON: it crosses from workers and lies in the cache."""

from typing import Any, NotRequired, TypedDict


class Place(TypedDict):
    """Lines and columns count from 1. In a notebook, lines count within the cell."""

    path: NotRequired[str]
    """Absolute. Only for a place in another file than the finding's."""
    cell: NotRequired[int]
    line: int
    column: int
    end_line: int
    end_column: int


class Label(Place):
    message: str
    excerpt: str
    """The text of the first line, or of the part of it that starts at `excerpt_column`."""
    excerpt_column: int


class EditReport(Place):
    text: str


class FixReport(TypedDict):
    title: str
    grade: int
    edits: list[EditReport]


class Report(Label):
    """One finding."""

    rule: str
    severity: str
    raises: str | None
    related: list[Label]
    fixes: list[FixReport]
    entry: list[str]
    """The fields of its `Entry` in a baseline."""
    first_import: str
    """The module whose import, first in a fresh interpreter, fails here. Mostly empty."""


class FixedFile(TypedDict):
    """A file with its fixes applied."""

    before: str
    after: str
    encoding: str
    count: int
    remaining: list[Report]


class Outcome(TypedDict, total=False):
    """Of one file."""

    reports: list[Report]
    baselined: int
    problems: list[str]
    """Why the file was not checked, or not fully."""
    fixed: FixedFile
    digest: str
    """Of the bytes that were checked."""
    summary: str
    """Encoded. The cache keeps it apart, since most runs need none."""
    queries: list[list[Any]]
    """What was asked of the project, each with a digest of its answer."""
    fails_in: list[str]
    """The other files in which a cycle that runs through this one raises."""
    is_postponed: bool
    """Only the summary was worked out."""
    needs_newer: bool
    """It does not parse, and its target is newer than the running Python."""
