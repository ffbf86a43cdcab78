"""Each finding with its lines of source."""

from scope_ls.cli.formats import Reports
from scope_ls.cli.formats.concise import headline
from scope_ls.cli.terminal import Palette, printable
from scope_ls.project.reports import Remark, Report


def render(reports: Reports, palette: Palette) -> str:
    return "".join(
        f"{line}\n" for path, report in reports for line in _lines(path, report, palette)
    )


def _lines(path: str, report: Report, palette: Palette) -> list[str]:
    width = max(len(str(remark["line"])) for remark in (report, *report["related"])) + 2

    def gutter(label: object = "", bar: str = "|") -> str:
        return palette.paint("faint", f"{label:>{width}} {bar}")

    def excerpt(remark: Remark, mark: str, style: str, note: str = "") -> list[str]:
        text, start = remark["excerpt"], remark["column"] - remark["excerpt_column"]
        one_line = remark["end_line"] == remark["line"]
        end = remark["end_column"] - remark["excerpt_column"] if one_line else len(text)
        indent = _width(text[:start])
        marks = mark * max(_width(text[:end]) - indent, 1)
        underline = palette.paint(style, f"{marks} {printable(note)}".rstrip())
        source = f"{gutter(remark['line'])} {_shown(text)}".rstrip()
        is_repeat = source == sources[-1]
        sources.append(source)
        return [source, f"{gutter()} {' ' * indent}{underline}"][is_repeat:]

    sources = [""]
    lines = [headline(path, report, palette)]
    if report["excerpt"]:
        lines += excerpt(report, "^", report["severity"])
    for remark in report["related"]:
        cell = f"cell {remark['cell']}: " if remark.get("cell") != report.get("cell") else ""
        lines += excerpt(remark, "-", "info", cell + remark["message"])
    # Any finding can be silenced, so to say that each time is noise.
    for fix in [fix for fix in report["fixes"] if not fix["title"].startswith("Silence ")][:1]:
        label = "fix (--fix applies it)" if fix["automatic"] else "fix"
        lines.append(f"{gutter(bar='=')} {label}: {printable(fix['title'])}")
    return [*lines, ""]


def _shown(text: str) -> str:
    return printable(text.replace("\f", "").expandtabs(4))


def _width(text: str) -> int:
    """How many cells of a terminal the text fills."""
    shown = _shown(text)
    if shown.isascii():
        return len(shown)
    from unicodedata import combining, east_asian_width

    return sum(2 if east_asian_width(char) in "WF" else 1 for char in shown if not combining(char))
