"""The state of the walk, and the tables that it dispatches on."""

from __future__ import annotations

import ast
from ast import Attribute, Constant, Name, Starred
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from scope_ls.semantics.scopes.collect.candidates import (
    CANDIDATE_TYPES,
    DebugName,
    DeepNesting,
    NewSyntax,
)
from scope_ls.semantics.scopes.scope import (
    END_UNEVALUATED,
    TYPING_ONLY,
    UNEVALUATED,
    Binding,
    Frame,
    Scope,
)
from scope_ls.semantics.scopes.unit import Candidate, Unit
from scope_ls.semantics.versions import RUNNING, Version
from scope_ls.syntax.nodes import FunctionNode

Visit = TypeVar("Visit", bound=Callable[..., None])

VISITS: dict[type, Callable[[Walker, Any], None]] = {}

# A frame takes at most two of the compiler's 20 blocks, so fewer frames cannot be too many.
_SUSPECT_DEPTH = 10
MOST_TARGETS_BEFORE_STAR = 255
# Calling a named tuple's class takes twice as long.
_new_record = tuple.__new__


def visits(*types: type | str) -> Callable[[Visit], Visit]:
    """Register a visit. A type that the running Python may lack is given by name."""

    def register(visit: Visit) -> Visit:
        for node_type in types:
            if found := getattr(ast, node_type, None) if isinstance(node_type, str) else node_type:
                VISITS[found] = visit
        return visit

    return register


class Walker:
    __slots__ = (
        "emit",
        "evaluated",
        "frame",
        "iterable",
        "scope",
        "typing_only",
        "unit",
        "unit_for",
    )

    def __init__(
        self, unit: Unit, scope: Scope, unit_for: Callable[[FunctionNode, Scope, bool], Unit] | None
    ) -> None:
        unit.scope, unit.scopes, unit.candidates = scope, [scope], []
        unit.calls, unit.notable_calls, unit.managers, unit.imports = [], [], [], []
        unit.uncompiled, unit.has_dead_code = (), False
        self.unit = unit
        self.unit_for = unit_for
        """Set in the skeleton alone."""
        self.scope = scope
        self.emit = scope.trace.append
        self.frame: Frame | None = None
        self.evaluated = scope.evaluated
        self.typing_only = False
        self.iterable: ast.expr | None = None
        """The comprehension iterable that the walk is in, however many scopes deep."""

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            VISITS[type(statement)](self, statement)

    def expression(self, node: Any) -> None:
        # Most nodes are of these three types, and a call costs more than the tests.
        if type(node) is Name:
            self.emit(node)
        elif type(node) is Attribute:
            root = node.value
            while type(root) is Attribute:
                root = root.value
            if type(root) is not Name:
                self.expression(root)
                return
            self.emit(root)
            if root.id != "self":
                self.scope.chains[root] = node
        elif type(node) is not Constant:
            VISITS[type(node)](self, node)

    def expressions(self, nodes: Iterable[ast.expr | None]) -> None:
        """Visit the elements of a sequence, where a star is allowed."""
        for node in nodes:
            if type(node) is Name:
                self.emit(node)
            elif type(node) is Attribute:
                self.expression(node)
            elif node is not None and type(node) is not Constant:
                if type(node) is Starred:
                    self.expression(node.value)
                else:
                    VISITS[type(node)](self, node)

    def target(self, node: Any, role: int) -> None:
        if type(node) is Name:
            self.bind(node.id, role, node)
        elif type(node) is Attribute:
            if node.attr == "__debug__":
                self.set_aside(DebugName(node, role))
            self.expression(node)
        elif type(node) is ast.Tuple or type(node) is ast.List:
            stars = 0
            for element in node.elts:
                if type(element) is Starred:
                    stars, element = stars + 1, element.value
                self.target(element, role)
            if stars > 1 or (stars and len(node.elts) > MOST_TARGETS_BEFORE_STAR):
                self.set_aside(node)
        elif type(node) is Starred:
            self.set_aside(node)
            self.target(node.value, role)
        else:
            self.expression(node)

    def bind(self, name: str, role: int, node: ast.AST) -> None:
        if name[0] == "_":
            if name == "__debug__":
                self.set_aside(DebugName(node, role))
            name = self.scope.mangle(name)
        bound = self.scope.bound
        bound[name] = bound.get(name, 0) | (TYPING_ONLY if self.typing_only else role)
        self.emit(_new_record(Binding, (name, role, node)))

    def set_aside(self, node: object) -> None:
        """Set a node aside for the rules that it triggers."""
        assert type(node) in CANDIDATE_TYPES
        self.unit.candidates.append(Candidate(node, self.scope, self.frame))

    def parses_more(self, since: Version) -> bool:
        """Whether the running Python has a form that the target lacks."""
        return RUNNING >= since > self.unit.dialect.target

    def set_aside_if_older(self, since: Version, form: str, node: ast.AST) -> None:
        if self.unit.dialect.target < since:
            self.set_aside(NewSyntax(node, form, since))

    def set_aside_nesting(self) -> None:
        if not any(type(candidate.node) is DeepNesting for candidate in self.unit.candidates):
            self.set_aside(DeepNesting())

    def push(self, kind: str, node: ast.AST) -> Frame | None:
        """Enter a frame block. Returns the frame to restore."""
        outer = self.frame
        self.frame = frame = Frame(kind, node, outer)
        if outer and outer.outer and len(list(frame.outward())) == _SUSPECT_DEPTH:
            self.set_aside_nesting()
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
