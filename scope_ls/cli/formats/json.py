"""One JSON array, a finding to a line."""

import json
from collections.abc import Iterable, Mapping

from scope_ls.cli.formats import Reports
from scope_ls.cli.terminal import Palette
from scope_ls.project.running.outcome import Report
from scope_ls.rules.findings import SAFE

_PLACE = ("cell", "line", "column", "end_line", "end_column")


def render(reports: Reports, palette: Palette) -> str:
    return array(_finding(path, report) for path, report in reports)


def array(items: Iterable[object]) -> str:
    return "[" + ",\n ".join(map(json.dumps, items)) + "]\n"


def _finding(path: str, report: Report) -> dict[str, object]:
    return {
        "path": path,
        **_pick(report, *_PLACE, "rule", "severity", "raises", "message"),
        **({"entry": report["first_import"]} if report["first_import"] else {}),
        "related": [
            {"path": path, **_pick(label, "path", "cell", "line", "column", "message")}
            for label in report["related"]
        ],
        "fixes": [
            {"title": fix["title"], "automatic": fix["grade"] == SAFE, "edits": fix["edits"]}
            for fix in report["fixes"]
        ],
    }


def _pick(record: Mapping[str, object], *keys: str) -> dict[str, object]:
    return {key: record[key] for key in keys if key in record}
