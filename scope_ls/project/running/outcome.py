"""What checking a file gives, as plain JSON: it crosses from workers and lies in the cache."""

from typing import NotRequired, TypedDict


class Place(TypedDict):
    """Lines and columns count from 1. In a notebook, lines count within the cell."""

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
    dependencies: list[str]
    """The paths that its star imports rest on."""
    needs_newer: bool
    """It does not parse, and its target is newer than the running Python."""
