"""The Python API. Lines and columns count from 1, columns in code points; an end is exclusive."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from scope_ls.engine.document import Document
from scope_ls.ide.symbol_table import SymbolTable, symbol_table
from scope_ls.project.files.contents import decode
from scope_ls.project.index.sharing import shared_configuration
from scope_ls.project.interpreters import is_unreadable
from scope_ls.project.loader import Opened, open_in_project
from scope_ls.project.problems import Problem
from scope_ls.project.visible import offered_fixes, visible_findings
from scope_ls.rules import findings as engine
from scope_ls.semantics.modules.project import OtherFile
from scope_ls.syntax.edits import Edit as TextEdit
from scope_ls.syntax.source import Span


class _Related(NamedTuple):
    line: int
    column: int
    message: str
    cell: int | None


class Related(_Related):
    path: str | None = None
    """Absolute. None for a place in the analysed text. It is no item of the tuple."""


class _Edit(NamedTuple):
    line: int
    column: int
    end_line: int
    end_column: int
    text: str
    cell: int | None


class Edit(_Edit):
    path: str | None = None
    """Absolute. None for an edit of the analysed text. It is no item of the tuple."""


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...]


class _Finding(NamedTuple):
    line: int
    column: int
    end_line: int
    end_column: int
    rule: str
    severity: str
    raises: str | None
    message: str
    related: tuple[Related, ...]
    fixes: tuple[Fix, ...]
    cell: int | None


class Finding(_Finding):
    """The fields of `scope-ls check --format json`. `cell` is None outside notebooks."""

    entry: str | None = None
    """For `circular-import`, the module whose import fails here. It is no item of the tuple."""


class Scope(NamedTuple):
    name: str
    type: str
    line: int
    parent: int | None
    """An index into `Result.scopes`."""
    symbols: dict[str, str]
    """The kind of each name."""
    cell: int | None


class Occurrence(NamedTuple):
    name: str
    """As the source spells it."""
    line: int
    column: int
    end_column: int
    scope: int
    """An index into `Result.scopes`."""
    kind: str
    """`local`, `cell`, `free`, `global` or `builtin`."""
    mangled: str | None
    cell: int | None


class Result:
    """What `analyze` found. The scopes and occurrences are worked out when first asked for."""

    def __init__(self, opened: Opened, findings: list[engine.Finding]) -> None:
        # Only the trial of fixes needs a document, and most files have no finding.
        document = Document.taking_over(opened.analysis) if findings else None
        offered = offered_fixes(opened, findings, document)
        self._module = (document.analysis if document else opened.analysis).module
        self._notebook = opened.notebook
        self.findings: list[Finding] = list(map(self._finding, findings, offered))
        """In the order of the text, without those that are silenced."""

    @cached_property
    def scopes(self) -> list[Scope]:
        """The module first, and each scope before those within it."""
        scopes = []
        for entry in self._table.scopes:
            (line, *_), cell = self._place(Span(entry.line, 0, entry.line, 0))
            symbols = {symbol.name: symbol.kind for symbol in entry.symbols}
            scopes.append(Scope(entry.name, entry.type, line, entry.parent, symbols, cell))
        return scopes

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        """Every occurrence of a name, in the order of the text."""
        found = []
        for entry in self._table.occurrences:
            (line, column, _, end), cell = self._place(entry.span)
            about = entry.scope, entry.kind, entry.mangled, cell
            found.append(Occurrence(entry.spelling, line, column, end, *about))
        return found

    @cached_property
    def _table(self) -> SymbolTable:
        with _deep_recursion():
            return symbol_table(self._module)

    def _finding(self, finding: engine.Finding, offered: list[engine.Fix]) -> Finding:
        place, cell = self._place(finding.span)
        related = []
        for span, message, file in finding.related:
            (line, column, *_), other = self._place(span, file)
            related.append(Related(line, column, self._reword(message, cell), other))
            related[-1].path = file.path if file else None
        fixes = tuple(
            Fix(
                self._reword(fix.title, cell),
                tuple(self._edit(each, fix.file) for each in fix.edits),
            )
            for fix in offered
        )
        about = finding.rule, finding.severity, finding.raises, self._reword(finding.message, cell)
        result = Finding(*place, *about, tuple(related), fixes, cell)
        result.entry = finding.entry or None
        return result

    def _edit(self, edit: TextEdit, file: OtherFile | None) -> Edit:
        place, cell = self._place(edit.span, file)
        result = Edit(*place, edit.text, cell)
        result.path = file.path if file else None
        return result

    def _place(
        self, span: Span, file: OtherFile | None = None
    ) -> tuple[tuple[int, int, int, int], int | None]:
        cell, span = self._notebook.place(span) if self._notebook and not file else (None, span)
        return (span.line, span.column + 1, span.end_line, span.end_column + 1), cell

    def _reword(self, message: str, cell: int | None) -> str:
        return self._notebook.reword(message, cell) if self._notebook else message


def analyze(
    source: str | bytes,
    *,
    path: str | os.PathLike[str] | None = None,
    target_version: str | None = None,
    settings: Mapping[str, object] | None = None,
) -> Result:
    """Analyse a module's text, which is never run. A syntax error is a finding like any other.

    With a `path`, which need not exist, the text is checked as that file would be: its suffix,
    pyproject.toml, `exclude`, baseline and the rest of its project all count. `settings` has the
    keys of `[tool.scope-ls]`, and overrides it.

    Raises `Problem` for bad settings, bytes that cannot be decoded, a notebook that is not one,
    syntax that only a newer Python than this one can parse, and a fault of our own.
    """
    overrides = dict(settings or {})
    if target_version:
        overrides["target-version"] = target_version
    # No project lies above the root directory, so a text without a path has none.
    name = os.path.join(os.sep, "source.py") if path is None else os.fspath(path)
    text = source.removeprefix("\ufeff") if isinstance(source, str) else decode(source)[0]
    with _deep_recursion(), shared_configuration(overrides, name) as configuration:
        opened = open_in_project(text, name, configuration)
        if is_unreadable(opened.analysis.module):
            running = "{}.{}".format(*sys.version_info)
            raise Problem(f"not checked: its syntax needs a newer Python than {running}")
        if configuration.is_excluded(name):
            return Result(opened, [])
        findings = visible_findings(opened.analysis, configuration.baseline_for(name))
        if opened.analysis.failures:
            raise Problem(opened.analysis.failures[0])
        return Result(opened, findings)


@contextmanager
def _deep_recursion() -> Iterator[None]:
    """The limit belongs to the calling program, which gets it back."""
    limit = sys.getrecursionlimit()
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
