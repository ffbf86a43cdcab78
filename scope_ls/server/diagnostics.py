"""Findings as diagnostics, and their fixes as code actions."""

from lsprotocol import types

from scope_ls.project.loader import Opened
from scope_ls.project.visible import offered_fixes
from scope_ls.rules.findings import ERROR, INFO, WARNING, Finding, Fix
from scope_ls.server.files import Buffer, OpenFile
from scope_ls.server.transport import Json
from scope_ls.syntax.source import Span

QUICK_FIX = types.CodeActionKind.QuickFix.value

_SEVERITIES = {
    ERROR: types.DiagnosticSeverity.Error.value,
    WARNING: types.DiagnosticSeverity.Warning.value,
    INFO: types.DiagnosticSeverity.Information.value,
}


def diagnostics_by_buffer(file: OpenFile, findings: list[Finding]) -> dict[Buffer, list[Json]]:
    by_buffer: dict[Buffer, list[Json]] = {buffer: [] for buffer in file.buffers}
    # A finding keeps the very same span object until its own function or its lines change.
    known, file.diagnostics = {} if file.notebook else file.diagnostics, {}
    for finding in findings:
        key = id(finding.span), finding.rule, finding.message
        span, buffer, diagnostic = known.get(key) or (finding.span, *_diagnostic(file, finding))
        file.diagnostics[key] = span, buffer, diagnostic
        by_buffer[buffer].append(diagnostic)
    return by_buffer


def _diagnostic(file: OpenFile, finding: Finding) -> tuple[Buffer, Json]:
    buffer, range_ = file.locate(finding.span)
    diagnostic: Json = {
        "range": range_,
        "severity": _SEVERITIES[finding.severity],
        "code": finding.rule,
        "source": "scope-ls",
        "message": buffer.reword(finding.message),
    }
    if finding.related:
        diagnostic["relatedInformation"] = [
            {
                "location": buffer.location_in(other, span) if other else file.location(span),
                "message": buffer.reword(message),
            }
            for span, message, other in finding.related
        ]
    return buffer, diagnostic


def quick_fixes(file: OpenFile, findings: list[Finding], selection: Span) -> list[Json]:
    """For the findings that the selection touches, or else for those on its lines.

    The diagnostics that the client sends along are no guide: it may have hidden some of ours.
    """
    on_lines = [
        finding
        for finding in findings
        if finding.span.line <= selection.end_line and selection.line <= finding.span.end_line
    ]
    touched = [
        finding
        for finding in on_lines
        if finding.span[:2] <= selection[2:] and selection[:2] <= finding.span[2:]
    ]
    actions: dict[tuple[str, object], Json] = {}
    chosen = touched or on_lines
    offered = offered_fixes(Opened(file.document.analysis, file.notebook), chosen, file.document)
    for finding, fixes in zip(chosen, offered, strict=True):
        buffer, diagnostic = _diagnostic(file, finding)
        for fix in fixes:
            title, edit = buffer.reword(fix.title), _workspace_edit(buffer, fix)
            action: Json = {"title": title, "kind": QUICK_FIX, "diagnostics": [], "edit": edit}
            action = actions.setdefault((title, fix.edits), action)
            action["diagnostics"].append(diagnostic)
            action["isPreferred"] = fix.is_preferred or action.get("isPreferred", False)
    return list(actions.values())


def _workspace_edit(buffer: Buffer, fix: Fix) -> Json | None:
    if not fix.file:
        return buffer.file.workspace_edit(fix.edits)
    changes: dict[str, list[Json]] = {}
    for span, text in fix.edits:
        location = buffer.location_in(fix.file, span)
        edit = {"range": location["range"], "newText": text.replace("\n", fix.file.newline)}
        changes.setdefault(location["uri"], []).append(edit)
    return {"changes": changes}
