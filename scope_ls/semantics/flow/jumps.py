"""Where a `break`, `continue` or `return` goes, read from the graph."""

import ast
from dataclasses import dataclass, field
from typing import Any

from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.build import build_graph
from scope_ls.semantics.flow.cfg.builder import Detail
from scope_ls.semantics.flow.cfg.graph import Detour, Graph, Step
from scope_ls.semantics.flow.cfg.walks import reachable
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.scope import Frame, Scope
from scope_ls.syntax.tree import contains, start_of

_DETAIL = Detail(is_whole=True, marks_statements=True, depth=0)


@dataclass
class Route:
    loops: list[Any]
    """Those around the jump, innermost first."""
    left: list[Frame] = field(default_factory=list)
    """The blocks that the jump leaves."""
    rivals: list[ast.stmt] = field(default_factory=list)
    """The statements in `finally` blocks that may take its place."""
    is_called_off: bool = False
    ended: list[Frame] = field(default_factory=list)
    """The blocks that end with the loop which a `break` leaves."""
    next_statement: ast.stmt | None = None
    next_loop: ast.AST | None = None


def route_of(view: View, scope: Scope, jump: ast.stmt) -> Route:
    with build_graph(scope.host, frozenset(), view, _DETAIL) as graph:
        step = next(
            each
            for each in reversed(graph.steps)
            if each.kind == g.STATEMENT and each.data[0] is jump
        )
        route = Route(
            [loop for loop in step.data[1] if not scope.parent or contains(scope.node, loop)]
        )
        if target := _follow_jump(graph, step, route):
            _follow_on(graph, target, route, scope)
        return route


def _follow_jump(graph: Graph, step: Step | None, route: Route) -> Step | None:
    """Returns the end of the loop, if that is where it goes."""
    while step and step.kind not in (g.LOOP_END, g.NEXT_ITERATION):
        if step.kind == g.LEAVE:
            route.left.append(step.data)
        elif detour := graph.detours.get(step):
            route.left.append(Frame(s.BEFORE_FINALLY, detour.statement, None))
            if not _comes_through(step, detour, route):
                route.is_called_off = True
                return None
            step = detour.resume
        step = _next(step)
    return step if step and step.kind == g.LOOP_END else None


def _comes_through(start: Step, detour: Detour, route: Route) -> bool:
    """Whether the `finally` body can come to its end. Adds the statements that leave it."""
    body = detour.statement.finalbody

    def is_within(node: ast.AST) -> bool:
        return any(contains(statement, node) for statement in body)

    def is_rival(step: Step) -> bool:
        node, loops = step.data if step.kind == g.STATEMENT else (None, ())
        is_loop_jump = isinstance(node, ast.Break | ast.Continue)
        return type(node) in (ast.Return, ast.Raise) or (
            is_loop_jump and not any(map(is_within, loops))
        )

    def onward(step: Step) -> list[Step]:
        is_outside = step.kind == g.STATEMENT and not is_within(step.data[0])
        is_last = (
            step is detour.end
            or is_outside
            or (is_rival(step) and type(step.data[0]) is not ast.Raise)
        )
        return [] if is_last else step.after

    steps = reachable([start], onward)
    rivals = [step.data[0] for step in steps if is_rival(step) and is_within(step.data[0])]
    route.rivals += sorted(rivals, key=start_of)
    return detour.end in steps or not rivals


def _follow_on(graph: Graph, step: Step | None, route: Route, scope: Scope) -> None:
    while step:
        if step.kind == g.LEAVE:
            route.ended.append(step.data)
        elif step.kind == g.NEXT_ITERATION:
            route.next_loop = step.data
            return
        elif step.kind == g.STATEMENT and _has_code(step.data[0], scope):
            route.next_statement = step.data[0]
            return
        detour = graph.detours.get(step)
        step = detour.resume if detour and step is detour.end else _next(step)


def _next(step: Step) -> Step | None:
    """If nothing is raised, and a loop has more to do."""
    ways = [each for each in step.after if each.kind not in (g.EXCEPTION, g.UNLIKELY)]
    return next(reversed(ways or step.after), None)


def _has_code(statement: ast.stmt, scope: Scope) -> bool:
    if type(statement) is ast.AnnAssign and statement.simple and not statement.value:
        return not scope.unit.scope.parent
    return not isinstance(statement, ast.Global | ast.Nonlocal)
