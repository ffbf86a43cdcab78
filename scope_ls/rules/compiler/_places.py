"""Where to put a finding, which must start on the line that CPython names."""

from typing import Any

from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.source import Span


def first_line(unit: Unit, node: Any) -> Span:
    """The node, cut off at the end of its first line."""
    span = unit.span(node)
    if span.end_line == span.line:
        return span
    return Span(span.line, span.column, span.line, len(unit.source.line(span.line).rstrip()))


def on_line_of(unit: Unit, blamed: Any, culprit: Span) -> Span:
    """The culprit, unless CPython blames a node that starts on another line."""
    return culprit if culprit.line == unit.line(blamed) else first_line(unit, blamed)
