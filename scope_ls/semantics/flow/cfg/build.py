"""From a tree to its control-flow graph."""

import ast

from scope_ls.semantics.flow.cfg import blocks, calls, statements
from scope_ls.semantics.flow.cfg.builder import Builder, Detail
from scope_ls.semantics.flow.cfg.expressions import consume
from scope_ls.semantics.flow.cfg.graph import Graph
from scope_ls.semantics.flow.feasibility.claims import equals
from scope_ls.semantics.flow.feasibility.constants import values_of_parameter
from scope_ls.semantics.queries import Queries
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.collect.definitions import parameter_nodes
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.tree import start_line

# Importing these fills the table of builds.
__all__ = ["blocks", "build_graph", "calls", "statements"]
_PLAIN = Detail()


def build_graph(
    host: Scope, names: frozenset[str], queries: Queries, detail: Detail = _PLAIN
) -> Graph:
    """The graph of a module, a function, a lambda or a generator expression.

    Only the variables that have one of `names` get steps for their reads and bindings.
    """
    builder = Builder(host, names, queries, detail)
    start = builder.here = builder.graph.step()
    node = host.node
    if host.type in (s.FUNCTION, s.LAMBDA):
        _parameters(builder, host)
    if host.type in (s.FUNCTION, s.MODULE):
        is_whole = detail.is_whole or not host.parent
        last = float("inf") if is_whole else _last_line_of_interest(builder)
        builder.build_all(
            each for each in detail.statements or node.body if start_line(each) <= last
        )
    elif host.type == s.LAMBDA:
        builder.build(node.body)
    elif host.type == s.GENERATOR and host.parent:
        builder.scope = host.parent
        consume(builder, node)
    else:
        builder.build(node if host.type == s.TYPE_VARIABLE else node.value)
    builder.go(builder.graph.exit)
    builder.here = builder.graph.entry
    builder.assume([(flag, equals(False)) for flag in builder.never_yet]).link(start)
    return builder.graph


def _last_line_of_interest(builder: Builder) -> float:
    """No later statement of a function's body can bear on a read of the builder's names."""
    host, names, last = builder.graph.host, builder.names, 0
    for item in host.trace:
        if type(item) is ast.Name:
            if item.id in names or (item.id[0] == "_" and host.mangle(item.id) in names):
                last = max(last, item.lineno)
        elif type(item) is s.Binding:
            last = max(last, item.node.lineno) if item.name in names else last
        elif type(item) is Scope and any(map(builder.concerns, item.walk())):
            if any(inner.type not in s.RUNS_IN_PLACE for inner in item.walk()):
                return float("inf")
            last = max(last, item.node.lineno)
    return last


def _parameters(builder: Builder, host: Scope) -> None:
    for each in parameter_nodes(host.node.args):
        builder.bind(each.arg, each, s.PARAMETER)
        if each.annotation and (
            source := builder.queries.query(values_of_parameter, host, each.arg)
        ):
            values = builder.elements(ast.parse(source, mode="eval").body)
            builder.assume([(builder.of_name(each.arg), equals(*values))] if values else [])
