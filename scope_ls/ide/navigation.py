"""Definitions, references and highlights."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from scope_ls.engine.document import Document
from scope_ls.ide.index import Mention, mention_at
from scope_ls.ide.parts import name_span, part_at
from scope_ls.ide.variables import (
    Variable,
    bindings_of_variable,
    mentions_of,
    variables_of,
    writes,
)
from scope_ls.semantics.scopes import scope as s
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import dotted_name


class Highlight(NamedTuple):
    span: Span
    access: str
    """One of "read", "write", and "text" for what only declares."""


def definitions(document: Document, line: int, column: int) -> list[Span]:
    """Where the variable at this place gets its value."""
    variables = _variables_at(document, line, column)
    return [found.span for variable in variables for found in defining(document, variable)]


def references(document: Document, line: int, column: int, with_bindings: bool) -> list[Span]:
    """Every occurrence of the variable, with or without those that `definitions` gives."""
    spans = [highlight.span for highlight in highlights(document, line, column)]
    left_out = set() if with_bindings else set(definitions(document, line, column))
    return [span for span in spans if span not in left_out]


def highlights(document: Document, line: int, column: int) -> list[Highlight]:
    variables = _variables_at(document, line, column)
    if not variables:
        return sorted(_attribute_highlights(document, line, column))
    found = {mention for variable in variables for mention in mentions_of(document, variable)}
    return sorted(Highlight(mention.span, access_of(mention)) for mention in found)


def _attribute_highlights(document: Document, line: int, column: int) -> Iterator[Highlight]:
    """Each `m.x`, where `m` is imported. No other file is read, since any cursor move asks."""
    part = part_at(document, line, column)
    if not part or type(part.node) is not ast.Attribute or not (dotted := dotted_name(part.node)):
        return
    root = next(node for node in ast.walk(part.node) if type(node) is ast.Name)
    for variable in _variables_at(document, *part.unit.span(root)[:2]):
        mentions = mentions_of(document, variable)
        if not any(mention.occurrence.role == s.IMPORT for mention in mentions):
            continue
        for _, _, name, scope in (mention.occurrence for mention in mentions):
            node = scope.chains.get(name, name)
            while type(node) is ast.Attribute:
                if dotted_name(node) == dotted:
                    yield Highlight(name_span(scope.unit, node), attribute_access(node))
                node = node.value


def attribute_access(node: ast.Attribute) -> str:
    return "read" if type(node.ctx) is ast.Load else "write"


def _variables_at(document: Document, line: int, column: int) -> tuple[Variable, ...]:
    mention = mention_at(document, line, column)
    return variables_of(document.analysis.module, mention.occurrence) if mention else ()


def defining(document: Document, variable: Variable) -> list[Mention]:
    """The owner's own bindings if it has any, else those made for it elsewhere."""
    bindings = bindings_of_variable(document, variable)
    giving = [mention for mention in bindings if mention.occurrence.role & s.GIVES_VALUE]
    own = [mention for mention in giving if mention.occurrence.scope is variable.owner]
    return own or giving or bindings[:1]


def access_of(mention: Mention) -> str:
    if mention.occurrence.role == s.READ:
        return "read"
    return "write" if writes(mention.occurrence) else "text"
