"""Whether a copy of each captured variable, taken at a use, is as good as the variable."""

import ast

from scope_ls.rules.fixes.hoisting.obstacles import CannotMove
from scope_ls.rules.fixes.hoisting.uses import Use
from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.build import build_graph
from scope_ls.semantics.flow.cfg.builder import Detail
from scope_ls.semantics.flow.cfg.graph import Graph, Step
from scope_ls.semantics.flow.cfg.walks import later, reachable
from scope_ls.semantics.flow.dataflow.entry import binders_elsewhere
from scope_ls.semantics.flow.dataflow.reaching import closure_holding
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.tree import ancestors, contains


def check_copies(
    view: View, function: Scope, captures: dict[str, Scope], uses: list[Use], recursive: list[Use]
) -> None:
    for name, owner in captures.items():
        for binder in binders_elsewhere(view, owner, name):
            line = binder.unit.line(binder.bindings(name)[-1].node)
            raise CannotMove(
                f"another function rebinds the captured variable '{name}', on line {line}"
            )
        for use in (*uses, *recursive):
            if use.place.scope.owner(name) is not owner:
                raise CannotMove(f"on line {use.place.span.line}, '{name}' is another variable")
    # A generator, a coroutine or an inner closure reads its variables after the call is over.
    is_lazy = any(use.is_kept for use in recursive) or function.yields or function.awaits
    deferred = (each for each in function.walk() if each.host is not function)
    read_later = {name for scope in deferred for name in scope.outer}
    for host in dict.fromkeys(owner.host for owner in captures.values()):
        names = frozenset({function.name, *captures})
        with build_graph(host, names, view, Detail(is_whole=True)) as graph:
            for name, owner in captures.items():
                if owner.host is host:
                    _check_variable(graph, owner, name, uses, is_lazy or name in read_later)


def _check_variable(graph: Graph, owner: Scope, name: str, uses: list[Use], is_lazy: bool) -> None:
    variable, unit = graph.variable(owner, name), owner.unit
    changes = {
        step: None
        for step in graph.steps
        if step.kind in (g.BIND, g.UNBIND) and step.data.variables & variable
    }

    def onward(step: Step) -> list[Step]:
        is_bound = step.kind == g.BIND and step in changes
        return [] if is_bound or step.kind in g.IMPROBABLE else step.after

    unbound = reachable([graph.entry, *(e for e in changes if e.kind == g.UNBIND)], onward)
    by_node: dict[ast.AST, list[Step]] = {}
    for step in graph.steps:
        if step.kind in (g.READ, g.CLOSURE):
            by_node.setdefault(step.data if step.kind == g.CLOSURE else step.data.node, []).append(
                step
            )
    lasting: list[Step] = []
    for use in uses:
        node, scope = use.place
        # We do not know when another closure runs, so its copy counts from when that is made.
        anchor = node if scope.host is graph.host else closure_holding(scope, graph.host)
        steps = by_node.get(anchor, [])
        if anchor is not node and getattr(anchor, "name", "") == name and not anchor.decorator_list:
            steps = [each for each in changes if each.data.node is anchor]
        elif not unbound.isdisjoint(steps):
            raise CannotMove(f"'{name}' may have no value yet on line {unit.line(anchor)}")
        statement = next((e for e in ancestors(unit.node, node) if isinstance(e, ast.stmt)), node)
        walruses = (each.data.node for each in changes if each.data.role == s.WALRUS)
        is_interrupted = any(contains(statement, each) for each in walruses)
        if is_lazy or use.is_kept or anchor is not node or is_interrupted:
            lasting += [successor for step in steps for successor in step.after]
    after = later(lasting, {g.AFTER_EXIT})
    for step in filter(after.__contains__, changes):
        verb = "rebinds" if step.kind == g.BIND else "unbinds"
        line = unit.line(step.data.node)
        raise CannotMove(f"line {line} {verb} '{name}' after it is captured")
