"""Each finding with its lines of source."""

from scope_ls.cli.formats import Reports
from scope_ls.cli.formats.concise import headline
from scope_ls.cli.terminal import Palette, printable
from scope_ls.project.running.outcome import Remark, Report
from scope_ls.rules.findings import LIKELY, SAFE, SILENCING

_LABELS = {SAFE: "fix (--fix applies it)", LIKELY: "help (--unsafe-fixes applies it)"}


def render(reports: Reports, palette: Palette) -> str:
    return "".join(
        f"{line}\n" for path, report in reports for line in _lines(path, report, palette)
    )


def _lines(path: str, report: Report, palette: Palette) -> list[str]:
    remarks = [report, *report["related"]] if report["excerpt"] else [*report["related"]]
    width = max(len(str(remark["line"])) for remark in (report, *remarks)) + 2

    def gutter(label: object = "", bar: str = "|") -> str:
        return palette.paint("faint", f"{label:>{width}} {bar}")

    lines, previous = [headline(path, report, palette)], ""
    for remark in remarks:
        source = f"{gutter(remark['line'])} {_shown(remark['excerpt'])}".rstrip()
        if source != previous:
            lines.append(previous := source)
        lines.append(f"{gutter()} {_underline(remark, report, palette)}")
    # Any finding can be silenced, so to say that each time is noise.
    for fix in [fix for fix in report["fixes"] if fix["grade"] != SILENCING][:1]:
        label = _LABELS.get(fix["grade"], "help")
        lines.append(f"{gutter(bar='=')} {label}: {printable(fix['title'])}")
    return [*lines, ""]


def _underline(remark: Remark, report: Report, palette: Palette) -> str:
    text, first = remark["excerpt"], remark["excerpt_column"]
    end = remark["end_column"] - first if remark["end_line"] == remark["line"] else len(text)
    indent = _width(text[: remark["column"] - first])
    length = max(_width(text[:end]) - indent, 1)
    if remark is report:
        return " " * indent + palette.paint(report["severity"], "^" * length)
    cell = f"cell {remark['cell']}: " if remark.get("cell") != report.get("cell") else ""
    note = printable(cell + remark["message"])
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
