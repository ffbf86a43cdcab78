"""Names that are not variables: attributes, keyword arguments and the parts of an import."""

import ast
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from scope_ls.engine.document import Document
from scope_ls.ide.nodes import nodes_of
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.source import Span

_WORD = re.compile(r"\w+")


class Part(NamedTuple):
    node: Any
    """An `Attribute`, a `keyword`, the `alias` of a `from`, or for a module its statement."""
    unit: Unit
    span: Span
    module: str = ""
    """In an import: the module as it is written, up to this part."""


def part_at(document: Document, line: int, column: int) -> Part | None:
    """The one under a cursor, which may also stand just after it."""
    if not _WORD.search(document.source.line(line), max(column - 1, 0), column + 1):
        return None
    for unit in reversed(document.units_between(line, line)):
        for node in nodes_of(document.analysis.module, unit):
            for part in _parts(unit, node, line):
                if part.span.line == line and part.span.column <= column <= part.span.end_column:
                    return part
    return None


def _parts(unit: Unit, node: Any, line: int) -> Iterator[Part]:
    if not hasattr(node, "lineno") or not node.lineno <= line - unit.offset <= node.end_lineno:
        return
    if type(node) is ast.Attribute or (type(node) is ast.keyword and node.arg):
        yield Part(node, unit, name_span(unit, node))
    elif type(node) is ast.Import:
        for alias in node.names:
            yield from _module_parts(node, unit, "", alias.name, _words(unit, alias))
    elif type(node) is ast.ImportFrom:
        dots, module = "." * node.level, node.module or ""
        yield from _module_parts(node, unit, dots, module, islice(_words(unit, node), 1, None))
        for alias in node.names:
            if alias.name != "*":
                yield Part(alias, unit, name_span(unit, alias), dots + module)


def _module_parts(
    statement: ast.stmt, unit: Unit, dots: str, dotted: str, words: Iterator[Span]
) -> Iterator[Part]:
    names = dotted.split(".") if dotted else []
    for count, span in enumerate(islice(words, len(names)), 1):
        yield Part(statement, unit, span, dots + ".".join(names[:count]))


def name_span(unit: Unit, node: ast.Attribute | ast.keyword | ast.alias) -> Span:
    """Where an attribute, a keyword, or the name that an import takes is spelt."""
    whole = unit.span(node)
    if isinstance(node, ast.Attribute):
        return Span(whole.end_line, max(whole.end_column - len(node.attr), 0), *whole[2:])
    return next(_words(unit, node), whole)


def _words(unit: Unit, node: ast.AST) -> Iterator[Span]:
    whole = unit.span(node)
    for line in range(whole.line, whole.end_line + 1):
        start = whole.column if line == whole.line else 0
        for word in _WORD.finditer(unit.source.line(line), start):
            yield Span(line, word.start(), line, word.end())
