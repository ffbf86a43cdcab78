"""From an analysis to what the user sees. Every front end goes through here, so they agree."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from scope_ls.engine.analysis import Analysis
from scope_ls.engine.suppressions import apply_suppressions
from scope_ls.project.loader import Opened
from scope_ls.project.running.baseline import Entry, unrecorded
from scope_ls.rules.findings import SILENCING, Finding, Fix
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit

if TYPE_CHECKING:
    from scope_ls.engine.document import Document

_LONGEST_CODE = 120


def visible_findings(analysis: Analysis, recorded: Sequence[Entry] = ()) -> list[Finding]:
    """The findings that neither a comment nor the baseline silences.

    Make the analysis with `Configuration.options_for(path)`, which applies `select`, `ignore`,
    `per-file-ignores` and `severity`, and pass `Configuration.baseline_for(path)`.
    """
    return beyond_baseline(analysis, unsilenced_findings(analysis), recorded)


def unsilenced_findings(analysis: Analysis) -> list[Finding]:
    return apply_suppressions(analysis.findings(), analysis.module)


def offered_fixes(
    opened: Opened, findings: Sequence[Finding], document: Document | None = None
) -> list[list[Fix]]:
    """Each finding's fixes that the file allows and that pass their trial, best first.

    The trial edits `document` and puts its text back. Without one, it uses up the analysis.
    """
    proposed = [
        [fix for fix in finding.propose_fixes() if _is_allowed(opened, fix)] for finding in findings
    ]
    if all(fix.grade == SILENCING for fixes in proposed for fix in fixes):
        return proposed
    from scope_ls.engine.document import Document
    from scope_ls.engine.fixes import tried_fixes

    document = document or Document.taking_over(opened.analysis)
    return tried_fixes(document, list(zip(findings, proposed, strict=True)))


def _is_allowed(opened: Opened, fix: Fix) -> bool:
    return bool(fix.file) or not opened.notebook or opened.notebook.allows(fix.edits)


def beyond_baseline(
    analysis: Analysis, findings: list[Finding], recorded: Sequence[Entry]
) -> list[Finding]:
    if not (findings and recorded):
        return findings
    units = analysis.module.functions.values()
    names = (_dotted_name(unit.scope) for unit in units)
    entries = baseline_entries(analysis, findings)
    return [findings[index] for index in unrecorded(entries, recorded, names)]


def baseline_entries(analysis: Analysis, findings: Sequence[Finding]) -> list[Entry]:
    """How a baseline records each of these findings."""
    units = sorted(analysis.module.functions.values(), key=attrgetter("header.lineno"))
    entries = []
    for finding in findings:
        line, column, end_line, end_column = finding.span
        text = analysis.module.source.line(line)
        subject = text[column : end_column if end_line == line else None]
        function = _function_at(units, line)
        entries.append(Entry(function, finding.rule, _squeeze(subject), _squeeze(text)))
    return entries


def _function_at(units: list[Unit], line: int) -> str:
    index = bisect_right(units, line, key=lambda unit: unit.line(unit.node)) - 1
    if index < 0 or line > units[index].node.end_lineno + units[index].offset:
        return ""
    return _dotted_name(units[index].scope)


def _dotted_name(scope: Scope) -> str:
    names = []
    while scope.parent is not None:
        names.append(scope.name)
        scope = scope.parent
    return ".".join(reversed(names))


def _squeeze(text: str) -> str:
    return " ".join(text.lstrip().split(maxsplit=_LONGEST_CODE))[:_LONGEST_CODE]
