"""Whether a read can run at all, and whether it can without a test of the environment."""

import ast
from collections.abc import Collection
from enum import IntEnum
from itertools import pairwise, takewhile
from typing import Any

from scope_ls.semantics.dependencies import by_name
from scope_ls.semantics.flow.confidence.conventions import environment_of
from scope_ls.semantics.flow.feasibility.version_tests import fixed_outcome
from scope_ls.semantics.queries import Context, Queries, View
from scope_ls.semantics.scopes.definitions import header_of
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.referents import spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.semantics.summaries.callees import describe_callee
from scope_ls.syntax.tree import JUMPS, ancestors, blocks, start_of, statement_call


class Reach(IntEnum):
    NEVER = 0
    BY_ENVIRONMENT = 1
    FREELY = 2


def reach_of(context: Context, reads: list[Occurrence]) -> dict[ast.AST, Reach]:
    """By node. A function's code is as reachable as its definition, at best."""
    unit = context.unit
    outer = context.query(_of_definition, unit) if reads and unit.scope.parent else Reach.FREELY
    places = {read.node: _places(read) for read in reads}
    wanted: dict[Scope, set[ast.AST]] = {}
    last = max(places, key=start_of, default=None)
    for host, node in (place for each in places.values() for place in each):
        if _may_be_cut_off(context, host, node, last):
            wanted.setdefault(host, set()).add(node)
    names = frozenset(read.name for read in reads)
    found: dict[ast.AST, Reach] = {}
    for host, nodes in wanted.items():
        found |= _by_graph(context, host, names, nodes)
    return {
        read: min(outer, *(found.get(node, Reach.FREELY) for _, node in each))
        for read, each in places.items()
    }


def _places(read: Occurrence) -> list[tuple[Scope, ast.AST]]:
    """The read, and the definitions around it in its unit, each with the host that runs it."""
    found = [(read.scope.host, read.node)]
    while (host := found[-1][0]) is not host.unit.scope and host.parent:
        found.append((host.parent.host, header_of(host)))
    return found


def _of_definition(view: View, function: Unit) -> Reach:
    module, header = view.module.scope, function.header
    if not _may_be_cut_off(view, module, header, None):
        return Reach.FREELY
    return view.cached(_by_graph, module, frozenset[str](), None).get(header, Reach.FREELY)


def _may_be_cut_off(queries: Queries, host: Scope, node: Any, last: ast.AST | None) -> bool:
    """The gate of the graph: whether a telling test, a jump or an exit stands around or above.

    It looks above only if given the last of the unit's reads, so that one pass serves them all.
    """
    if host.unit.has_dead_code:
        return True
    for parent in ancestors(host.node, node):
        tests = parent.values if type(parent) is ast.BoolOp else [getattr(parent, "test", None)]
        if any(queries.query(_is_telling, host, test) for test in tests if test):
            return True
        if last and isinstance(node, ast.stmt):
            first = queries.query(_first_to_leave, host, parent, last)
            if first and start_of(first) < start_of(node):
                return True
        node = parent
    return False


def _first_to_leave(view: View, host: Scope, parent: ast.AST, last: ast.AST) -> ast.stmt | None:
    statements = (each for block in blocks(parent) for each in block)
    above = takewhile(lambda pair: start_of(pair[1]) <= start_of(last), pairwise(statements))
    return next((each for each, _ in above if _may_leave(view, host, each)), None)


def _may_leave(queries: Queries, host: Scope, statement: Any) -> bool:
    if type(statement) is ast.If:
        ends = [block[-1] for block in blocks(statement)]
        leaves = any(isinstance(end, JUMPS) or _may_leave(queries, host, end) for end in ends)
        return leaves and queries.query(_is_telling, host, statement.test)
    if type(statement) is ast.Assert:
        return queries.query(_is_telling, host, statement.test)
    if not (call := statement_call(statement)):
        return False
    return queries.query(describe_callee, host, spelling(call.func)).summary.never_returns


@by_name
def _is_telling(view: View, scope: Scope, test: ast.expr) -> bool:
    if type(test) is ast.BoolOp:
        return any(_is_telling(view, scope, each) for each in test.values)
    if type(test) is ast.UnaryOp:
        return _is_telling(view, scope, test.operand)
    is_fixed = type(test) is ast.Constant or fixed_outcome(view, scope, test) is not None
    return is_fixed or bool(environment_of(view, scope, test))


def _by_graph(
    queries: Queries, host: Scope, names: frozenset[str], nodes: Collection[ast.AST] | None
) -> dict[ast.AST, Reach]:
    """For these reads and definitions of the host, or for all."""
    from scope_ls.semantics.flow.cfg import graph as g
    from scope_ls.semantics.flow.cfg.build import build_graph
    from scope_ls.semantics.flow.cfg.builder import Detail
    from scope_ls.semantics.flow.cfg.walks import later, reachable

    def is_free(step: g.Step) -> bool:
        test = step.note.node if step.note and step.note.outcome is not None else None
        return step.kind != g.AFTER_EXIT and not (
            test and queries.query(environment_of, host, test)
        )

    with build_graph(host, names, queries, Detail(is_whole=True)) as graph:
        live = later([graph.entry], {g.AFTER_EXIT})
        free = reachable([graph.entry], lambda step: filter(is_free, step.after))
        found: dict[ast.AST, Reach] = {}
        for step in graph.steps:
            node = step.data.node if step.kind == g.READ else step.data
            if step.kind in (g.READ, g.CLOSURE) and (nodes is None or node in nodes):
                reach = Reach((step in live) + (step in free))
                found[node] = max(found.get(node, reach), reach)
        return found
