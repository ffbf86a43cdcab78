"""Figures, their targets, and the Markdown that shows them."""

from typing import NamedTuple

US = "scope-ls"


class Target(NamedTuple):
    wording: str
    limit: float | None
    """The largest figure of ours that meets it. None if its peer was not measured."""


class Row(NamedTuple):
    work: str
    unit: str
    figures: dict[str, float]
    target: Target | None = None


def beside(figures, peer, factor=1.0):
    """Our figure may be `factor` times the peer's."""
    if factor < 1:
        wording = f"{1 / factor:g} times as fast as {peer}"
    else:
        wording = f"within {factor:g} times {peer}" if factor > 1 else f"no slower than {peer}"
    return Target(wording, figures[peer] * factor if peer in figures else None)


def markdown(title, rows):
    tools = list(dict.fromkeys([US, *(tool for row in rows for tool in row.figures)]))
    table = []
    for row in rows:
        figures = [_number(row.figures[tool]) if tool in row.figures else "" for tool in tools]
        table.append([f"{row.work} ({row.unit})", *figures, *_verdict(row)])
    return grid(title, ["work", *tools, "target", "ours / limit", "result"], table)


def grid(title: str, header: list[str], rows: list[list[str]]) -> str:
    table = [header, ["---"] * len(header), *rows]
    return "\n".join([f"\n## {title}\n", *(f"| {' | '.join(cells)} |" for cells in table)])


def _verdict(row):
    if row.target is None:
        return "", "", ""
    if not row.target.limit or US not in row.figures:
        return row.target.wording, "", "not measured"
    ratio = row.figures[US] / row.target.limit
    return row.target.wording, f"{ratio:.2f}", "met" if ratio <= 1 else "**missed**"


def _number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
