"""The search for a path that can really be taken to a step, such as a read of an unbound name.

It runs backwards, and tracks only the expression that is tested right above the step. If the path
that it finds contradicts itself, it starts again and tracks the subject of that contradiction too.
So conditions that have no bearing on the step never multiply the paths.
"""

import ast
from collections.abc import Collection
from typing import NamedTuple

from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.graph import Graph, Step

Needs = dict[str, int]
"""For each subject, the samples that the rest of the path allows."""

_STEPS_PER_READ = 100_000
_STEPS_PER_GRAPH = 1_000_000


class TooComplex(Exception):
    """The search ran out of its budget."""


class _Demand(NamedTuple):
    """What must hold at a step for the read to fail."""

    unbound: int
    bound: int = 0
    """The variables that must be bound, for a read on the way to succeed."""
    needs: frozenset[tuple[str, int]] = frozenset()


class _Region(NamedTuple):
    """The steps that were reached with one demand, each with the way on towards the read."""

    onward: dict[Step, Step | None]
    joins: dict[Step, tuple[Step, _Demand]]


class Search:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.failing: set[ast.AST] = set()
        """The reads that are known to fail, and so to raise."""
        self.succeeding: set[Step] = set()
        """The reads that a path may pass only with their variable bound."""
        self._total = _STEPS_PER_GRAPH + 20 * len(graph.steps)
        self._budget = 0

    def path_to(
        self, read: Step, barred: Collection[int], dead_ends: Collection[Step] = ()
    ) -> list[Step] | None:
        """A feasible path from the entry, by no barred kind of step. A read fails at its end."""
        if read.kind == g.READ and not read.may_fail:
            return None
        self._budget = _STEPS_PER_READ + 20 * len(self.graph.steps)
        tracked = self._nearest_subjects(read)
        while path := self._path(read, barred, dead_ends, tracked):
            subject = self._contradiction(path)
            if subject is None:
                break
            tracked |= self.graph.copied_with(subject)
        return path

    def _nearest_subjects(self, step: Step) -> set[str]:
        while len(step.before) == 1 and not (step.kind == g.ASSUME and step.data):
            step = step.before[0]
        is_test = step.kind == g.ASSUME and step.data
        return self.graph.copied_with(step.data[0][0]) if is_test else set()

    def _path(
        self, read: Step, barred: Collection[int], dead_ends: Collection[Step], tracked: set[str]
    ) -> list[Step] | None:
        graph = self.graph
        special = graph.steps_about(tracked) | self.succeeding
        needs_unbinding = read.data and read.data.call and read.data.call.needs_unbinding
        first = _Demand(read.data.variables if read.data else 0)
        regions = {first: _Region({read: None}, {})}
        starts = [(read, first)]
        for start, demand in starts:
            onward, unbound, bound = regions[demand].onward, demand.unbound, demand.bound
            queue = [start]
            for step in queue:
                for before in step.before:
                    if before.unbound_after & unbound != unbound or before.kind in barred:
                        continue
                    if before.kind == g.FAIL and not self._can_fail(before, unbound):
                        continue
                    if bound & ~before.bound and before.kind != g.BIND:
                        continue
                    may_satisfy = bound and before.kind == g.BIND
                    if before in special or before.kind == g.UNBIND or may_satisfy:
                        earlier = self._demand_before(before, demand, tracked)
                        if earlier and earlier != demand:
                            region = regions.setdefault(earlier, _Region({}, {}))
                            if before not in region.onward:
                                region.onward[before], region.joins[before] = None, (step, demand)
                                starts.append((before, earlier))
                        if earlier != demand:
                            continue
                    if before not in onward and before not in dead_ends:
                        onward[before] = step
                        queue.append(before)
            if graph.entry in onward and not (needs_unbinding and unbound):
                return _follow(regions, graph.entry, demand)
            self._spend(len(queue) + 10)
        return None

    def _spend(self, steps: int) -> None:
        self._budget -= steps
        self._total -= steps
        if self._budget < 0 or self._total < 0:
            raise TooComplex

    def _can_fail(self, step: Step, unbound: int) -> bool:
        return bool(step.data.variables & unbound) or step.data.node in self.failing

    def _demand_before(self, step: Step, demand: _Demand, tracked: set[str]) -> _Demand | None:
        unbound, bound, known = demand
        if step.kind == g.READ:
            return _Demand(unbound, bound | step.data.variables, known)
        if step.kind == g.BIND:
            return _Demand(unbound, bound & ~step.data.variables, known)
        if step.kind == g.UNBIND:
            variables = step.data.variables
            return None if bound & variables else _Demand(unbound & ~variables, bound, known)
        needs = dict(known)
        if self._step_back(step, needs, tracked):
            return None
        return _Demand(unbound, bound, frozenset(needs.items()))

    def _contradiction(self, path: list[Step]) -> str | None:
        self._spend(2 * len(path))
        needs: Needs = {}
        for step in reversed(path):
            if step.kind in (g.ASSUME, g.ASSIGN) and (subject := self._step_back(step, needs)):
                return subject
        return None

    def _step_back(self, step: Step, needs: Needs, tracked: set[str] | None = None) -> str | None:
        """Change `needs` to what must hold before the step. Returns a subject that cannot."""
        graph = self.graph
        if step.kind == g.ASSUME:
            for subject, claim in step.data:
                if tracked is None or subject in tracked:
                    needs[subject] = needs.get(subject, -1) & graph.mask(subject, claim)
                    if not needs[subject]:
                        return str(subject)
            return None
        key, facts, copies = step.data
        for subject, claim in facts:
            if subject in needs:
                needs[subject] &= graph.mask(subject, claim)
                if not needs[subject]:
                    return str(subject)
        copied = [(source, needs[subject]) for subject, source in copies if subject in needs]
        for subject in graph.changed_by(key):
            needs.pop(subject, None)
        for source, samples in copied:
            needs[source] = needs.get(source, -1) & samples
            if not needs[source]:
                return str(source)
        return None


def _follow(regions: dict[_Demand, _Region], step: Step, demand: _Demand) -> list[Step]:
    path = [step]
    while True:
        onward, joins = regions[demand]
        if step in joins:
            step, demand = joins[step]
        elif following := onward[step]:
            step = following
        else:
            return path
        path.append(step)
