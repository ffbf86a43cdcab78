"""Findings as plain data, placed in what the user wrote."""

from scope_ls.project.loader import Opened
from scope_ls.project.problems import Unparsable
from scope_ls.project.running.baseline import Entry
from scope_ls.project.running.outcome import EditReport, FixReport, Label, Place, Report
from scope_ls.rules.findings import ERROR, SYNTAX_ERROR, Finding, Fix, Related
from scope_ls.semantics.modules.project import OtherFile
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Source, Span

_EXCERPT_WIDTH = 160


class Reporter:
    """For the findings of one file."""

    def __init__(self, opened: Opened) -> None:
        self._notebook = opened.notebook
        self._sources: dict[int | None, Source] = {}
        if self._notebook is None:
            self._sources[None] = opened.analysis.module.source

    def report(self, finding: Finding, entry: Entry, fixes: list[Fix]) -> Report:
        cell = self._locate(finding.span)[0]
        return {
            **self._label(finding.span, finding.message, cell),
            "rule": finding.rule,
            "severity": finding.severity,
            "raises": finding.raises,
            "related": [self._related(each, cell) for each in finding.related],
            "fixes": [self._fix(fix, cell) for fix in fixes],
            "entry": list(entry),
            "first_import": finding.entry,
        }

    def _related(self, related: Related, cell: int | None) -> Label:
        span, message, file = related
        if not file:
            return self._label(span, message, cell)
        return {
            **_with_excerpt(_place(None, span), message, file.line(span.line)),
            "path": file.path,
        }

    def _edit(self, edit: Edit, file: OtherFile | None) -> EditReport:
        if file:
            return {**_place(None, edit.span), "text": edit.text, "path": file.path}
        return {**_place(*self._locate(edit.span)), "text": edit.text}

    def _fix(self, fix: Fix, cell: int | None) -> FixReport:
        return {
            "title": self._reword(fix.title, cell),
            "grade": fix.grade,
            "edits": [self._edit(edit, fix.file) for edit in fix.edits],
        }

    def _label(self, span: Span, message: str, reader_cell: int | None) -> Label:
        cell, span = self._locate(span)
        if self._notebook and cell not in self._sources:
            self._sources[cell] = Source(self._notebook.cell_text(cell))
        line = self._sources[cell].line(span.line)
        return _with_excerpt(_place(cell, span), self._reword(message, reader_cell), line)

    def _locate(self, span: Span) -> tuple[int | None, Span]:
        return self._notebook.place(span) if self._notebook else (None, span)

    def _reword(self, message: str, cell: int | None) -> str:
        return self._notebook.reword(message, cell) if self._notebook else message


def _with_excerpt(place: Place, message: str, line: str) -> Label:
    # Generated code can have a megabyte on one line.
    column = place["column"] - 1
    start = column - _EXCERPT_WIDTH // 4 if column > _EXCERPT_WIDTH * 3 // 4 else 0
    excerpt = line[start : start + _EXCERPT_WIDTH]
    return {**place, "message": message, "excerpt": excerpt, "excerpt_column": start + 1}


def unparsable_report(error: Unparsable, severity: str = ERROR) -> Report:
    return {
        **_place(None, error.span),
        "message": str(error),
        "excerpt": "",
        "excerpt_column": 1,
        "rule": SYNTAX_ERROR,
        "severity": severity,
        "raises": "SyntaxError",
        "related": [],
        "fixes": [],
        "entry": list(Entry("", SYNTAX_ERROR, "", "")),
        "first_import": "",
    }


def _place(cell: int | None, span: Span) -> Place:
    place: Place = {
        "line": span.line,
        "column": span.column + 1,
        "end_line": span.end_line,
        "end_column": span.end_column + 1,
    }
    if cell is not None:
        place["cell"] = cell
    return place
