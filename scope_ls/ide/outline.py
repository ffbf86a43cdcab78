"""The shape of a file: its definitions, and its tree of scopes."""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from scope_ls.engine.document import Document
from scope_ls.ide.index import Mention, index_of
from scope_ls.ide.variables import DECLARES
from scope_ls.semantics.compiler.kinds import kind_in
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.source import Span

# These have no stretch of text to themselves, and bind nothing.
_UNLISTED = (s.ANNOTATION, s.QUOTED)
_DEFINED = (s.FUNCTION, s.CLASS, s.TYPE_ALIAS)
_ASSIGNED = s.ASSIGN | s.ANNOTATED_ASSIGN | s.BARE_ANNOTATION


class Symbol(NamedTuple):
    name: str
    category: str
    """One of "class", "function", "method", "variable" and "type-alias"."""
    span: Span
    name_span: Span
    children: list["Symbol"]


class ScopeSymbol(NamedTuple):
    name: str
    kind: str
    span: Span
    """Its first binding in the scope, else its first use."""


class ScopeNode(NamedTuple):
    name: str
    type: str
    span: Span
    name_span: Span
    symbols: list[ScopeSymbol]
    children: list["ScopeNode"]


def document_symbols(document: Document) -> list[Symbol]:
    """Classes, functions and type aliases at any depth, and module and class variables."""
    return _Outline(document).symbols(document.analysis.module.scope)


def scope_tree(document: Document) -> ScopeNode:
    return _Outline(document).node(document.analysis.module.scope)


def scope_at(document: Document, line: int, column: int) -> Scope:
    """The innermost scope of the tree whose text holds this place."""
    unit = document.unit_at(line)
    for scope in reversed(unit.scopes[1:]):
        span = _extent(scope)
        if scope.type not in _UNLISTED and span[:2] <= (line, column) <= span[2:]:
            return scope
    return unit.scope


class _Outline:
    def __init__(self, document: Document) -> None:
        self.module = document.analysis.module
        self.mentions: dict[Scope, list[Mention]] = {}
        self.names: dict[object, Mention] = {}
        """The name of each definition, by its node."""
        for unit in self.module.units:
            for mention in index_of(document, unit).mentions:
                _, role, node, scope = mention.occurrence
                self.mentions.setdefault(scope, []).append(mention)
                if role & (s.DEF | s.CLASS_DEF | s.ALIAS_DEF):
                    self.names[node] = mention

    def symbols(self, scope: Scope) -> list[Symbol]:
        found = []
        for child in _children(scope, (*_UNLISTED, s.TYPE_PARAMETERS)):
            if child.type in _DEFINED and (name := self._name_of(child)):
                is_method = child.type == s.FUNCTION and scope.type == s.CLASS
                category = "method" if is_method else child.type
                inner = self.symbols(child)
                found.append(Symbol(name.text, category, _extent(child), name.span, inner))
        if scope.type in (s.MODULE, s.CLASS):
            for name in self._first_mentions(scope):
                if name.occurrence.role & _ASSIGNED:
                    found.append(Symbol(name.text, "variable", name.span, name.span, []))
        return sorted(found, key=attrgetter("name_span"))

    def node(self, scope: Scope) -> ScopeNode:
        span, name = _extent(scope), self._name_of(scope)
        symbols = [
            ScopeSymbol(first.text, kind_in(self.module, scope, first.occurrence.name), first.span)
            for first in self._first_mentions(scope)
        ]
        children = sorted(map(self.node, _children(scope, _UNLISTED)), key=attrgetter("span"))
        name_span = name.span if name else Span(*span[:2], *span[:2])
        return ScopeNode(scope.name, scope.type, span, name_span, symbols, children)

    def _name_of(self, scope: Scope) -> Mention | None:
        if scope.type == s.TYPE_ALIAS:
            return self.names.get(scope.node.name)
        if scope.type not in _DEFINED:
            return None
        return self.names.get(scope.unit.header if scope is scope.unit.scope else scope.node)

    def _first_mentions(self, scope: Scope) -> list[Mention]:
        first: dict[str, Mention] = {}
        for mention in self.mentions.get(scope, ()):
            known = first.setdefault(mention.occurrence.name, mention)
            if mention.occurrence.role & ~DECLARES and not known.occurrence.role & ~DECLARES:
                first[mention.occurrence.name] = mention
        return list(first.values())


def _children(scope: Scope, passed_over: tuple[str, ...]) -> Iterator[Scope]:
    for child in scope.children:
        if child.type in passed_over:
            yield from _children(child, passed_over)
        else:
            yield child


def _extent(scope: Scope) -> Span:
    if scope.type == s.MODULE:
        lines = scope.unit.source.lines
        return Span(1, 0, len(lines), len(lines[-1]))
    return scope.unit.span(scope.node)
