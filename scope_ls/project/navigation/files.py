"""A file as one request sees it: a text, and if that is Python, its nodes and doctests."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar

from scope_ls.engine.document import Document
from scope_ls.ide.index import normalise
from scope_ls.ide.nodes import nodes_of
from scope_ls.ide.variables import Variable
from scope_ls.project.files.contents import is_notebook
from scope_ls.project.navigation.doctests import PROMPT, Examples, examples_in
from scope_ls.project.notebooks.notebook import Notebook
from scope_ls.semantics.exports import DunderAll, Entry, read_dunder_all
from scope_ls.semantics.imports import Import, read_import
from scope_ls.semantics.options import Options
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Source, Span, split_lines

Node = TypeVar("Node", bound=ast.AST)


@lru_cache(maxsize=64)
def word_pattern(word: str) -> re.Pattern[str]:
    # With the word first, the search skips ahead to it.
    escaped = re.escape(word)
    return re.compile(rf"{escaped}(?<!\w{escaped})(?!\w)")


class TextFile:
    def __init__(self, path: str, source: Source, encoding: str = "utf-8") -> None:
        self.path = path
        self.source = source
        self.written = source
        """The text on disk, which for a notebook is not its code."""
        self.encoding = encoding

    @cached_property
    def text(self) -> str:
        """For searching: identifiers are as the parser has them."""
        return normalise(self.source.text)

    def has_word(self, word: str) -> bool:
        return word_pattern(word).search(self.text) is not None

    def line_with(self, word: str) -> int:
        return next(iter(self.source.lines_matching(word_pattern(word))), 1)

    def placed(self, span: Span) -> tuple[TextFile, Span]:
        """The real file that holds a span of this one, and the span there."""
        return self, span

    def as_written(self, span: Span) -> Span | None:
        return span

    def written_edits(self, edits: list[Edit]) -> list[Edit]:
        return edits

    @cached_property
    def doctests(self) -> list[Doctest]:
        whole = Span(1, 0, len(self.source.lines) + 1, 0)
        return self._doctests([whole], Options()) if PROMPT in self.text else []

    def _doctests(self, spans: list[Span], options: Options) -> list[Doctest]:
        found = (examples_in(self.source, span) for span in spans)
        return [Doctest(self, examples, options) for examples in found if examples.shifts]


class ImportedName(NamedTuple):
    alias: ast.alias
    meaning: Import
    scope: Scope

    @property
    def variable(self) -> Variable:
        name = self.scope.mangle(self.meaning.name)
        return Variable(self.scope.owner(name), name)


class SourceFile(TextFile):
    """It is parsed when its nodes are first asked for."""

    def __init__(
        self, path: str, document: Document, notebook: Notebook | None, encoding: str = "utf-8"
    ) -> None:
        super().__init__(path, document.source, encoding)
        self.document = document
        self.notebook = notebook

    @property
    def module(self) -> Module:
        return self.document.analysis.module

    def global_variable(self, name: str) -> Variable:
        return Variable(self.module.scope, name)

    @cached_property
    def units(self) -> dict[ast.AST, Unit]:
        """That of each node."""
        module = self.module
        return {node: unit for unit in module.units for node in nodes_of(module, unit)}

    def nodes(self, kind: type[Node]) -> list[Node]:
        return self._by_type.get(kind, [])

    @cached_property
    def _by_type(self) -> dict[type, list[Any]]:
        found: dict[type, list[Any]] = {}
        for node in reversed(self.units):
            found.setdefault(type(node), []).append(node)
        return found

    def strings(self) -> Iterator[tuple[ast.Constant, str]]:
        return ((node, node.value) for node in self.nodes(ast.Constant) if type(node.value) is str)

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        # A function's statements may be newer than its header, and are no expression's parent.
        return {child: node for node in self.units for child in ast.iter_child_nodes(node)}

    def call_given(self, node: ast.AST) -> ast.Call | None:
        """The call of which the node is an argument."""
        parent = self.parents.get(node)
        parent = self.parents.get(parent) if type(parent) is ast.keyword else parent
        return parent if type(parent) is ast.Call and parent.func is not node else None

    def is_docstring(self, node: ast.Constant) -> bool:
        return type(self.parents.get(node)) is ast.Expr

    def span(self, node: ast.AST) -> Span:
        return self.units[node].span(node)

    def line(self, node: ast.AST) -> int:
        return self.units[node].line(node)

    def variable_read_by(self, node: ast.Name) -> Variable | None:
        if not (scope := self._readers.get(node)):
            return None
        name = scope.mangle(node.id)
        return Variable(scope.owner(name), name)

    @cached_property
    def _readers(self) -> dict[ast.Name, Scope]:
        scopes = (scope for unit in self.module.units for scope in unit.scopes)
        return {node: scope for scope in scopes for node, _ in scope.reads()}

    @cached_property
    def imports(self) -> dict[ast.AST, ImportedName]:
        """By alias."""
        return {
            alias: ImportedName(alias, read_import(statement, alias), scope)
            for unit in self.module.units
            for statement, scope in unit.imports
            for alias in statement.names
        }

    @cached_property
    def dunder_all(self) -> DunderAll | None:
        return read_dunder_all(self.module)

    def exported(self, name: str) -> list[Entry]:
        entries = self.dunder_all.entries if self.dunder_all else ()
        return [entry for entry in entries if entry.name == name]

    @cached_property
    def broken_line(self) -> int | None:
        lines = (unit.line(node) for unit in self.module.units for node in unit.broken)
        return min(lines, default=None)

    @cached_property
    def doctests(self) -> list[Doctest]:
        if PROMPT not in self.text:
            return []
        spans = [self.span(node) for node, text in self.strings() if PROMPT in text]
        return self._doctests(spans, Options(self.document.options.target))

    def as_written(self, span: Span) -> Span | None:
        if not self.notebook:
            return span
        return None if is_notebook(self.path) else self.notebook.place(span)[1]

    def written_edits(self, edits: list[Edit]) -> list[Edit]:
        """In a notebook's file they replace whole lines, whose number a rename keeps."""
        if not self.notebook:
            return edits
        old, new = self.written.lines, split_lines(self.notebook.apply(edits))
        if len(old) != len(new):
            return [Edit(Span(1, 0, len(old), len(old[-1])), self.written.newline.join(new))]
        return [
            Edit(Span(line, 0, line, len(before)), after)
            for line, (before, after) in enumerate(zip(old, new, strict=True), 1)
            if before != after
        ]


class Doctest(SourceFile):
    """The examples of one docstring or text file, as a module beside their host."""

    def __init__(self, host: TextFile, examples: Examples, options: Options) -> None:
        path = f"{host.path}-doctest-{min(examples.shifts)}.py"
        super().__init__(path, Document(examples.code, options), None)
        self.host = host
        self.examples = examples

    def placed(self, span: Span) -> tuple[TextFile, Span]:
        line, column, end_line, end_column = span
        start, end = (self.examples.shifts.get(each, 0) for each in (line, end_line))
        return self.host, Span(line, column + start, end_line, end_column + end)
