"""The forms of a report. Each module has `render(reports, palette) -> str`."""

from scope_ls.project.running.outcome import Place, Report

Reports = list[tuple[str, Report]]
"""Findings in order, each with the path to show."""


def within_file(place: Place) -> str:
    """A position in words, for formats that have no field for a notebook's cell."""
    cell = f"cell {place['cell']}, " if "cell" in place else ""
    return f"{cell}line {place['line']}"


def message_with_cell(report: Report) -> str:
    return f"{within_file(report)}: {report['message']}" if "cell" in report else report["message"]
