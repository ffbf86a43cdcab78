"""The state of the walk, and the tables that it dispatches on."""

from __future__ import annotations

import ast
from ast import Attribute, Constant, Name
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from scope_ls.semantics.scope import (
    END_UNEVALUATED,
    TYPING_ONLY,
    UNEVALUATED,
    Frame,
    Scope,
)
from scope_ls.semantics.unit import Site, Unit
from scope_ls.syntax.nodes import FunctionNode

Visit = TypeVar("Visit", bound=Callable[..., None])

VISITS: dict[type, Callable[[Walker, Any], None]] = {}


def visits(*types: type | str) -> Callable[[Visit], Visit]:
    """Register a visit. A type that the running Python may lack is given by name."""

    def register(visit: Visit) -> Visit:
        for node_type in types:
            if found := getattr(ast, node_type, None) if isinstance(node_type, str) else node_type:
                VISITS[found] = visit
        return visit

    return register


class Walker:
    __slots__ = ("emit", "evaluated", "frame", "scope", "typing_only", "unit", "unit_for")

    def __init__(
        self, unit: Unit, scope: Scope, unit_for: Callable[[FunctionNode, Scope, bool], Unit] | None
    ) -> None:
        unit.scope, unit.scopes, unit.sites, unit.calls, unit.managers = scope, [scope], [], [], []
        self.unit = unit
        self.unit_for = unit_for
        """Set in the skeleton alone."""
        self.scope = scope
        self.emit = scope.trace.append
        self.frame: Frame | None = None
        self.evaluated = scope.evaluated
        self.typing_only = False

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            VISITS[type(statement)](self, statement)

    def expression(self, node: Any) -> None:
        # Most nodes are of these three types, and a call costs more than the tests.
        while type(node) is Attribute:
            node = node.value
        if type(node) is Name:
            self.emit(node)
        elif type(node) is not Constant:
            VISITS[type(node)](self, node)

    def expressions(self, nodes: Iterable[ast.expr | None]) -> None:
        for node in nodes:
            if type(node) is Name:
                self.emit(node)
            elif node is not None and type(node) is not Constant:
                self.expression(node)

    def target(self, node: Any, role: int) -> None:
        if type(node) is Name:
            self.bind(node.id, role, node)
        elif type(node) is ast.Tuple or type(node) is ast.List:
            for element in node.elts:
                self.target(element.value if type(element) is ast.Starred else element, role)
        else:
            self.expression(node)

    def bind(self, name: str, role: int, node: ast.AST) -> None:
        if name[0] == "_":
            name = self.scope.mangle(name)
        bound = self.scope.bound
        bound[name] = bound.get(name, 0) | (TYPING_ONLY if self.typing_only else role)
        self.emit((name, role, node))

    def note(self, node: ast.AST) -> None:
        """Set a node aside for the rules that watch its type."""
        self.unit.sites.append(Site(node, self.scope, self.frame))

    def push(self, kind: str, node: ast.AST) -> Frame | None:
        """Enter a frame block. Returns the frame to restore."""
        outer = self.frame
        self.frame = Frame(kind, node, outer)
        return outer

    def open(self, scope_type: str, name: str, node: ast.AST, evaluated: bool = True) -> Saved:
        """Enter a new scope. Returns what `close` needs."""
        saved = self.scope, self.frame, self.evaluated, self.typing_only
        scope = Scope(scope_type, name, node, self.scope, self.unit)
        scope.frame = self.frame
        scope.evaluated = self.evaluated = self.evaluated and evaluated
        self.unit.scopes.append(scope)
        self.emit(scope)
        self.scope, self.emit, self.frame, self.typing_only = scope, scope.trace.append, None, False
        return saved

    def close(self, saved: Saved) -> None:
        self.scope, self.frame, self.evaluated, self.typing_only = saved
        self.emit = self.scope.trace.append

    def unevaluated(self, visit: Callable[[Any], None], nodes: Any) -> None:
        """Visit code that the compiler sees and the program never runs."""
        evaluated, self.evaluated = self.evaluated, False
        self.emit(UNEVALUATED)
        visit(nodes)
        self.emit(END_UNEVALUATED)
        self.evaluated = evaluated


Saved = tuple[Scope, Frame | None, bool, bool]
