"""Workflow commands, which GitHub Actions shows as annotations."""

from scope_ls.cli.formats import Reports, message_with_cell, within_file
from scope_ls.cli.terminal import Palette, printable
from scope_ls.project.running.outcome import Report

_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def render(reports: Reports, palette: Palette) -> str:
    return "".join(_annotation(path, report) + "\n" for path, report in reports)


def _annotation(path: str, report: Report) -> str:
    properties: dict[str, object] = {"file": path}
    # A cell's lines are not the file's, and GitHub refuses columns on a span of several lines.
    if "cell" not in report:
        properties |= {"line": report["line"], "endLine": report["end_line"]}
        if report["line"] == report["end_line"]:
            properties |= {"col": report["column"], "endColumn": report["end_column"]}
    properties["title"] = f"scope-ls ({report['rule']})"
    head = ",".join(f"{key}={str(value).translate(_PROPERTY)}" for key, value in properties.items())
    notes = [f"{within_file(label)}: {label['message']}" for label in report["related"]]
    message = "\n".join([message_with_cell(report), *notes]).translate(_DATA)
    return printable(f"::{_COMMANDS[report['severity']]} {head}::{message}")
