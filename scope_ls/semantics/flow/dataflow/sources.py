"""Which bindings may give a read its value, on the paths that are likely."""

import ast
from collections.abc import Iterator

from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import own_bindings
from scope_ls.semantics.scopes.occurrences import Occurrence, bindings_of
from scope_ls.semantics.scopes.scope import Scope


def bindings_elsewhere(view: View, owner: Scope, name: str) -> list[Occurrence]:
    """Those that other scopes make, through `global`, `nonlocal` or a comprehension's walrus."""
    if owner.parent:
        scopes = [each for each in view.depend_on_scope(owner).unit.scopes if name in each.declared]
    else:
        view.dependencies.add(name)
        is_shared = name in view.module.global_roles
        scopes = list(view.module.global_binders(name)) if is_shared else []
    return [
        each
        for scope in scopes
        if scope is not owner and view.depend_on_scope(scope).owner(name) is owner
        for each in bindings_of(scope, name)
        if each.role & s.STORES
    ]


def all_bindings(view: View, owner: Scope, name: str) -> list[Occurrence]:
    """Those that give the variable a value."""
    own = [Occurrence(*e, owner) for e in own_bindings(view, owner, name) if e.role & s.STORES]
    return own + bindings_elsewhere(view, owner, name)


def possible_bindings(view: View, read: Occurrence) -> list[Occurrence]:
    """All of the variable's, unless its owner makes the read and every binding itself."""
    host = read.scope.host
    bindings, needs_graph = view.cached(_of_variable, read.owner, read.name)
    if not needs_graph or read.owner.host is not host:
        return bindings
    return view.cached(_by_read, host, read.name).get(read.node, [])


def _of_variable(view: View, owner: Scope, name: str) -> tuple[list[Occurrence], bool]:
    bindings = all_bindings(view, owner, name)
    is_builtin = not owner.parent and name in view.module.builtins
    is_own = all(each.scope.host is owner.host for each in bindings)
    return bindings, is_own and len(bindings) > (not is_builtin)


def _by_read(view: View, host: Scope, name: str) -> dict[ast.AST, list[Occurrence]]:
    """Reaching definitions, with one bit for each binding."""
    from scope_ls.semantics.flow.cfg import graph as g
    from scope_ls.semantics.flow.cfg.build import build_graph
    from scope_ls.semantics.flow.dataflow.states import reverse_postorder

    with build_graph(view.depend_on_scope(host), frozenset({name}), view) as graph:
        order = reverse_postorder(graph.entry)
        stores = [each for each in graph.steps if each.kind == g.BIND]
        bits = {step: 1 << number for number, step in enumerate(stores)}
        of_variable: dict[int, int] = {}
        for step, bit in bits.items():
            of_variable[step.data.variables] = of_variable.get(step.data.variables, 0) | bit
        arriving, stale = {graph.entry: 0}, {graph.entry}
        while stale:
            for step in filter(stale.__contains__, order):
                stale.remove(step)
                leaving = arriving[step]
                if step.kind in (g.BIND, g.UNBIND):
                    leaving = leaving & ~of_variable.get(step.data.variables, 0) | bits.get(step, 0)
                for each in step.after if step.kind not in g.IMPROBABLE else ():
                    if each not in arriving or leaving & ~arriving[each]:
                        arriving[each] = arriving.get(each, 0) | leaving
                        stale.add(each)
        masks: dict[ast.AST, int] = {}
        for step, mask in arriving.items():
            if step.kind == g.READ:
                own = mask & of_variable.get(step.data.variables, 0)
                masks[step.data.node] = masks.get(step.data.node, 0) | own
        lists = {
            mask: list(dict.fromkeys(stores[number].data.occurrence for number in _set_bits(mask)))
            for mask in set(masks.values())
        }
    return {node: lists[mask] for node, mask in masks.items()}


def _set_bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
