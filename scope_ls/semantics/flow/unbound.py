"""Settles the reads that the definite-assignment pass could not prove bound."""

import ast
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from scope_ls.semantics.flow import probes
from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.build import build_graph
from scope_ls.semantics.flow.cfg.builder import Detail
from scope_ls.semantics.flow.cfg.graph import Access, Call, Graph, Step
from scope_ls.semantics.flow.cfg.walks import later
from scope_ls.semantics.flow.confidence.failing_path import FailingPath
from scope_ls.semantics.flow.confidence.reasons import reason_to_lower
from scope_ls.semantics.flow.dataflow.entry import answered_anyway, bound_on_entry, is_bound_unseen
from scope_ls.semantics.flow.dataflow.states import solve
from scope_ls.semantics.flow.feasibility.search import Search, TooComplex
from scope_ls.semantics.namespaces import module_writes
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.availability import has_cells, is_available
from scope_ls.semantics.scopes.occurrences import Occurrence, Place
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.triggers import OpenRead, Reason, UnboundRead
from scope_ls.syntax.tree import LOOPS, ancestors, contains

_MOST_DETOURS = 8
_LOWERING = g.IMPROBABLE | {g.NAMED_EXIT}
_BLOCKS = (*LOOPS, ast.If, ast.Try, ast.Match)


def unbound_reads(context: Context, host: Scope, names: set[str]) -> list[UnboundRead | OpenRead]:
    if not host.parent:
        names = names - context.query(answered_anyway, frozenset(names))
    if not names:
        return []
    with build_graph(host, frozenset(names), context, Detail(follows_calls=True)) as graph:
        solve(graph, bound_on_entry(context, graph))
        found = _Reads(context, graph).unbound_reads()
        maybe_bound = {
            step.data.node
            for step in graph.steps
            if step.kind == g.READ and step.bound & step.data.variables
        }
    return [each if each.read.node in maybe_bound else _if_open(context, each) for each in found]


def reads_after(
    context: Context, statements: Sequence[ast.stmt], reads: list[Occurrence]
) -> list[UnboundRead]:
    """Those reads in functions that fail if these statements of the module take some path."""
    module, names = context.unit.scope, frozenset(read.name for read in reads)
    with build_graph(module, names, context, Detail(statements=statements)) as graph:
        for name, _, node, scope in reads:
            call = Call(Place(scope.unit.header, module))
            access = Access(name, node, scope, graph.variable(module, name), call=call)
            graph.exit.link(graph.step(g.READ, access))
        solve(graph, 0)
        found = _Reads(context, graph).unbound_reads(only={read.node for read in reads})
    return [each._replace(call=None) for each in found if not each.reason and not each.unbinder]


def _if_open(context: Context, unbound: UnboundRead) -> UnboundRead | OpenRead:
    """What opens the namespace may well bind a name that the module goes on to bind itself."""
    if unbound.read.owner.parent or unbound.unbinder:
        return unbound
    opener = context.query(module_writes).opener
    return OpenRead(unbound.read, opener) if opener else unbound


