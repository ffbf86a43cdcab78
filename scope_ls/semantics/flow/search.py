"""The second flow pass: look for a path that can really be taken to a read of an unbound name.

The search runs backwards from the read and at first ignores all conditions. If the path that it
finds contradicts itself, it starts again and minds the subject of that contradiction. So
conditions that have no bearing on the read cost nothing, however many there are.
"""

import ast
from collections import deque
from collections.abc import Iterator

from scope_ls.semantics.flow import graph as g
from scope_ls.semantics.flow.graph import Graph, Step
from scope_ls.semantics.flow.states import leaving

Needs = dict[str, int]
"""For each subject, the samples that the rest of the path allows."""
_State = tuple[Step, int, frozenset[tuple[str, int]]]

_STATES_PER_READ = 30_000
_STATES_PER_GRAPH = 1_000_000


class TooComplex(Exception):
    """The search ran out of its budget."""


class Search:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.failing: set[ast.AST] = set()
        """The reads that are known to fail, and so to raise."""
        self._total = _STATES_PER_GRAPH + 10 * len(graph.steps)
        self._budget = 0

    def path_to(self, read: Step, barred: set[int], dead_ends: set[Step]) -> list[Step] | None:
        """A feasible path from the entry on which the read fails, by no barred kind of step."""
        minded: set[str] = set()
        self._budget = _STATES_PER_READ + 10 * len(self.graph.steps)
        while True:
            for path in self._paths(read, barred, dead_ends, minded):
                if subject := self._contradiction(path):
                    minded |= self.graph.copied_with(subject)
                    break
                if path[0] is self.graph.entry:
                    return path
            else:
                return None

    def _paths(
        self, read: Step, barred: set[int], dead_ends: set[Step], minded: set[str]
    ) -> Iterator[list[Step]]:
        """The shortest path, after its tail from before any binding, which is quicker to refute."""
        start: _State = (read, read.data.variables, frozenset())
        onward: dict[_State, _State | None] = {start: None}
        queue, offered = deque([start]), False
        needs_unbinding = read.data.call and read.data.call.needs_unbinding
        while queue:
            state = queue.popleft()
            step, unbound, needs = state
            if needs_unbinding and unbound and step is self.graph.entry:
                continue
            if step is self.graph.entry or not (offered or step.bound & unbound):
                offered = True
                yield _follow(onward, state)
            self._spend()
            for before in step.before:
                if before.kind in barred or before in dead_ends:
                    continue
                if leaving(before)[1] & unbound != unbound:
                    continue
                if before.kind == g.FAIL and not self._can_fail(before, unbound):
                    continue
                earlier = needs
                if minded and before.kind in (g.ASSUME, g.ASSIGN):
                    changed = dict(needs)
                    if self._step_back(before, changed, minded):
                        continue
                    earlier = frozenset(changed.items())
                still = unbound & ~before.data.variables if before.kind == g.UNBIND else unbound
                if (found := (before, still, earlier)) not in onward:
                    onward[found] = state
                    queue.append(found)

    def _spend(self) -> None:
        self._budget -= 1
        self._total -= 1
        if self._budget < 0 or self._total < 0:
            raise TooComplex

    def _can_fail(self, step: Step, unbound: int) -> bool:
        return bool(step.data.variables & unbound) or step.data.node in self.failing

    def _contradiction(self, path: list[Step]) -> str | None:
        needs: Needs = {}
        for step in reversed(path):
            if step.kind in (g.ASSUME, g.ASSIGN) and (subject := self._step_back(step, needs)):
                return subject
        return None

    def _step_back(self, step: Step, needs: Needs, minded: set[str] | None = None) -> str | None:
        """Change `needs` to what must hold before the step. Returns a subject that cannot."""
        graph = self.graph
        if step.kind == g.ASSUME:
            for subject, claim in step.data:
                if minded is None or subject in minded:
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


def _follow(onward: dict[_State, _State | None], state: _State | None) -> list[Step]:
    path = []
    while state:
        path.append(state[0])
        state = onward[state]
    return path
