"""A unit is what is analysed at one time: an outermost function, or the module's skeleton."""

from __future__ import annotations

import ast
from typing import Any, NamedTuple

from scope_ls.semantics.scopes.scope import Frame, Scope
from scope_ls.semantics.versions import Version
from scope_ls.syntax.nodes import Broken
from scope_ls.syntax.source import Source, Span


class Dialect(NamedTuple):
    """What changes the meaning of a whole file."""

    target: Version
    future_annotations: bool


class Candidate(NamedTuple):
    """A node that the walk set aside for the rules, and where it stands."""

    node: Any
    scope: Scope
    frame: Frame | None

    @property
    def is_compiled(self) -> bool:
        """False in an annotation whose names are collected but for which no code is made."""
        return self.node not in self.scope.unit.uncompiled


class ImportStatement(NamedTuple):
    node: ast.Import | ast.ImportFrom
    scope: Scope


class Unit:
    """The scopes of one function, or of all the code outside functions.

    A function's decorators, defaults and annotations belong to the skeleton, which reads them
    from `header`. Its parameters and body are read from `node`, which an edit replaces.
    """

    __slots__ = (
        "blocks",
        "calls",
        "candidates",
        "context",
        "dialect",
        "has_dead_code",
        "header",
        "imports",
        "managers",
        "node",
        "notable_calls",
        "offset",
        "scope",
        "scopes",
        "source",
        "sure",
        "suspects",
        "uncompiled",
    )
    scope: Scope
    scopes: list[Scope]
    """Every scope of the unit, each before its children. An edit makes a new list."""
    candidates: list[Candidate]
    uncompiled: tuple[Any, ...]
    """The nodes of the candidates that are not compiled."""
    calls: list[ast.expr]
    """What is called or used as a decorator."""
    notable_calls: list[tuple[ast.expr, Scope]]
    """The calls, and the decorators without arguments, whose last name is in `NOTABLE_CALLEES`."""
    imports: list[ImportStatement]
    managers: list[tuple[ast.Call, ast.With | ast.AsyncWith]]
    """The calls after `with`, each with its statement."""
    suspects: dict[Scope, set[str]]
    """By host scope, the names that the definite-assignment pass could not prove bound."""
    has_dead_code: bool
    """Something follows a jump in its block, or stands under a constant test."""
    sure: dict[str, None]
    """The names of the outermost scope that it proved bound at the end, `del` aside."""

    def __init__(self, node: Any, source: Source, dialect: Dialect) -> None:
        self.header = node
        self.node = node
        self.source = source
        self.dialect = dialect
        self.offset = 0
        """What to add to the lines in `node` to get the file's. Always 0 in the skeleton."""
        self.context: object = None
        """What the last walk took from the surroundings. None if a walk is due."""
        self.blocks: dict[Scope, Any] = {}
        """The cache of `resolve.unit_blocks`. Stale if it lacks `scope`."""

    @property
    def broken(self) -> list[Broken]:
        """The statements that stand for text which does not parse."""
        return [node for node, _, _ in self.candidates if type(node) is Broken]

    @property
    def is_broken(self) -> bool:
        return bool(self.broken)

    def line(self, node: Any) -> int:
        line: int = node.lineno + self.offset
        return line

    def span(self, node: Any) -> Span:
        """Where one of this unit's nodes is in the file now."""
        line, end_line = node.lineno + self.offset, node.end_lineno + self.offset
        column = self.source.column
        return Span(
            line, column(line, node.col_offset), end_line, column(end_line, node.end_col_offset)
        )
