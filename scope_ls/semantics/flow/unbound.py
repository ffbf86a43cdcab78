"""Verdicts on the reads that the first flow pass doubts."""

import ast
from contextlib import suppress
from functools import cached_property
from typing import Any

from scope_ls.semantics import verdicts as v
from scope_ls.semantics.flow import guards
from scope_ls.semantics.flow.catching import blames_preparation
from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.build import build_graph
from scope_ls.semantics.flow.cfg.graph import Access, Graph, Step
from scope_ls.semantics.flow.confidence.failing_path import FailingPath
from scope_ls.semantics.flow.confidence.reasons import grade
from scope_ls.semantics.flow.dataflow.entry import answered_anyway, bound_on_entry, is_bound_unseen
from scope_ls.semantics.flow.dataflow.states import solve
from scope_ls.semantics.flow.feasibility.search import Search, TooComplex
from scope_ls.semantics.flow.unresolved import has_cells, is_available
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.verdicts import Place, UnboundRead
from scope_ls.syntax.tree import LOOPS, ancestors, contains

_BLOCKS = (*LOOPS, ast.If, ast.Try, ast.Match)


def unbound_reads(context: Context, host: Scope, names: set[str]) -> list[UnboundRead]:
    if not host.parent:
        names = names - context.query(answered_anyway, frozenset(names))
    if not names:
        return []
    graph = build_graph(host, frozenset(names), context, with_calls=True)
    solve(graph, bound_on_entry(context, graph))
    found = _Judge(context, graph).verdicts()
    graph.release()
    return found


def _may_fail(step: Step) -> bool:
    variables: int = step.data.variables
    return step.unbound & variables == variables


