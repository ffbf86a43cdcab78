"""One line a finding, which editors and `grep` can read."""

from scope_ls.cli.formats import Reports
from scope_ls.cli.terminal import Palette, printable
from scope_ls.project.running.outcome import Report


def render(reports: Reports, palette: Palette) -> str:
    return "".join(headline(path, report, palette) + "\n" for path, report in reports)


def headline(path: str, report: Report, palette: Palette) -> str:
    cell = f"cell {report['cell']}:" if "cell" in report else ""
    place = palette.paint("strong", f"{printable(path)}:{cell}{report['line']}:{report['column']}:")
    label = palette.paint(report["severity"], f"{report['severity']}[{report['rule']}]")
    return f"{place} {label} {printable(report['message'])}"
