"""Findings as plain data, placed in what the user wrote."""

from scope_ls.project.loader import Opened
from scope_ls.project.problems import Unparsable
from scope_ls.project.running.baseline import Entry
from scope_ls.project.running.outcome import FixReport, Label, Place, Report
from scope_ls.rules.findings import ERROR, SYNTAX_ERROR, Finding, Fix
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
            "related": [self._label(span, message, cell) for span, message in finding.related],
            "fixes": [self._fix(fix, cell) for fix in fixes],
            "entry": list(entry),
        }

    def _fix(self, fix: Fix, cell: int | None) -> FixReport:
        return {
            "title": self._reword(fix.title, cell),
            "grade": fix.grade,
            "edits": [{**_place(*self._locate(span)), "text": text} for span, text in fix.edits],
        }

    def _label(self, span: Span, message: str, reader_cell: int | None) -> Label:
        cell, span = self._locate(span)
        if self._notebook and cell not in self._sources:
            self._sources[cell] = Source(self._notebook.cell_text(cell))
        line = self._sources[cell].line(span.line)
        # Generated code can have a megabyte on one line.
        start = span.column - _EXCERPT_WIDTH // 4 if span.column > _EXCERPT_WIDTH * 3 // 4 else 0
        return {
            **_place(cell, span),
            "message": self._reword(message, reader_cell),
            "excerpt": line[start : start + _EXCERPT_WIDTH],
            "excerpt_column": start + 1,
        }

    def _locate(self, span: Span) -> tuple[int | None, Span]:
        return self._notebook.place(span) if self._notebook else (None, span)

    def _reword(self, message: str, cell: int | None) -> str:
        return self._notebook.reword(message, cell) if self._notebook else message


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