class _Reads:
    def __init__(self, context: Context, graph: Graph) -> None:
        self.context = context
        self.graph = graph
        self.host = graph.host
        self.search = Search(graph)
        self.reads: dict[ast.AST, list[Step]] = {}
        """A `while` test is built twice, and a closure is read at each of its calls."""
        self.bindings: dict[str, list[Step]] = {}
        self.unbound_names: set[str] = set()
        self.no_iteration: dict[ast.AST, list[Step]] = {}
        for step in graph.steps:
            if step.kind == g.READ:
                self.reads.setdefault(step.data.node, []).append(step)
            elif step.kind == g.BIND:
                self.bindings.setdefault(step.data.name, []).append(step)
            elif step.kind == g.UNBIND:
                self.unbound_names.add(step.data.name)
            elif step.kind == g.NO_ITERATION:
                self.no_iteration.setdefault(step.data, []).append(step)

    def unbound_reads(self, only: Collection[ast.AST] = ()) -> list[UnboundRead]:
        suspects = {
            node: steps
            for node, steps in self.reads.items()
            if not only or node in only
            if any(step.may_fail for step in steps) and not self._is_missing(steps[0].data)
        }
        can_raise = {step.data.node for step in self.graph.steps if step.kind == g.FAIL}
        found: dict[ast.AST, UnboundRead] = {}
        # A read that fails opens a way to the handlers, and so to other reads.
        while True:
            for node, steps in suspects.items():
                if node not in found and (result := self._settle(steps)):
                    found[node] = result
            if (failing := can_raise & found.keys()) == self.search.failing:
                break
            self.search.failing = failing
        found |= self._first_failures(found)
        return [self._in_cells(each) for each in found.values() if not self._guarded(each)]

    def _first_failures(self, found: dict[ast.AST, UnboundRead]) -> dict[ast.AST, UnboundRead]:
        """One branch often skips several bindings, and then only the first read gets to fail."""
        shown: dict[ast.AST, UnboundRead] = {
            node: result
            for node, result in found.items()
            if not (result.always_fails or result.reason)
        }
        if len({result.read.name for result in shown.values()}) < 2:
            return {}
        self.search.succeeding = {
            step
            for node in shown
            for step in self.reads[node]
            if not step.data.call and step.data.variables.bit_count() == 1
        }
        with suppress(TooComplex):
            for node, result in shown.items():
                second = result._replace(reason=Reason.EARLIER_FAILURE)
                shown[node] = self._by_path(self.reads[node]) or second
        return shown

    def _is_missing(self, access: Access) -> bool:
        """A name that the module lacks altogether has a rule of its own."""
        is_global = not access.scope.owner(access.name).parent
        return is_global and not self.context.query(is_available, access.name)

    def _guarded(self, result: UnboundRead) -> bool:
        read = result.read
        raises = "UnboundLocalError" if read.owner.parent else "NameError"
        return self.context.query(probes.is_looked_up, read.scope, read.name) or any(
            probes.is_caught(ancestors(place.scope.unit.node, place.node), place.node, raises)
            for place in (Place(read.node, read.scope), result.call)
            if place
        )

    def _settle(self, steps: list[Step]) -> UnboundRead | None:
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
            if is_sure and not self._live.isdisjoint(direct):
                return UnboundRead(read, unbinder, always_fails=True)
        try:
            result = self._by_path(steps)
        except TooComplex:
            bindings = self.bindings.get(read.name, ())
            is_first = all(each.data.node.lineno > access.cause.lineno for each in bindings)
            return UnboundRead(read, reason=None if is_first else Reason.TOO_COMPLEX)
        return None if carries_over and result and not result.unbinder else result

    def _by_path(self, steps: list[Step]) -> UnboundRead | None:
        """A path that no reason lowers, if there is one."""
        read, lowered = steps[0].data.occurrence, None
        bindings = [each.data.node for each in self.bindings.get(read.name, ())]
        avoided: set[Step] = set()
        while len(avoided) < _MOST_DETOURS and (found := self._path(steps, avoided, not lowered)):
            path = FailingPath(self.context, self.host, found, bindings)
            call = path.access.call
            result = UnboundRead(
                read, path.unbinder, path.waypoints(), call.place if call else None
            )
            if call and not call.is_sure:
                return result._replace(reason=Reason.UNKNOWN_CALLEE)
            if not (sign := reason_to_lower(path)):
                return result
            lowered = lowered or result._replace(reason=sign[0])
            if sign[1] in avoided:
                break
            avoided.add(sign[1])
        return lowered

    def _path(self, steps: list[Step], avoided: set[Step], takes_any: bool) -> list[Step] | None:
        direct = [step for step in steps if not step.data.call]
        # The fewest ways first: each loop that may be empty adds to what the search must track.
        attempts = [(_LOWERING | {g.NO_ITERATION}, avoided)]
        own = self._empty_loops(steps[0].data.name) if self.no_iteration else set()
        if not all(map(own.issuperset, self.no_iteration.values())):
            attempts.append((_LOWERING, avoided | own))
        if takes_any:
            attempts.append((g.IMPROBABLE, avoided))
        for barred, ends in attempts:
            for step in direct or steps:
                if path := self.search.path_to(step, barred, self._dead_ends(step.data) | ends):
                    return path
        return None

    def _empty_loops(self, name: str) -> set[Step]:
        """Where the loops that bind this name run no times."""
        nodes = (step.data.node for step in self.bindings.get(name, ()))
        around = {each for node in nodes for each in ancestors(self.host.unit.node, node)}
        return {step for loop in around for step in self.no_iteration.get(loop, ())}

    @cached_property
    def _live(self) -> set[Step]:
        return later([self.graph.entry], {g.AFTER_EXIT})

    @cached_property
    def _certain(self) -> list[tuple[Step, Any]]:
        """The reads that always fail, each with the branching statement around it."""
        found = []
        for steps in self.reads.values():
            for step in steps:
                if not step.data.call and step.may_fail and not step.bound & step.data.variables:
                    around = ancestors(self.host.unit.node, step.data.node)
                    found += [(step, node) for node in around if isinstance(node, _BLOCKS)][:1]
        return found

    def _dead_ends(self, access: Access) -> set[Step]:
        """A read that always fails ends its branch. It hides no fault that merely follows it."""
        return {step for step, block in self._certain if not contains(block, access.cause)}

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

    def _in_cells(self, result: UnboundRead) -> UnboundRead:
        """Cells run in any order, so a variable that another cell binds may well be there."""
        if self.host.parent or not self.context.query(has_cells):
            return result
        at = (result.call or result.read).node.lineno
        first = min(at, result.unbinder.node.lineno) if result.unbinder else at
        bindings = self.bindings.get(result.read.name, ())
        last = max([at, *(step.data.node.lineno for step in bindings)])
        if any(first < line <= last for line in self.host.unit.source.cell_starts):
            return result._replace(reason=Reason.LATER_CELL, always_fails=False)
        return result
