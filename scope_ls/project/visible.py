"""From an analysis to what the user sees. Every front end goes through here, so they agree."""

from bisect import bisect_right
from collections.abc import Sequence

from scope_ls.engine.analysis import Analysis
from scope_ls.engine.suppressions import apply_suppressions
from scope_ls.project.baseline import Entry, unrecorded
from scope_ls.rules.findings import Finding
from scope_ls.semantics.scope import Scope

_LONGEST_CODE = 120


def visible_findings(analysis: Analysis, recorded: Sequence[Entry] = ()) -> list[Finding]:
    """The findings that neither a comment nor the baseline silences.

    Make the analysis with `Configuration.options_for(path)`, which applies `select`, `ignore`,
    `per-file-ignores` and `severity`, and pass `Configuration.baseline_for(path)`.
    """
    return beyond_baseline(analysis, unsilenced_findings(analysis), recorded)


def unsilenced_findings(analysis: Analysis) -> list[Finding]:
    return apply_suppressions(analysis.findings(), analysis.module)


def beyond_baseline(
    analysis: Analysis, findings: list[Finding], recorded: Sequence[Entry]
) -> list[Finding]:
    if not (findings and recorded):
        return findings
    names = {name for _, _, name in _functions(analysis)}
    entries = baseline_entries(analysis, findings)
    return [findings[index] for index in unrecorded(entries, recorded, names)]


def baseline_entries(analysis: Analysis, findings: Sequence[Finding]) -> list[Entry]:
    """How a baseline records each of these findings."""
    functions = _functions(analysis) if findings else []
    entries = []
    for finding in findings:
        line, column, end_line, end_column = finding.span
        text = analysis.module.source.line(line)
        index = bisect_right(functions, line, key=lambda function: function[0]) - 1
        function = functions[index][2] if index >= 0 and line <= functions[index][1] else ""
        subject = text[column : end_column if end_line == line else None]
        entries.append(Entry(function, finding.rule, _squeeze(subject), _squeeze(text)))
    return entries


def _functions(analysis: Analysis) -> list[tuple[int, int, str]]:
    """The first line, last line and dotted name of each outermost function, in order."""
    return sorted(
        (unit.line(unit.node), unit.node.end_lineno + unit.offset, _dotted_name(unit.scope))
        for unit in analysis.module.units
        if unit is not analysis.module.skeleton
    )


def _dotted_name(scope: Scope) -> str:
    names = []
    while scope.parent is not None:
        names.append(scope.name)
        scope = scope.parent
    return ".".join(reversed(names))


def _squeeze(text: str) -> str:
    return " ".join(text.lstrip().split(maxsplit=_LONGEST_CODE))[:_LONGEST_CODE]
