"""The nested function or the lambda at a position."""

from scope_ls.engine.document import Document
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.source import Span


def keyword_span(function: Scope) -> Span:
    """That of a lambda's keyword."""
    line, column, _, _ = function.unit.span(function.node)
    return Span(line, column, line, column + len("lambda"))


def closure_at(document: Document, line: int, column: int, is_exact: bool) -> Scope | None:
    """The innermost lambda there, or the function whose header is.

    `is_exact` takes only a lambda's keyword, and not its whole text.
    """
    found = None
    for unit in document.units_between(line, line):
        own_line = line - unit.offset
        for scope in unit.scopes[1:]:
            if scope.type not in (s.FUNCTION, s.LAMBDA):
                continue
            if not scope.node.lineno <= own_line <= scope.node.end_lineno:
                continue
            if scope.type == s.FUNCTION:
                is_there = own_line == scope.node.lineno or own_line < scope.node.body[0].lineno
            else:
                span = keyword_span(scope) if is_exact else unit.span(scope.node)
                is_there = span[:2] <= (line, column) <= span[2:]
            found = scope if is_there else found
    return found
