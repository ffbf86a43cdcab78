"""The forms of a report. Each module has `render(reports, palette) -> str`."""

from collections.abc import Callable

from scope_ls.project.running.outcome import Place, Report

Reports = list[tuple[str, Report]]
"""Findings in order, each with the path to show."""


def with_shown_paths(report: Report, shown: Callable[[str], str]) -> Report:
    """Gives other files the paths that the user is shown, in place."""
    places: list[Place] = [*report["related"]]
    for place in places + [edit for fix in report["fixes"] for edit in fix["edits"]]:
        if "path" in place:
            place["path"] = shown(place["path"])
    return report


def within_file(place: Place) -> str:
    """A position in words, for formats that have no field for a notebook's cell."""
    cell = f"cell {place['cell']}, " if "cell" in place else ""
    path = f"{place['path']}, " if "path" in place else ""
    return f"{path}{cell}line {place['line']}"


def message_with_cell(report: Report) -> str:
    return f"{within_file(report)}: {report['message']}" if "cell" in report else report["message"]
