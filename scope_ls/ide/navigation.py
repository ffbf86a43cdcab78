"""Definitions, references and highlights."""

from typing import NamedTuple

from scope_ls.engine.document import Document
from scope_ls.ide.index import Mention, mention_at
from scope_ls.ide.variables import (
    Variable,
    bindings_of_variable,
    mentions_of,
    variables_of,
    writes,
)
from scope_ls.semantics.scopes import scope as s
from scope_ls.syntax.source import Span


class Highlight(NamedTuple):
    span: Span
    access: str
    """One of "read", "write", and "text" for what only declares."""


def definitions(document: Document, line: int, column: int) -> list[Span]:
    """Where the variable at this place gets its value."""
    variables = _variables_at(document, line, column)
    return [found.span for variable in variables for found in _defining(document, variable)]


def references(document: Document, line: int, column: int, with_bindings: bool) -> list[Span]:
    """Every occurrence of the variable, with or without those that `definitions` gives."""
    spans = [highlight.span for highlight in highlights(document, line, column)]
    left_out = set() if with_bindings else set(definitions(document, line, column))
    return [span for span in spans if span not in left_out]


def highlights(document: Document, line: int, column: int) -> list[Highlight]:
    variables = _variables_at(document, line, column)
    found = {mention for variable in variables for mention in mentions_of(document, variable)}
    return sorted(Highlight(mention.span, _access(mention)) for mention in found)


def _variables_at(document: Document, line: int, column: int) -> tuple[Variable, ...]:
    mention = mention_at(document, line, column)
    return variables_of(document.analysis.module, mention.occurrence) if mention else ()


def _defining(document: Document, variable: Variable) -> list[Mention]:
    """The owner's own bindings if it has any, else those made for it elsewhere."""
    bindings = bindings_of_variable(document, variable)
    giving = [mention for mention in bindings if mention.occurrence.role & s.GIVES_VALUE]
    own = [mention for mention in giving if mention.occurrence.scope is variable.owner]
    return own or giving or bindings[:1]


def _access(mention: Mention) -> str:
    if mention.occurrence.role == s.READ:
        return "read"
    return "write" if writes(mention.occurrence) else "text"
