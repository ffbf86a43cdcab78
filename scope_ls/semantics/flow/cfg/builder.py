"""The state of building a graph, and the steps that statements and expressions are made of."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from scope_ls.semantics.flow.cfg import exits
from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.exits import Block
from scope_ls.semantics.flow.cfg.graph import Access, Assignment, Fact, Graph, Note, Step
from scope_ls.semantics.flow.feasibility.subjects import Subjects
from scope_ls.semantics.queries import Queries
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.availability import is_available
from scope_ls.semantics.scopes.definitions import header_of
from scope_ls.semantics.scopes.readers import functions_reading
from scope_ls.semantics.scopes.referents import qualified_name, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.semantics.summaries.callees import DEEPEST_CALL
from scope_ls.semantics.summaries.outer_names import binders_of
from scope_ls.semantics.summaries.summary import ANYTHING, HARDLY_ANYTHING, Raised
from scope_ls.semantics.triggers import Turn
from scope_ls.syntax.nodes import Broken, FunctionNode

BUILDS: dict[str, Callable[[Builder, Any], None]] = {}
_READING_ROLES = {ast.Load: s.READ, ast.Store: s.AUGMENT, ast.Del: s.DELETE}
_MISSING_NAME = Raised(("NameError",), is_rare=True)


def builds(*type_names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def register(build: Callable[..., None]) -> Callable[..., None]:
        BUILDS.update(dict.fromkeys(type_names, build))
        return build

    return register


def _has_broken_header(node: ast.stmt) -> bool:
    """Recovery makes up such a header, so that we know nothing of the paths through it."""
    clauses = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    is_function = isinstance(node, FunctionNode)
    return not is_function and any(
        type(each.body[0]) is Broken for each in clauses if hasattr(each, "body")
    )


def _may_be_unbound(unit: Unit, name: str) -> bool:
    """In any scope of the unit, since an inner function may delete it."""
    return any(name in names for names in unit.suspects.values())


def _walk_unit(scope: Scope) -> list[Scope]:
    """The scopes within, down to but not into other units."""
    found = [scope]
    for each in found:
        found += each.children if each.unit is scope.unit else ()
    return found


class Detail(NamedTuple):
    """What a graph shows beyond the control flow and the variables."""

    is_whole: bool = False
    """Otherwise a function's graph ends with the last statement that bears on its names."""
    statements: Sequence[ast.stmt] = ()
    """Of the host's body, if it is only of these."""
    follows_calls: bool = False
    """Add the reads that closures and called functions make."""
    marks_other_code: bool = False
    marks_calls: bool = False
    marks_statements: bool = False
    depth: int = DEEPEST_CALL
    """How many calls deep its callees' summaries look."""


