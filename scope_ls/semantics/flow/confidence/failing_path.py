"""A path on which a read fails, and the turns on it that have a bearing on that."""

import ast
from functools import cached_property
from typing import Any

from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.graph import Access, Note, Step
from scope_ls.semantics.queries import Queries
from scope_ls.semantics.scopes.occurrences import Occurrence, Place
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.triggers import Turn, Waypoint
from scope_ls.syntax.tree import ancestors, contains

_CATCHERS = (ast.Try, ast.TryStar, ast.With, ast.AsyncWith)
_MOST_WAYPOINTS = 6


class FailingPath:
    """`bindings` are the host's nodes that bind the name which is read at the last step."""

    def __init__(
        self, queries: Queries, host: Scope, steps: list[Step], bindings: list[Any]
    ) -> None:
        self.queries = queries
        self.host = host
        self.steps = steps
        self.bindings = bindings
        self.access: Access = steps[-1].data
        self.cause = self.access.cause
        self.unbinder: Occurrence | None = None
        for index, step in enumerate(steps):
            if step.kind == g.UNBIND and step.data.variables & self.access.variables:
                self.unbinder, self.steps = step.data.occurrence, steps[index:]

    def ancestors(self, node: ast.AST) -> list[Any]:
        return ancestors(self.host.unit.node, node)

    def last(self, kind: int) -> Step | None:
        return next((step for step in reversed(self.steps) if step.kind == kind), None)

    @cached_property
    def noted(self) -> dict[Step, Note]:
        return {step: step.note for step in self.steps if step.note}

    @cached_property
    def skips(self) -> dict[Step, Note]:
        """The turns taken in statements that hold a binding, and are over before the read."""
        return {
            step: note
            for step, note in self.noted.items()
            if self.holds_binding(note.within) and not self._leads_to_read(note)
        }

    @cached_property
    def guards(self) -> dict[Step, Note]:
        """The conditions under which the read stands."""
        return {
            step: note
            for step, note in self.noted.items()
            if note.outcome is not None and self._leads_to_read(note)
        }

    @cached_property
    def exceptions(self) -> dict[Step, Note]:
        """Those that skip a binding or lead to the read."""
        return {
            step: note
            for step, note in self.noted.items()
            if step.kind == g.EXCEPTION and self._is_relevant(step, note)
        }

    def waypoints(self) -> tuple[Waypoint, ...]:
        found: dict[Waypoint, None] = {}
        for index, step in enumerate(self.steps):
            is_shown = step.note and step.note.turn is not Turn.CASE_MISSES
            if is_shown and step.note and self._is_relevant(step, step.note):
                onward = self.steps[index:] if step.kind == g.EXCEPTION else ()
                caught = next((each.data for each in onward if each.kind == g.HANDLER), ())
                place = Place(step.note.node, self.host)
                found[Waypoint(place, step.note.turn, tuple(caught))] = None
        return tuple(found)[-_MOST_WAYPOINTS:]

    def catchers(self, node: ast.AST) -> list[Any]:
        """The statements around a node that may stop an exception, innermost first."""
        return [each for each in self.ancestors(node) if isinstance(each, _CATCHERS)]

    def _is_relevant(self, step: Step, note: Note) -> bool:
        """Whether a step skips a binding or leads to the read."""
        if step.kind in (g.EXCEPTION, g.FAIL):
            ends = self.cause, *self.bindings
            return any(contains(each, node) for each in self.catchers(note.node) for node in ends)
        if step.kind == g.NAMED_EXIT:
            return True
        return self._leads_to_read(note) or self.holds_binding(note.within)

    def _leads_to_read(self, note: Note) -> bool:
        return contains(note.within, self.cause)

    def holds_binding(self, node: ast.AST) -> bool:
        return any(contains(node, binding) for binding in self.bindings)
