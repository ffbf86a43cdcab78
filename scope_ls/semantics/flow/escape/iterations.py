"""Closures that outlive an iteration of their loop, and read a variable that it rebinds."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property

from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.build import build_graph
from scope_ls.semantics.flow.cfg.graph import Graph, Step
from scope_ls.semantics.flow.escape.analysis import (
    Escape,
    EscapeAnalysis,
    State,
    handle_of,
)
from scope_ls.semantics.flow.escape.captures import Capture
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import header_of
from scope_ls.semantics.scopes.occurrences import Occurrence, Place
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.semantics.triggers import LateBinding, Reason
from scope_ls.syntax.nodes import Broken
from scope_ls.syntax.tree import LOOPS, ancestors, start_of

_SAME_ITERATION, _NEXT_ITERATION, _REBOUND = range(3)


def late_bindings(context: Context, captures: list[Capture]) -> list[LateBinding]:
    with ExitStack() as stack:
        return _late_bindings(context, captures, stack)


def _late_bindings(
    context: Context, captures: list[Capture], stack: ExitStack
) -> list[LateBinding]:
    graphs: dict[Scope, _Steps] = {}
    found: dict[ast.AST, LateBinding] = {}
    for closure, rebinding in captures:
        owner, name = rebinding.scope, rebinding.name
        if any(
            type(candidate.node) is Broken and candidate.scope is owner
            for candidate in owner.unit.candidates
        ):
            continue
        steps = graphs.setdefault(owner.host, _Steps(context, owner.host, stack))
        iterations = _Iterations(steps, closure, rebinding)
        is_loop = owner.type not in s.COMPREHENSIONS
        escape = EscapeAnalysis(context, owner, iterations.uses if is_loop else None).of_closure(
            closure, name
        )
        if (
            escape.state < State.UNKNOWN
            or not escape.place
            or (is_loop and not iterations.goes_on())
        ):
            continue
        if read := context.query(_first_read, handle_of(closure, owner), name):
            reason = None if escape.state is State.ESCAPES else Reason.UNKNOWN_CALLEE
            found.setdefault(read.node, LateBinding(read, closure, rebinding, escape.place, reason))
    return list(found.values())


def _first_read(view: View, handle: Scope | Unit, name: str) -> Occurrence | None:
    """None if the closure also assigns the variable, for then it is meant to be shared."""
    closure = view.scope_of(handle)
    owner = closure.owner(name)
    scopes = [scope for scope in closure.walk() if scope.owner(name) is owner]
    if any(name in scope.bound for scope in scopes):
        return None
    reads = [
        Occurrence(name, s.READ, node, scope)
        for scope in scopes
        for node, is_evaluated in scope.reads()
        if is_evaluated and scope.mangle(node.id) == name
    ]
    return min(reads, key=lambda read: start_of(read.node), default=None)


class _Steps:
    """A host's graph, built only if some closure is not plainly used at once."""

    def __init__(self, context: Context, host: Scope, stack: ExitStack) -> None:
        self.stack = stack
        self.context = context
        self.host = host

    @cached_property
    def graph(self) -> Graph:
        scopes = [scope for scope in self.host.unit.scopes if scope.host is self.host]
        names = frozenset(name for scope in scopes for name in scope.bound)
        return self.stack.enter_context(build_graph(self.host, names, self.context))

    @cached_property
    def by_node(self) -> dict[ast.AST, list[Step]]:
        found: dict[ast.AST, list[Step]] = {}
        for step in self.graph.steps:
            if step.kind in (g.READ, g.BIND, g.CLOSURE):
                node = step.data if step.kind == g.CLOSURE else step.data.node
                found.setdefault(node, []).append(step)
        return found


class _Iterations:
    """Where control goes after a closure is made, and whether its variable has changed by then."""

    def __init__(self, steps: _Steps, closure: Scope, rebinding: Occurrence) -> None:
        self.steps = steps
        self.node = header_of(closure)
        self.rebinding = rebinding

    @cached_property
    def _loops(self) -> set[ast.AST]:
        return set(ancestors(self.rebinding.scope.unit.node, self.node))

    @cached_property
    def _last_line(self) -> int:
        """Of the outermost loop. Once past it, control never comes to another iteration."""
        loops = [node for node in self._loops if isinstance(node, LOOPS)]
        return max((node.end_lineno or 0 for node in loops), default=self.node.end_lineno or 0)

    def goes_on(self, node: ast.AST | None = None) -> bool:
        starts = self.steps.by_node.get(node or self.node)
        # A closure within a generator expression has no step of its own.
        return not starts or any(phase == _REBOUND for _, phase in self._after(starts, 0))

    def uses(self, place: Place, name: str) -> list[Place | Escape] | None:
        starts = self.steps.by_node.get(place.node)
        if not starts:
            return None
        variable = self.steps.graph.variable(place.scope.owner(name), name)
        found: list[Place | Escape] = []
        for step, phase in self._after(starts, variable):
            if step.kind == g.READ and step.data.variables & variable:
                read = Place(step.data.node, step.data.scope)
                if phase == _REBOUND:
                    found.append(Escape(State.ESCAPES, read))
                elif self.goes_on(read.node):
                    found.append(read)
        return found

    def _after(self, starts: Iterable[Step], until_bound: int) -> Iterator[tuple[Step, int]]:
        captured = self.steps.graph.variable(self.rebinding.scope, self.rebinding.name)
        queue = [(after, _SAME_ITERATION) for step in starts for after in step.after]
        seen = set(queue)
        for step, phase in queue:
            yield step, phase
            variables = step.data.variables if step.kind in (g.BIND, g.UNBIND) else 0
            if step.kind in g.IMPROBABLE or variables & until_bound:
                continue
            if variables and phase != _REBOUND and step.data.node.lineno > self._last_line:
                continue
            if step.kind == g.NEXT_ITERATION and step.data in self._loops:
                phase = max(phase, _NEXT_ITERATION)
            elif variables & captured and phase:
                phase = _REBOUND
            onward = [(after, phase) for after in step.after if (after, phase) not in seen]
            seen.update(onward)
            queue += onward
