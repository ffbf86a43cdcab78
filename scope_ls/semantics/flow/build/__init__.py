"""From a tree to its control-flow graph."""

import ast
from typing import Any

from scope_ls.semantics import scope as s
from scope_ls.semantics.collect.definitions import parameter_nodes
from scope_ls.semantics.flow import graph as g
from scope_ls.semantics.flow import library
from scope_ls.semantics.flow.build import blocks, calls, statements
from scope_ls.semantics.flow.build.builder import Builder, builds
from scope_ls.semantics.flow.build.exits import Handler, Raised
from scope_ls.semantics.flow.build.expressions import assign, bind, branch, consume, store
from scope_ls.semantics.flow.build.iteration import build_loop
from scope_ls.semantics.flow.build.patterns import match_pattern
from scope_ls.semantics.flow.build.subjects import is_filled, literal
from scope_ls.semantics.flow.graph import Graph, Note, Step
from scope_ls.semantics.flow.summaries import is_named_like_an_exit, swallows, values_of_parameter
from scope_ls.semantics.flow.values import TRUE, equals
from scope_ls.semantics.questions import Asker
from scope_ls.semantics.scope import Scope
from scope_ls.syntax.tree import dotted_name, last_name, own_nodes

# Importing these fills the table of builds.
__all__ = ["blocks", "build_graph", "calls", "statements"]


def build_graph(
    host: Scope, names: frozenset[str], asker: Asker, with_calls: bool = False
) -> Graph:
    """The graph of a module, a function, a lambda or a generator expression."""
    builder = Builder(host, names, asker, with_calls)
    start = builder.here = builder.graph.step()
    node = host.node
    if host.type in (s.FUNCTION, s.LAMBDA):
        _parameters(builder, host)
    if host.type in (s.FUNCTION, s.MODULE):
        builder.build_all(node.body)
    elif host.type == s.LAMBDA:
        builder.build(node.body)
    elif host.type == s.GENERATOR and host.parent:
        builder.scope = host.parent
        consume(builder, node)
    else:
        builder.build(node if host.type == s.TYPE_VARIABLE else node.value)
    builder.go(builder.exit)
    builder.here = builder.graph.entry
    builder.assume([(flag, equals(False)) for flag in builder.never_yet]).link(start)
    return builder.graph


def _parameters(builder: Builder, host: Scope) -> None:
    for each in parameter_nodes(host.node.args):
        builder.bind(each.arg, each, s.PARAMETER)
        if each.annotation and (source := builder.asker.ask(values_of_parameter, host, each.arg)):
            values = builder.elements(ast.parse(source, mode="eval").body)
            builder.assume([(builder.of_name(each.arg), equals(*values))] if values else [])
