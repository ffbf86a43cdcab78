"""Text to tree, broken or not."""

import ast
from typing import NamedTuple

from scope_ls.syntax.fragments import NOT_FIRST, parse_fragment, without_mark
from scope_ls.syntax.nodes import Arrow, BreakLevels, Broken, Fault
from scope_ls.syntax.source import Source, Span


class Parsed(NamedTuple):
    tree: ast.Module
    reaches: dict[int, int] | None
    """See `Cursor.reaches`. None if the text can only be judged as a whole."""


def parse_module(source: Source) -> ast.Module:
    """Never raises: what does not parse becomes `Broken` statements."""
    return parse(source).tree


def parse(source: Source) -> Parsed:
    tree = parse_fragment(without_mark(source.text))
    if isinstance(tree, ast.Module):
        return Parsed(tree, {})
    if "\0" in source.text:
        line, text = next(pair for pair in enumerate(source.lines, 1) if "\0" in pair[1])
        fault = tree._replace(span=Span(line, text.index("\0"), line, text.index("\0") + 1))
        return _with_fault(parse_module(Source(source.text.replace("\0", " "))), source, fault)
    return _recover(source, tree)


def _recover(source: Source, fault: Fault) -> Parsed:
    # Most runs never meet broken text, and need not pay for these imports.
    from scope_ls.syntax.layout import FLUSH
    from scope_ls.syntax.recovery.builder import Builder

    builder = Builder(source.lines)
    tree = ast.Module(builder.block(FLUSH, -1), [])
    if builder.reaches or (not builder.unsure and any(map(_is_foreign, ast.walk(tree)))):
        return Parsed(tree, None if builder.unsure else builder.reaches)
    if not isinstance(parse_fragment(NOT_FIRST + without_mark(source.text)), Fault):
        return Parsed(tree, None if builder.unsure else {})
    # No one line is at fault, as when there are too many branches.
    line = min(fault.span.line or builder.unsure or 1, len(source.lines))
    span = Span(line, 0, line, len(source.line(line)))
    return _with_fault(tree, source, fault._replace(span=span))


def _is_foreign(node: ast.AST) -> bool:
    return type(node) in (Arrow, BreakLevels)


def _with_fault(tree: ast.Module, source: Source, fault: Fault) -> Parsed:
    last = len(source.lines)
    broken = Broken([], [], fault.moved(-last))
    broken.lineno = broken.end_lineno = last
    broken.col_offset = broken.end_col_offset = 0
    tree.body.append(broken)
    return Parsed(tree, None)
