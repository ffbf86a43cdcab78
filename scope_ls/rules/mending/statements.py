"""Edits that add or remove one simple statement, and leave comments and layout as they are."""

import ast
import re
from typing import Any

from scope_ls.rules.findings import Edit
from scope_ls.semantics.scope import Scope
from scope_ls.semantics.unit import Unit
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import ancestors


def insert_first(scope: Scope, text: str) -> tuple[Edit, ...]:
    """Make `text` the first statement of a function, class or module, after its docstring."""
    body = scope.node.body
    if ast.get_docstring(scope.node, clean=False) is None:
        return insert_before(scope.unit, body[0], text)
    if len(body) > 1:
        return insert_before(scope.unit, body[1], text, scope.unit.span(body[0]).end_line)
    docstring = scope.unit.span(body[0])
    return (_insertion(docstring.end_line, docstring.end_column, f"; {text}"),)


def insert_before(unit: Unit, node: ast.stmt, text: str, floor: int = 0) -> tuple[Edit, ...]:
    """Put `text` before a statement and the comments that lead it, but below the line `floor`."""
    source, span = unit.source, unit.span(node)
    if not _starts_line(unit, node):
        return (_insertion(span.line, span.column, f"{text}; "),)
    line = span.line
    if decorators := getattr(node, "decorator_list", None):
        line = unit.line(decorators[0])
        while line > 1 and not source.line(line).lstrip().startswith("@"):
            line -= 1
    indent = source.line(span.line)[: span.column]
    # Comments at the margin are the file's, such as its coding line, and stay on top.
    while indent and line - 1 > floor and source.line(line - 1).startswith(f"{indent}#"):
        line -= 1
    return (_insertion(line, 0, f"{indent}{text}\n"),)


def remove_statement(unit: Unit, node: ast.stmt) -> tuple[Edit, ...]:
    """Remove a simple statement. It becomes `pass` if alone, or if a docstring would result."""
    span, block = unit.span(node), block_of(unit, node)
    index = block.index(node)
    if len(block) == 1 or (index == 0 and _is_string(block[1])):
        return (Edit(span, "pass"),)
    if index + 1 < len(block) and not _starts_line(unit, block[index + 1]):
        return (Edit(Span(*span[:2], *unit.span(block[index + 1])[:2]), ""),)
    if index and not _starts_line(unit, node):
        return (Edit(Span(*unit.span(block[index - 1])[2:], *span[2:]), ""),)
    last_line = unit.source.line(span.end_line)
    if (comment := last_line.find("#", span.end_column)) >= 0:
        return (Edit(span._replace(end_column=comment), ""),)
    if span.end_line == len(unit.source.lines):
        return (Edit(Span(span.line, 0, span.end_line, len(last_line)), ""),)
    return (Edit(Span(span.line, 0, span.end_line + 1, 0), ""),)


def block_of(unit: Unit, node: ast.stmt) -> list[ast.stmt]:
    """The list of statements that holds this one."""
    parent = ancestors(unit.node, node)[0]
    return next(
        value for _, value in ast.iter_fields(parent) if type(value) is list and node in value
    )


def _is_string(node: ast.stmt) -> bool:
    value = node.value if type(node) is ast.Expr else None
    return type(value) is ast.Constant and type(value.value) is str


def _starts_line(unit: Unit, node: Any) -> bool:
    """Whether no header and no `;` comes before the statement on its logical line."""
    if hasattr(node, "body") or type(node) is ast.Match:
        return True
    span = unit.span(node)
    before = unit.source.line(span.line)[: span.column]
    above = unit.source.line(span.line - 1)
    return not before.strip() and not re.fullmatch(r"[^#]*\\", above)


def _insertion(line: int, column: int, text: str) -> Edit:
    return Edit(Span(line, column, line, column), text)
