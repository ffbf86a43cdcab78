"""SARIF 2.1.0, for code scanning services."""

import json
import os
from urllib.parse import quote

from scope_ls import __version__
from scope_ls.cli.formats import Reports, message_with_cell
from scope_ls.cli.formats.gitlab import fingerprints
from scope_ls.cli.terminal import Palette
from scope_ls.project.running.outcome import FixReport, Place, Report
from scope_ls.rules import all_rules
from scope_ls.rules.base import Rule

_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
# In a message, brackets would make a link and braces a placeholder.
_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})

Json = dict[str, object]


def render(reports: Reports, palette: Palette) -> str:
    rules = [all_rules()[name] for name in sorted({report["rule"] for _, report in reports})]
    driver = {"name": "scope-ls", "version": __version__, "rules": list(map(_descriptor, rules))}
    results = [
        _result(path, report, fingerprint)
        for (path, report), fingerprint in zip(reports, fingerprints(reports), strict=True)
    ]
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _descriptor(rule: Rule) -> Json:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "help": {"text": rule.page, "markdown": rule.page},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(path: str, report: Report, fingerprint: str) -> Json:
    artifact = _artifact(path)
    result: Json = {
        "ruleId": report["rule"],
        "level": _LEVELS[report["severity"]],
        "message": _message(message_with_cell(report)),
        "locations": [_location(artifact, report)],
        "relatedLocations": [
            {"id": index, "message": _message(label["message"]), **_location(artifact, label)}
            for index, label in enumerate(report["related"])
        ],
        "partialFingerprints": {"scopeLs/v1": fingerprint},
    }
    if "cell" not in report:
        result["fixes"] = [_fix(artifact, fix) for fix in report["fixes"]]
    return result


def _artifact(path: str) -> Json:
    return {"uri": quote(os.fsencode(path))}


def _message(text: str) -> Json:
    return {"text": text.translate(_ESCAPES)}


def _location(artifact: Json, place: Place) -> Json:
    artifact = _artifact(place["path"]) if "path" in place else artifact
    if "cell" in place:
        # A region would count lines of the notebook's JSON.
        return {
            "physicalLocation": {"artifactLocation": artifact},
            "logicalLocations": [{"name": f"cell {place['cell']}"}],
            "properties": {"cell": place["cell"], **_region(place)},
        }
    return {"physicalLocation": {"artifactLocation": artifact, "region": _region(place)}}


def _region(place: Place) -> Json:
    return {
        "startLine": place["line"],
        "startColumn": place["column"],
        "endLine": place["end_line"],
        "endColumn": place["end_column"],
    }


def _fix(artifact: Json, fix: FixReport) -> Json:
    artifact = next((_artifact(edit["path"]) for edit in fix["edits"] if "path" in edit), artifact)
    replacements = [
        {"deletedRegion": _region(edit), "insertedContent": {"text": edit["text"]}}
        for edit in fix["edits"]
    ]
    return {
        "description": _message(fix["title"]),
        "artifactChanges": [{"artifactLocation": artifact, "replacements": replacements}],
    }