class _Judge:
    def __init__(self, context: Context, graph: Graph) -> None:
        self.context = context
        self.graph = graph
        self.host = graph.host
        self.search = Search(graph)
        self.reads: dict[ast.AST, list[Step]] = {}
        """A `while` test is built twice, and a closure is read at each of its calls."""
        self.bindings: dict[str, list[Step]] = {}
        self.unbound_names: set[str] = set()
        for step in graph.steps:
            if step.kind == g.READ:
                self.reads.setdefault(step.data.node, []).append(step)
            elif step.kind == g.BIND:
                self.bindings.setdefault(step.data.name, []).append(step)
            elif step.kind == g.UNBIND:
                self.unbound_names.add(step.data.name)

    def verdicts(self) -> list[UnboundRead]:
        suspects = {
            node: steps
            for node, steps in self.reads.items()
            if any(map(_may_fail, steps)) and not self._is_missing(steps[0].data)
        }
        can_raise = {step.data.node for step in self.graph.steps if step.kind == g.FAIL}
        found: dict[ast.AST, UnboundRead] = {}
        # A read that fails opens a way to the handlers, and so to other reads.
        while True:
            for node, steps in suspects.items():
                if node not in found and (verdict := self._verdict(steps)):
                    found[node] = verdict
            if (failing := can_raise & found.keys()) == self.search.failing:
                break
            self.search.failing = failing
        found |= self._first_failures(found)
        return [self._in_cells(each) for each in found.values() if not self._guarded(each)]

    def _first_failures(self, found: dict[ast.AST, UnboundRead]) -> dict[ast.AST, UnboundRead]:
        """One gap often skips several bindings, and then only the first read gets to fail."""
        shown: dict[ast.AST, UnboundRead] = {
            node: verdict
            for node, verdict in found.items()
            if type(verdict) is v.SometimesUnbound and not verdict.reason
        }
        if len({verdict.read.name for verdict in shown.values()}) < 2:
            return {}
        self.search.succeeding = {
            step
            for node in shown
            for step in self.reads[node]
            if not step.data.call and step.data.variables.bit_count() == 1
        }
        with suppress(TooComplex):
            for node, verdict in shown.items():
                later = verdict._replace(reason="though another variable's read fails first")
                shown[node] = self._by_path(self.reads[node]) or later
        return shown

    def _is_missing(self, access: Access) -> bool:
        """A name that the module lacks altogether has a rule of its own."""
        is_global = not access.scope.owner(access.name).parent
        return is_global and not self.context.query(is_available, access.name)

    def _guarded(self, verdict: UnboundRead) -> bool:
        read = verdict.read
        raises = "UnboundLocalError" if read.owner.parent else "NameError"
        return self.context.query(guards.is_looked_up, read.scope, read.name) or any(
            guards.is_caught(ancestors(place.scope.unit.node, place.node), place.node, raises)
            for place in (Place(read.node, read.scope), verdict.call)
            if place
        )

    def _verdict(self, steps: list[Step]) -> UnboundRead | None:
        direct = [step for step in steps if not step.data.call]
        access: Access = steps[0].data
        read = access.occurrence
        # What one call of a function leaves in a global, the next call finds there.
        carries_over = self.host.parent is not None and read.owner.host is not self.host
        if direct and not any(step.bound & access.variables for step in direct):
            unbinder = self._unbinder(direct)
            if carries_over and not unbinder:
                is_sure = not self._can_bind(access)
            else:
                is_sure = not self.context.query(is_bound_unseen, access.scope, access.name)
            if is_sure:
                return v.AlwaysUnbound(read, unbinder)
        try:
            verdict = self._by_path(steps)
        except TooComplex:
            return v.SometimesUnbound(read, reason="there are too many paths to follow")
        return None if carries_over and verdict and not verdict.unbinder else verdict

    def _by_path(self, steps: list[Step]) -> UnboundRead | None:
        read, verdict = steps[0].data.occurrence, None
        bindings = [each.data.node for each in self.bindings.get(read.name, ())]
        doubted: set[Step] = set()
        while found := self._path(steps, doubted):
            path = FailingPath(self.host, found, bindings)
            verdict = grade(self.context, path, read)
            if not blames_preparation(path):
                break
            # Another path may have a likelier culprit.
            doubted.add(path.exceptions[-1][0])
        return verdict

    def _path(self, steps: list[Step], avoided: set[Step]) -> list[Step] | None:
        direct = [step for step in steps if not step.data.call]
        for barred in ({g.UNLIKELY, g.NO_ITERATION}, {g.UNLIKELY}):
            for step in filter(_may_fail, direct or steps):
                if path := self.search.path_to(step, barred, self._dead_ends(step.data) | avoided):
                    return path
        return None

    @cached_property
    def _certain(self) -> list[tuple[Step, Any]]:
        """The reads that always fail, each with the branching statement around it."""
        found = []
        for steps in self.reads.values():
            for step in steps:
                if not step.data.call and _may_fail(step) and not step.bound & step.data.variables:
                    around = ancestors(self.host.unit.node, step.data.node)
                    found += [(step, node) for node in around if isinstance(node, _BLOCKS)][:1]
        return found

    def _dead_ends(self, access: Access) -> set[Step]:
        """A read that always fails ends its branch. It hides no fault that merely follows it."""
        return {step for step, block in self._certain if not contains(block, access.candidate)}

    def _can_bind(self, access: Access) -> bool:
        bindings = self.bindings.get(access.name, ())
        return any((step.bound | step.unbound) & access.variables for step in bindings)

    def _unbinder(self, steps: list[Step]) -> Occurrence | None:
        """The nearest `del` or handler's end, if every run to these steps comes through one."""
        access: Access = steps[0].data
        if access.name not in self.unbound_names:
            return None
        seen, queue, found = set(steps), list(steps), None
        for step in queue:
            if step is self.graph.entry:
                return None
            if step.kind == g.UNBIND and step.data.variables & access.variables:
                found = found or step.data.occurrence
            else:
                queue += [each for each in step.before if each not in seen]
                seen.update(step.before)
        return found

    def _in_cells(self, verdict: UnboundRead) -> UnboundRead:
        """Cells run in any order, so a variable that another cell binds may well be there."""
        if self.host.parent or not self.context.query(has_cells):
            return verdict
        at = (verdict.call or verdict.read).node.lineno
        first = min(at, verdict.unbinder.node.lineno) if verdict.unbinder else at
        bindings = self.bindings.get(verdict.read.name, ())
        last = max([at, *(step.data.node.lineno for step in bindings)])
        if any(first < line <= last for line in self.host.unit.source.cell_starts):
            return v.SometimesUnbound(*verdict[:4], reason="if the cells run in order")
        return verdict
