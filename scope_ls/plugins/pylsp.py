"""The python-lsp-server plugin: diagnostics and quick fixes."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from pylsp import hookimpl

import scope_ls
from scope_ls.syntax.code_units import to_units
from scope_ls.syntax.source import Source

if TYPE_CHECKING:
    from scope_ls.api import Edit, Finding, Related

Json = dict[str, Any]

_NAME = "scope-ls"
_SEVERITIES = {"error": 1, "warning": 2, "info": 3}


@hookimpl
def pylsp_settings() -> Json:
    return {"plugins": {"scope_ls": {"enabled": True}}}


@hookimpl
def pylsp_lint(config: Any, document: Any) -> list[Json]:
    source = Source(document.source)
    try:
        findings = _findings(config, document)
    except Exception as error:  # One that escaped would lose every other plugin's diagnostics.
        start = {"line": 0, "character": 0}
        range_ = {"start": start, "end": start}
        return [{"source": _NAME, "range": range_, "severity": 2, "message": f"{_NAME}: {error}"}]
    return [
        {
            "source": _NAME,
            "code": finding.rule,
            "range": _range(source, finding),
            "severity": _SEVERITIES[finding.severity],
            "message": finding.message,
            "relatedInformation": [
                _related(source, document.uri, related) for related in finding.related
            ],
        }
        for finding in findings
    ]


@hookimpl
def pylsp_code_actions(config: Any, document: Any, range: Json) -> list[Json]:
    source = Source(document.source)
    try:
        findings = _findings(config, document)
    except Exception:  # The diagnostics say why.
        return []
    first, last = range["start"]["line"] + 1, range["end"]["line"] + 1
    return [
        {
            "title": fix.title,
            "kind": "quickfix",
            "edit": {"changes": {document.uri: [_edit(source, edit) for edit in fix.edits]}},
        }
        for finding in findings
        if finding.line <= last and first <= finding.end_line
        for fix in finding.fixes
        if not fix.edits[0].path  # Another file may have unsaved text, which we have not seen.
    ]


def _findings(config: Any, document: Any) -> list[Finding]:
    scheme, colon, _ = document.uri.partition(":")
    if not colon or scheme.endswith("cell"):
        return []  # pylsp joins a notebook's cells under a made-up name, and their bounds are lost.
    settings = dict(config.plugin_settings("scope_ls", document_path=document.path))
    settings.pop("enabled", None)
    path = document.path if scheme == "file" else None
    return scope_ls.analyze(document.source, path=path, settings=settings).findings


def _position(source: Source, line: int, column: int) -> Json:
    return {"line": line - 1, "character": to_units(source.line(line), column - 1, "utf-16")}


def _range(source: Source, place: Finding | Edit) -> Json:
    return {
        "start": _position(source, place.line, place.column),
        "end": _position(source, place.end_line, place.end_column),
    }


def _related(source: Source, uri: str, related: Related) -> Json:
    if related.path:
        uri, start = Path(related.path).as_uri(), {"line": related.line - 1, "character": 0}
    else:
        start = _position(source, related.line, related.column)
    location = {"uri": uri, "range": {"start": start, "end": start}}
    return {"location": location, "message": related.message}


def _edit(source: Source, edit: Edit) -> Json:
    return {"range": _range(source, edit), "newText": edit.text.replace("\n", source.newline)}
