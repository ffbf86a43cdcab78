"""The bindings whose value a read can see."""

import ast
from collections.abc import Iterable
from typing import Any, NamedTuple

from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.build import build_graph
from scope_ls.semantics.flow.cfg.builder import Detail
from scope_ls.semantics.flow.cfg.graph import Graph, Step
from scope_ls.semantics.flow.cfg.walks import earlier, later, reachable
from scope_ls.semantics.flow.dataflow.entry import binders_elsewhere
from scope_ls.semantics.flow.dataflow.states import solve
from scope_ls.semantics.flow.feasibility.search import Search, TooComplex
from scope_ls.semantics.namespaces import class_writes, module_writes
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import header_of
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.occurrences import Occurrence, bindings_of
from scope_ls.semantics.scopes.scope import Scope


class Reaching(NamedTuple):
    bindings: list[Occurrence]
    """Those that run as part of the read's own scope."""
    elsewhere: list[Occurrence]
    """Those of other functions and generators, which may have run since."""
    may_be_unbound: bool = False
    may_fall_back: bool = False
    """The variable may be unset here, and then the module or the builtins answer."""
    may_be_injected: bool = False
    """A star import, or a write to the namespace, may have set it since."""


def reaching_bindings(module: Module, read: Occurrence) -> Reaching | None:
    """None if this is no read or never runs, or if the variable's owner runs at another time."""
    host, owner, name = read.scope.host, read.owner, read.name
    is_read = read.role in (s.READ, s.AUGMENT, s.DELETE) and type(read.node) is ast.Name
    is_bound = name in owner.bound or (not owner.parent and name in module.global_roles)
    if not (is_read and is_bound and owner.host is host and host.evaluated):
        return None
    view = View(module)
    binders, is_open = binders_elsewhere(view, owner, name), _is_open(view, owner, name)
    is_shared = bool(binders) or is_open
    own = {
        (each.node, each.role): each
        for scope in host.unit.scopes
        if name in scope.bound and scope.host is host and scope.owner(name) is owner
        for each in bindings_of(scope, name)
        if each.role & s.STORES
    }
    is_sure = name not in host.unit.suspects.get(host, ()) and not host.unit.managers
    is_only = len(own) == 1 and not is_shared and owner.bound[name] & s.GIVES_VALUE
    if is_sure and is_only and owner.type != s.CLASS:
        return Reaching(list(own.values()), [])
    with build_graph(host, frozenset({name}), view, Detail(marks_other_code=is_shared)) as graph:
        return _from_graph(module, graph, read, own, binders, is_open)


def _from_graph(
    module: Module,
    graph: Graph,
    read: Occurrence,
    own: dict[tuple[ast.AST, int], Occurrence],
    binders: list[Scope],
    is_open: bool,
) -> Reaching | None:
    host, owner, name = graph.host, read.owner, read.name
    reads = [step for step in graph.steps if step.kind == g.READ and step.data.node is read.node]
    may_be_unbound, may_fall_back = _failures(module, graph, read, reads)
    if binders or is_open:
        # Other code may bind the variable, so a read that the graph takes to fail may succeed.
        live = later([graph.entry])
    else:
        live = {step for step in graph.steps if step.bound | step.unbound}
    variable = graph.variable(owner, name)

    def ends_search(step: Step) -> bool:
        is_store = step.kind == g.BIND and (step.data.node, step.data.role) in own
        is_own_delete = step.kind == g.UNBIND and step.data.scope.host is host
        return (is_store or is_own_delete) and bool(step.data.variables & variable)

    def before(step: Step) -> Iterable[Step]:
        return () if ends_search(step) else live.intersection(step.before)

    since = reachable(live.intersection(reads), before)
    last = (step.data for step in since if step.kind == g.BIND and ends_search(step))
    bindings = _in_order({own[access.node, access.role] for access in last})
    pauses = [step for step in since if step.kind == g.OTHER_CODE]
    elsewhere = _in_order(
        each
        for scope in _made_before(graph, pauses, binders)
        for each in bindings_of(scope, name)
        if each.role & s.STORES
    )
    may_be_injected = is_open and bool(pauses)
    found = Reaching(bindings, elsewhere, may_be_unbound, may_fall_back, may_be_injected)
    return found if since else None


def _is_open(view: View, owner: Scope, name: str) -> bool:
    if owner.parent:
        return class_writes(view, owner).may_bind(name)
    return name in view.module.starred or module_writes(view).may_bind(name)


def _failures(
    module: Module, graph: Graph, read: Occurrence, steps: list[Step]
) -> tuple[bool, bool]:
    """Solves the graph. Gives whether the read may fail, and whether an outer name may answer."""
    owner, name = read.owner, read.name
    if owner.parent:
        falls_back = owner.type == s.CLASS and module.has(name)
    else:
        falls_back = name in module.implicit or name in module.starred
    own = graph.variable(owner, name)
    # A read that can fall back never fails, so it gets a second variable that is always bound.
    other = graph.variable(owner, f"outer {name}") if falls_back else 0
    for step in graph.steps:
        if other and step.kind == g.READ and step.data.variables & own:
            step.data = step.data._replace(variables=own | other)
    solve(graph, other)
    search = Search(graph)
    try:
        may_be_unbound = any(search.path_to(step, g.IMPROBABLE) for step in steps)
    except TooComplex:
        may_be_unbound = True
    return may_be_unbound, falls_back and any(step.unbound & own for step in steps)


def _made_before(graph: Graph, pauses: list[Step], scopes: list[Scope]) -> list[Scope]:
    """The scopes that can run at one of these steps: a function cannot before it is defined."""
    if not pauses:
        return []
    made = {step.data for step in earlier(pauses) if step.kind == g.CLOSURE}
    not_yet = {step.data for step in graph.steps if step.kind == g.CLOSURE} - made
    return [scope for scope in scopes if closure_holding(scope, graph.host) not in not_yet]


def closure_holding(scope: Scope, host: Scope) -> Any:
    """Of the function or generator that the host itself makes, and that holds this scope."""
    scope = scope.host
    while scope.parent and scope.parent.host is not host:
        scope = scope.parent.host
    return header_of(scope)


def _in_order(bindings: Iterable[Occurrence]) -> list[Occurrence]:
    return sorted(bindings, key=lambda binding: binding.span)
