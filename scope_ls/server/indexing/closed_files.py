"""The checker's reports as diagnostics. A closed file shows its errors and warnings."""

from contextlib import suppress
from functools import cache
from typing import Any

from scope_ls.project.files.contents import read_text
from scope_ls.project.problems import Problem
from scope_ls.project.running.outcome import Outcome, Place, Report
from scope_ls.rules.findings import ERROR, WARNING
from scope_ls.server.positions import range_of
from scope_ls.syntax.source import Source, Span

Json = dict[str, Any]

_SEVERITIES = {ERROR: 1, WARNING: 2}
_START = {"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": 0}}


def diagnostics_of(path: str, outcome: Outcome, encoding: str) -> list[Json]:
    """A related location has a path in the place of its URI."""
    reports = [each for each in outcome.get("reports", ()) if each["severity"] in _SEVERITIES]
    source_of = cache(_source) if reports else _source

    def range_at(place: Place) -> Json:
        if "cell" in place:
            return _START  # A cell has no URI until its notebook is open.
        span = Span(place["line"], place["column"] - 1, place["end_line"], place["end_column"] - 1)
        return range_of(span, source_of(place.get("path", path)).line, encoding)

    def diagnostic(report: Report) -> Json:
        cell = f"cell {report['cell']}, line {report['line']}: " if "cell" in report else ""
        related = [
            {
                "location": {"uri": each.get("path", path), "range": range_at(each)},
                "message": each["message"],
            }
            for each in report["related"]
        ]
        return {
            "range": range_at(report),
            "severity": _SEVERITIES[report["severity"]],
            "code": report["rule"],
            "source": "scope-ls",
            "message": cell + report["message"],
            **({"relatedInformation": related} if related else {}),
        }

    troubles = [
        {"range": _START, "severity": 2, "source": "scope-ls", "message": f"not checked: {problem}"}
        for problem in outcome.get("problems", ())
    ]
    return [*map(diagnostic, reports), *troubles]


def _source(path: str) -> Source:
    with suppress(Problem):
        return Source(read_text(path))
    return Source("")