class Builder(Subjects):
    def __init__(
        self, host: Scope, names: frozenset[str], queries: Queries, detail: Detail
    ) -> None:
        super().__init__(Graph(host), queries, detail.depth)
        self.names = names
        self.detail = detail
        self.consumed: set[ast.AST] = set()
        """Expressions that are iterated or awaited at once."""
        self.never_yet: list[str] = []
        """Made-up flags that are false on entry."""
        self.here: Step = self.graph.entry
        self.block: Block | None = None
        self.fresh: set[str] = set()
        """Subjects that are assigned an empty container, which any callee may fill."""
        self.counters: set[str] = set()
        """Subjects that are assigned 0, and so are positive after `+= 1`."""
        self.binders: dict[str, set[str]] = {}
        """By the name of a function or class: the variables that using it may bind."""
        for name, through in queries.query(binders_of, host, names) if names else ():
            self.binders.setdefault(through, set()).add(name)
        self._is_broken = host.unit.is_broken
        self._children: dict[Scope, dict[tuple[ast.AST, str], Scope]] = {}

    @cached_property
    def _functions_of_interest(self) -> set[Unit]:
        return set(self.queries.query(functions_reading, *sorted(self.names)))

    def is_of_interest(self, inner: Scope) -> bool:
        """Whether a scope within the host mentions one of our names."""
        if inner.unit is not self.scope.unit:
            return inner.unit in self._functions_of_interest
        return not self.names.isdisjoint(inner.outer)

    def can_skip(self, cls: Scope) -> bool:
        """Whether a class body has no bearing on our names. Most have none, and they are long."""
        host = self.graph.host
        calls_ours = any(host.bound.get(name, 0) & s.DEF for name in cls.outer_now)
        is_wanted = self.detail.is_whole or self.detail.marks_other_code
        if self.block or self.binders or calls_ours or is_wanted:
            return False
        return not any(map(self.concerns, _walk_unit(cls)))

    def concerns(self, inner: Scope) -> bool:
        """Whether a scope mentions one of our names, or has a variable of that name."""
        is_own = inner.unit is self.scope.unit
        return self.is_of_interest(inner) or (is_own and not self.names.isdisjoint(inner.bound))

    def build(self, node: ast.AST) -> None:
        if self._is_broken and isinstance(node, ast.stmt) and _has_broken_header(node):
            self.add(g.UNLIKELY)
        if self.detail.marks_statements and isinstance(node, ast.stmt):
            self.mark(node)
        BUILDS.get(type(node).__name__, Builder.operands)(self, node)

    def mark(self, statement: ast.stmt) -> None:
        self.add(g.STATEMENT, (statement, [loop.node for loop in self.loops()]))

    def build_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in nodes:
            if node is not None:
                self.build(node)

    def operands(self, node: ast.AST) -> None:
        for field in node._fields:
            value = getattr(node, field)
            for each in value if type(value) is list else (value,):
                if isinstance(each, ast.expr) and type(each) is not ast.Constant:
                    self.build(each)

    def add(self, kind: int, data: Any = None, note: Note | None = None) -> Step:
        step = self.graph.step(kind, data, note)
        self.here.link(step)
        self.here = step
        return step

    def go(self, target: Step | None) -> None:
        """Go to `target` for good. What is built next cannot be reached from here."""
        if target:
            self.here.link(target)
        self.here = self.graph.step()

    def stop(self, node: ast.AST, raised: Raised) -> None:
        """Raise for certain."""
        self.may_raise(node, raised)
        self.graph.stops.append(self.here)
        self.go(None)

    def loops(self) -> list[exits.Loop]:
        """Those that are open, innermost first."""
        loops, block = [], self.block
        while block:
            loops += [block] if isinstance(block, exits.Loop) else []
            block = block.outer
        return loops

    @contextmanager
    def within(self, kind: str, node: ast.AST) -> Iterator[None]:
        """Build a block, and mark every way out of it if statements are marked."""
        if not self.detail.marks_statements:
            yield
            return
        outer, frame = self.block, s.Frame(kind, node, None)
        self.block = exits.Cleanup(self.graph, outer, lambda: self.graph.step(g.LEAVE, frame))
        yield
        self.block = outer
        self.add(g.LEAVE, frame)

    def exception_names(self, types: ast.expr | None) -> list[str]:
        """A builtin's name has no dot, and any other has one."""
        names = []
        for each in getattr(types, "elts", [types]) if types else ():
            spelt = spelling(each)
            name = self.queries.query(qualified_name, self.scope, spelt) or f".{spelt}"
            names.append(exits.UNNAMED if spelt[-1] in "?)" else name.removeprefix("builtins."))
        return names if types else ["BaseException"]

    def join(self, *ends: Step) -> Step:
        self.here = self.graph.step()
        for end in ends:
            end.link(self.here)
        return self.here

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Build a branch, and come back to where it started."""
        start = self.here
        yield
        self.here = start

    def assume(self, facts: Iterable[Fact], note: Note | None = None) -> Step:
        return self.add(g.ASSUME, tuple(facts), note)

    def assign(self, key: str, *facts: Fact) -> None:
        self.add(g.ASSIGN, Assignment(key, facts))

    def run_other_code(self) -> None:
        if self.detail.marks_other_code:
            self.add(g.OTHER_CODE)

    def may_raise(self, node: ast.AST, raised: Raised = ANYTHING) -> None:
        """For an operation, which may also run other code, such as a special method."""
        self.run_other_code()
        self._raise_from(node, raised)

    def _raise_from(self, node: ast.AST, raised: Raised) -> None:
        if route := self.block and self.block.route(raised):
            turn = Turn.RAISES if raised.is_exact else Turn.MAY_RAISE
            step = self.graph.step(g.EXCEPTION, None, Note(node, turn, node))
            self.here.link(step)
            step.link(route)

    def inner_scope(self, node: ast.AST, scope_type: str) -> Scope | None:
        if self.scope not in self._children:
            self._children[self.scope] = {
                (header_of(child), child.type): child for child in self.scope.children
            }
        return self._children[self.scope].get((node, scope_type))

    @contextmanager
    def inside(self, scope: Scope | None) -> Iterator[None]:
        outer, self.scope = self.scope, scope or self.scope
        yield
        self.scope = outer

    def read(self, node: ast.Name) -> None:
        name = self.scope.mangle(node.id)
        owner = self.scope.owner(name)
        if name in self.names:
            variables = self.graph.variable(owner, name)
            if owner.type == s.CLASS and name in owner.bound and type(node.ctx) is not ast.Del:
                variables |= self.graph.variable(owner.module, name)
            access = Access(name, node, self.scope, variables, _READING_ROLES[type(node.ctx)])
            if route := self.block and self.block.route(exits.NAME_ERROR):
                with self.aside():
                    self.add(g.FAIL, access, Note(node, Turn.RAISES, node)).link(route)
            self.add(g.READ, access)
        elif self.block and owner.parent and _may_be_unbound(self.scope.unit, name):
            self._raise_from(node, HARDLY_ANYTHING)
        if not owner.parent and self.block:
            is_there = self.queries.query(is_available, name)
            self._raise_from(node, HARDLY_ANYTHING if is_there else _MISSING_NAME)
        if self.binders:
            self.bind_through(name, node)

    def bind_unseen(self, node: ast.AST) -> None:
        """From here on any of the module's variables may be there, as when it is reloaded."""
        module = self.graph.host
        if not module.parent:
            for name in sorted(self.names & module.bound.keys()):
                variable = self.graph.variable(module, name)
                self.add(g.BIND, Access(name, node, module, variable, s.GUESSED))

    def bind_through(self, definition: str, node: ast.AST) -> None:
        """Once a function that binds a variable is in use, the variable counts as bound."""
        for name in sorted(self.binders.get(definition, ())):
            host = self.graph.host
            variable = self.graph.variable(host.owner(name), name)
            self.add(g.BIND, Access(name, node, self.scope, variable, s.GUESSED))

    def bind(self, written: str, node: ast.AST, role: int, value: ast.expr | None = None) -> None:
        self.change_binding(g.BIND, written, node, role)
        key = self.of_name(written)
        self.add(g.ASSIGN, self.assignment(key, value) if value else Assignment(key))

    def change_binding(self, kind: int, written: str, node: ast.AST, role: int) -> None:
        name = self.scope.mangle(written)
        if name in self.names:
            variable = self.graph.variable(self.scope.owner(name), name)
            self.add(kind, Access(name, node, self.scope, variable, role))
