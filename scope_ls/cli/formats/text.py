"""Each finding with its lines of source."""

from scope_ls.cli.formats import Reports
from scope_ls.cli.formats.concise import headline
from scope_ls.cli.terminal import Palette, printable
from scope_ls.project.running.outcome import Label, Report
from scope_ls.rules.findings import LIKELY, SAFE, SILENCING

_HEADINGS = {SAFE: "fix (--fix applies it)", LIKELY: "help (--unsafe-fixes applies it)"}


def render(reports: Reports, palette: Palette) -> str:
    return "".join(
        f"{line}\n" for path, report in reports for line in _lines(path, report, palette)
    )


def _lines(path: str, report: Report, palette: Palette) -> list[str]:
    labels = [report, *report["related"]] if report["excerpt"] else [*report["related"]]
    width = max(len(str(label["line"])) for label in (report, *labels)) + 2

    def gutter(number: object = "", bar: str = "|") -> str:
        return palette.paint("faint", f"{number:>{width}} {bar}")

    lines, previous = [headline(path, report, palette)], ""
    shown_path = path
    for label in labels:
        if label.get("path", path) != shown_path:
            shown_path, previous = label.get("path", path), ""
            lines.append(f"{gutter(bar='>')} {palette.paint('strong', printable(shown_path))}")
        source = f"{gutter(label['line'])} {_shown(label['excerpt'])}".rstrip()
        if source != previous:
            lines.append(previous := source)
        lines.append(f"{gutter()} {_underline(label, report, palette)}")
    # Any finding can be silenced, so to say that each time is noise.
    for fix in [fix for fix in report["fixes"] if fix["grade"] != SILENCING][:1]:
        heading = _HEADINGS.get(fix["grade"], "help")
        lines.append(f"{gutter(bar='=')} {heading}: {printable(fix['title'])}")
    return [*lines, ""]


def _underline(label: Label, report: Report, palette: Palette) -> str:
    text, first = label["excerpt"], label["excerpt_column"]
    end = label["end_column"] - first if label["end_line"] == label["line"] else len(text)
    indent = _width(text[: label["column"] - first])
    length = max(_width(text[:end]) - indent, 1)
    if label is report:
        return " " * indent + palette.paint(report["severity"], "^" * length)
    cell = f"cell {label['cell']}: " if label.get("cell") not in (None, report.get("cell")) else ""
    note = printable(cell + label["message"])
    return " " * indent + palette.paint("info", f"{'-' * length} {note}")


def _shown(text: str) -> str:
    return printable(text.replace("\f", "").expandtabs(4))


def _width(text: str) -> int:
    """How many cells of a terminal the text fills."""
    shown = _shown(text)
    if shown.isascii():
        return len(shown)
    from unicodedata import combining, east_asian_width

    return sum(2 if east_asian_width(char) in "WF" else 1 for char in shown if not combining(char))
