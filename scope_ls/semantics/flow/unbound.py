"""Verdicts on the reads that the first flow pass doubts."""

import ast
import re
from collections.abc import Iterator
from functools import cached_property

from scope_ls.semantics import scope as s
from scope_ls.semantics import verdicts as v
from scope_ls.semantics.builtins import class_body_names
from scope_ls.semantics.flow import graph as g
from scope_ls.semantics.flow import guards
from scope_ls.semantics.flow.build_statements import build_graph
from scope_ls.semantics.flow.doubts import bound_nowhere_else
from scope_ls.semantics.flow.graph import Access, Graph, Step
from scope_ls.semantics.flow.missing import has_cells
from scope_ls.semantics.flow.namespaces import ANY_NAME, injected_attributes, injected_globals
from scope_ls.semantics.flow.search import Search, TooComplex
from scope_ls.semantics.flow.states import solve
from scope_ls.semantics.occurrences import Occurrence
from scope_ls.semantics.questions import Context, View
from scope_ls.semantics.scope import Scope
from scope_ls.semantics.verdicts import Place, UnboundRead, Waypoint
from scope_ls.syntax.tree import ancestors, contains

_MOST_WAYPOINTS = 8
_CELL_START = re.compile(r"^(?:pass )?# ?%%", re.MULTILINE)
_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_BLOCKS = (*_LOOPS, ast.If, ast.Try, ast.Match)


def unbound_reads(context: Context, host: Scope, names: set[str]) -> list[UnboundRead]:
    if not host.parent:
        names = names - context.ask(_answered_anyway, frozenset(names))
    if not names:
        return []
    graph = build_graph(host, frozenset(names), context, calls=True)
    solve(graph, sum(_bound_on_entry(context, graph)))
    found = _Judge(context, graph).verdicts()
    graph.release()
    return found


def _answered_anyway(view: View, names: frozenset[str]) -> set[str]:
    """Module variables that a builtin stands in for, or that are for the rule on missing names."""
    module = view.module
    inner = {name for scope in module.skeleton.scopes[1:] for name in scope.bound}
    return {
        name
        for name in names
        if name in module.implicit
        or name in module.starred
        or (name not in module.available and name not in inner)
    }


def _bound_on_entry(context: Context, graph: Graph) -> Iterator[int]:
    host = graph.host
    for (owner, name), variable in graph.variables.items():
        if owner.type == s.CLASS:
            is_generic = bool(getattr(owner.node, "type_params", None))
            made = class_body_names(context.target, is_generic) | injected_attributes(owner)
            is_bound = name in made or ANY_NAME in made or name in s.CLASS_CELLS
        elif owner.parent:
            is_bound = owner.host is not host
        else:
            is_bound = context.ask(_is_global_bound_on_entry, host, name)
        if is_bound:
            yield variable


def _is_global_bound_on_entry(view: View, host: Scope, name: str) -> bool:
    if not injected_globals(view).isdisjoint((name, ANY_NAME)):
        return True
    if not host.parent:
        return False
    return name in view.module.available and name not in bound_nowhere_else(view, host)


def _is_available(view: View, name: str) -> bool:
    return name in view.module.available


def _is_bound_unseen(view: View, owner: Scope, name: str) -> bool:
    """Whether another function binds the variable, at a time that we cannot be sure of."""
    if not owner.parent:
        return bool(view.module.global_roles.get(name, 0) & s.GIVES_VALUE)
    return any(
        name in scope.declared and scope.bound.get(name, 0) & s.GIVES_VALUE
        for scope in owner.walk()
        if scope.host is not owner.host
    )


