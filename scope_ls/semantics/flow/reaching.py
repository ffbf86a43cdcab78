"""The bindings whose value a read can see."""

import ast
from typing import NamedTuple

from scope_ls.semantics import scope as s
from scope_ls.semantics.flow import graph as g
from scope_ls.semantics.flow.building import build_graph
from scope_ls.semantics.flow.graph import Step
from scope_ls.semantics.flow.search import Search, TooComplex
from scope_ls.semantics.flow.states import solve
from scope_ls.semantics.module import Module
from scope_ls.semantics.occurrences import Occurrence, bindings_of
from scope_ls.semantics.questions import View


class Reaching(NamedTuple):
    bindings: list[Occurrence]
    may_be_unbound: bool
    may_fall_back: bool
    """The variable may be unset here, and then the module or the builtins answer."""


def reaching_bindings(module: Module, read: Occurrence) -> Reaching | None:
    """None if this is no read, or if the variable belongs to code that runs at another time."""
    host, owner, name = read.scope.host, read.owner, read.name
    is_read = read.role in (s.READ, s.AUGMENT, s.DELETE) and type(read.node) is ast.Name
    if not is_read or owner.host is not host or name not in owner.bound or not host.evaluated:
        return None
    own_bindings = bindings_of(owner, name)
    is_sure = name not in host.unit.doubts.get(host, ()) and not host.unit.managers
    if is_sure and owner.type != s.CLASS and len(own_bindings) == 1 and _is_alone(module, read):
        return Reaching(own_bindings, may_be_unbound=False, may_fall_back=False)
    graph = build_graph(host, frozenset({name}), View(module))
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
    steps = [step for step in graph.steps if step.kind == g.READ and step.data.node is read.node]
    search = Search(graph)
    try:
        may_be_unbound = any(search.path_to(step, {g.UNLIKELY}, set()) for step in steps)
    except TooComplex:
        may_be_unbound = True
    found = {
        step.data.node: Occurrence(name, step.data.role, step.data.node, step.data.scope)
        for step in _last_bindings(steps)
        if step.data.role != s.GUESSED
    }
    graph.release()
    bindings = sorted(found.values(), key=lambda binding: binding.span)
    may_fall_back = falls_back and any(step.unbound & own for step in steps)
    return Reaching(bindings, may_be_unbound, may_fall_back) if steps else None


def _is_alone(module: Module, read: Occurrence) -> bool:
    """Whether only its owner's own statements bind the variable."""
    owner, name = read.owner, read.name
    is_declared = any(name in scope.declared for scope in owner.unit.scopes)
    return (
        bool(owner.bound[name] & s.GIVES_VALUE)
        and not is_declared
        and name not in module.global_roles
    )


def _last_bindings(reads: list[Step]) -> list[Step]:
    found, seen, pending = [], set(reads), list(reads)
    while pending:
        for step in pending.pop().before:
            if step in seen or not step.bound | step.unbound:
                continue
            seen.add(step)
            if (
                step.kind not in (g.BIND, g.UNBIND)
                or not step.data.variables & reads[0].data.variables
            ):
                pending.append(step)
            elif step.kind == g.BIND:
                found.append(step)
    return found
