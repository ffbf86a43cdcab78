"""A path on which a read fails, and the turns on it that have a bearing on that."""

import ast
from functools import cached_property
from typing import Any

from scope_ls.semantics.flow.callers import is_called_without
from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.graph import Access, Note, Step
from scope_ls.semantics.queries import Queries
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.tree import LOOPS, ancestors, contains

_CATCHERS = (ast.Try, ast.TryStar, ast.With, ast.AsyncWith)


class FailingPath:
    """`bindings` are the host's nodes that bind the name which is read at the last step."""

    def __init__(self, host: Scope, steps: list[Step], bindings: list[Any]) -> None:
        self.host = host
        self.steps = steps
        self.bindings = bindings
        self.access: Access = steps[-1].data
        self.candidate = self.access.candidate
        self.around = self.ancestors(self.candidate)

    def is_in_script(self, queries: Queries) -> bool:
        """Whether the module's top level runs this code itself."""
        return queries.query(is_called_without, self.host, frozenset())

    def ancestors(self, node: ast.AST) -> list[Any]:
        return ancestors(self.host.unit.node, node)

    def catchers(self, node: ast.AST) -> list[Any]:
        """The statements around a node that may stop an exception, innermost first."""
        return [each for each in self.ancestors(node) if isinstance(each, _CATCHERS)]

    def passes(self, kind: int) -> bool:
        return any(step.kind == kind for step in self.steps)

    @cached_property
    def tests(self) -> list[Note]:
        """Every condition and loop on the way, with its outcome."""
        return [step.note for step in self.steps if step.note and step.kind == g.ASSUME]

    @cached_property
    def skips(self) -> list[Note]:
        """The turns taken in statements that hold a binding."""
        return [step.note for step in self.steps if step.note and self._holds_binding(step.note)]

    @cached_property
    def detours(self) -> list[Note]:
        """The `skips` in statements that are over by the time of the read."""
        return [note for note in self.skips if not self.leads_to_read(note)]

    @cached_property
    def turns(self) -> list[Note]:
        """Those that are to blame for the missing binding."""
        turns = self.detours or self.skips
        if all(type(note.within) is ast.While and note.outcome for note in turns):
            return turns + self._before_break()
        return turns

    def _before_break(self) -> list[Note]:
        """The conditions that lead out of a loop before its binding."""
        around = (each for binding in self.bindings[:1] for each in self.ancestors(binding))
        loops = [each for each in around if isinstance(each, LOOPS) and each not in self.around]
        return [
            note._replace(within=loop)
            for loop in loops[-1:]
            for note in self.tests
            if note.within is not loop and contains(loop, note.node)
        ]

    @cached_property
    def guards(self) -> list[Note]:
        """The conditions under which the read stands."""
        return [n for n in self.tests if n.outcome is not None and self.leads_to_read(n)]

    @property
    def is_cleanup(self) -> bool:
        final = [each for node in self.around for each in getattr(node, "finalbody", ())]
        return any(contains(each, self.candidate) for each in final)

    @cached_property
    def exceptions(self) -> list[tuple[Step, Any]]:
        """Those that skip a binding or lead to the read, each with the node that raises."""
        return [
            (step, step.note.node)
            for step in self.steps
            if step.kind == g.EXCEPTION and step.note and self.is_relevant(step)
        ]

    def is_relevant(self, step: Step) -> bool:
        """Whether a step skips a binding or leads to the read."""
        if not (note := step.note):
            return False
        if step.kind in (g.EXCEPTION, g.FAIL):
            ends = self.candidate, *self.bindings
            return any(contains(each, node) for each in self.catchers(note.node) for node in ends)
        return self.leads_to_read(note) or self._holds_binding(note)

    def leads_to_read(self, note: Note) -> bool:
        return contains(note.within, self.candidate)

    def _holds_binding(self, note: Note) -> bool:
        return any(contains(note.within, binding) for binding in self.bindings)