class _Judge:
    def __init__(self, context: Context, graph: Graph) -> None:
        self.context = context
        self.graph = graph
        self.search = Search(graph)
        self.reads: dict[ast.AST, list[Step]] = {}
        """A `while` test is built twice, and a closure is read at each of its calls."""
        self.bindings: dict[str, list[Access]] = {}
        for step in graph.steps:
            if step.kind == g.READ:
                self.reads.setdefault(step.data.node, []).append(step)
            elif step.kind == g.BIND:
                self.bindings.setdefault(step.data.name, []).append(step.data)

    def verdicts(self) -> list[UnboundRead]:
        suspects = [
            steps
            for steps in self.reads.values()
            if any(map(_may_fail, steps)) and self._is_ours(steps[0])
        ]
        can_raise = {step.data.node for step in self.graph.steps if step.kind == g.FAIL}
        found: dict[ast.AST, UnboundRead] = {}
        # A read that fails opens a way to the handlers, and so to other reads.
        while True:
            for steps in suspects:
                if steps[0].data.node not in found and (verdict := self._verdict(steps)):
                    found[steps[0].data.node] = verdict
            failing = can_raise & found.keys()
            if failing == self.search.failing:
                return [each for each in found.values() if not self._is_guarded(each)]
            self.search.failing = failing

    def _is_ours(self, step: Step) -> bool:
        """A name that the module lacks altogether is reported as missing."""
        name, scope = step.data.name, step.data.scope
        return bool(scope.owner(name).parent) or self.context.ask(_is_available, name)

    def _is_guarded(self, verdict: UnboundRead) -> bool:
        read = verdict.read
        raises = "UnboundLocalError" if read.owner.parent else "NameError"
        return self.context.ask(guards.is_looked_up, read.scope, read.name) or any(
            guards.is_caught(ancestors(place.scope.unit.node, place.node), place.node, raises)
            for place in (Place(read.node, read.scope), verdict.call)
            if place
        )

    def _verdict(self, steps: list[Step]) -> UnboundRead | None:
        direct = [step for step in steps if not step.data.call]
        access: Access = steps[0].data
        role = s.READ if type(access.node.ctx) is ast.Load else s.AUGMENT
        role = s.DELETE if type(access.node.ctx) is ast.Del else role
        read = Occurrence(access.name, role, access.node, access.scope)
        never_bound = bool(direct) and not any(step.bound & access.variables for step in direct)
        is_first_call = not read.owner.parent and self.graph.host.parent
        if never_bound and is_first_call and not self._can_bind(access):
            return v.AlwaysUnbound(read, self._unbinder(direct))
        if never_bound and not self.context.ask(_is_bound_unseen_from, access.scope, access.name):
            return self._in_cells(v.AlwaysUnbound(read, self._unbinder(direct)))
        dead_ends = self._dead_ends(access)
        for barred in ({g.UNLIKELY, g.NO_PASS}, {g.UNLIKELY}):
            for step in filter(_may_fail, direct or steps):
                try:
                    path = self.search.path_to(step, barred, dead_ends)
                except TooComplex:
                    return v.SometimesUnbound(read, doubt="there are too many paths to follow")
                if path and (verdict := self._explain(read, path)):
                    is_own_global = is_first_call and not verdict.unbinder
                    return None if is_own_global else self._in_cells(verdict)
        return None

    @cached_property
    def _certain(self) -> list[tuple[Step, ast.AST]]:
        """The reads that always fail, each with the statement that holds its statement."""
        root = self.graph.host.unit.node
        found = []
        for steps in self.reads.values():
            for step in steps:
                if not step.data.call and _may_fail(step) and not step.bound & step.data.variables:
                    around = [n for n in ancestors(root, step.data.node) if isinstance(n, _BLOCKS)]
                    found += [(step, around[0])] if around else []
        return found

    def _dead_ends(self, access: Access) -> set[Step]:
        """A read that always fails ends its branch. It hides no fault that merely follows it."""
        goal = access.call.place.node if access.call else access.node
        return {step for step, block in self._certain if not contains(block, goal)}

    def _can_bind(self, access: Access) -> bool:
        """Whether an earlier call of this function can have bound its global."""
        return any(
            step.kind == g.BIND
            and (step.bound | step.unbound) & step.data.variables & access.variables
            for step in self.graph.steps
        )

    def _unbinder(self, steps: list[Step]) -> Occurrence | None:
        """The `del` or the handler that every failing run comes through."""
        variables = steps[0].data.variables
        seen, pending, found = set(steps), list(steps), None
        if not self._has_unbinding(steps[0].data):
            return None
        while pending:
            step = pending.pop()
            if step is self.graph.entry:
                break
            if step.kind == g.UNBIND and step.data.variables & variables:
                found = found or _occurrence(step.data)
                continue
            pending += [each for each in step.before if each not in seen]
            seen.update(step.before)
        return found

    def _has_unbinding(self, access: Access) -> bool:
        return bool(access.scope.bound.get(access.name, -1) & (s.DELETE | s.EXCEPT_TARGET))

    def _explain(self, read: Occurrence, path: list[Step]) -> UnboundRead | None:
        access: Access = path[-1].data
        unbinder = None
        for index, step in enumerate(path):
            if step.kind == g.UNBIND and step.data.variables & access.variables:
                unbinder, since = _occurrence(step.data), index
        tail = path[since:] if unbinder else path
        call = access.call
        details = read, unbinder, self._waypoints(access, tail), call.place if call else None
        if call and unbinder:
            doubt = None if call.is_sure else "it is passed to code that we cannot see"
            return v.OutlivedVariable(*details, doubt)
        if any(step.kind == g.NO_PASS for step in path) and not unbinder:
            return v.UnboundByLoop(*details, "a loop runs no times")
        if not unbinder and self._awaits_earlier_pass(path):
            return v.UnboundByLoop(*details, "no earlier pass of the loop has bound it")
        return v.SometimesUnbound(*details)

    def _awaits_earlier_pass(self, path: list[Step]) -> bool:
        """Whether the code seems to count on an earlier pass of a loop that holds the read."""
        step = path[-1]
        access: Access = step.data
        node = access.call.place.node if access.call else access.node
        if not step.bound & access.variables:
            return False
        chain = ancestors(self.graph.host.unit.node, node)
        loops = [each for each in chain if isinstance(each, _LOOPS) and node not in each.orelse]
        loops = [each for each in loops if not each.orelse or node.lineno < each.orelse[0].lineno]
        if not loops:
            return False
        inside = [b.node for b in self.bindings.get(access.name, ()) if contains(loops[-1], b.node)]
        # An exception that skips the binding, or a chain of cases with a gap, is no such plan.
        skipped = any(
            each.kind == g.EXCEPTION and each.note and contains(loops[-1], each.note.node)
            for each in path
        )
        earlier = {each for each in inside if each.lineno < node.lineno}
        is_gap = len(earlier) > 1 and len(earlier) == len(set(inside))
        return bool(inside) and not (skipped and earlier) and not is_gap

    def _waypoints(self, access: Access, path: list[Step]) -> tuple[Waypoint, ...]:
        """The turns that skip a binding, and those that lead to the read."""
        host = self.graph.host
        goal = access.call.place.node if access.call else access.node
        marks = [goal, *(each.node for each in self.bindings.get(access.name, ()))]
        found = {
            Waypoint(Place(step.note.node, host), step.note.text): None
            for step in path
            if step.note
            and hasattr(step.note.node, "lineno")
            and (
                step.kind in (g.EXCEPTION, g.FAIL)
                or any(contains(step.note.within, mark) for mark in marks)
            )
        }
        return tuple(found)[-_MOST_WAYPOINTS:]

    def _in_cells(self, verdict: UnboundRead) -> UnboundRead:
        """Cells run in any order, so a variable that a later cell binds may well be there."""
        read = verdict.read
        if self.graph.host.parent or not self.context.ask(has_cells):
            return verdict
        at = (verdict.call or read).node.lineno
        last = max((each.node.lineno for each in self.bindings.get(read.name, ())), default=0)
        starts = self.graph.host.unit.source.lines_matching(_CELL_START)
        first = verdict.unbinder.node.lineno if verdict.unbinder else at
        if any(min(first, at) < start <= max(last, at) for start in starts):
            return v.SometimesUnbound(*verdict[:4], doubt="if the cells run in order")
        return verdict


def _is_bound_unseen_from(view: View, scope: Scope, name: str) -> bool:
    owner = scope.owner(name)
    return _is_bound_unseen(view, owner.module if owner.type == s.CLASS else owner, name)


def _may_fail(step: Step) -> bool:
    variables: int = step.data.variables
    return step.unbound & variables == variables


def _occurrence(access: Access) -> Occurrence:
    return Occurrence(access.name, access.role, access.node, access.scope)
