"""The order in which CPython collects names, where a trace has the order in which they run.

It shows only around inlined comprehensions: the first of them to mention a name decides where
the code around them keeps it.
"""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.semantics.scopes.scope import Binding, Scope, TraceItem
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.semantics.versions import HANDLERS_COLLECTED_BEFORE_ELSE, Version


def in_collection_order(scope: Scope) -> list[TraceItem]:
    """The occurrences and inner scopes of a trace."""
    nodes = _walk([scope.node], scope.unit.dialect.target)
    rank = {node: index for index, node in enumerate(nodes)}
    items = [item for item in scope.trace if type(item) is not int]
    return sorted(items, key=lambda item: rank.get(_node_of(item), len(rank)))


def _node_of(item: TraceItem) -> Any:
    if type(item) is Unit:
        return item.header
    if type(item) is Scope:
        return item.node.annotation if type(item.node) is ast.AnnAssign else item.node
    return item.node if type(item) is Binding else item


def _walk(nodes: list[Any], target: Version) -> Iterator[ast.AST]:
    """Each node after its parts."""
    for node in nodes:
        if type(node) is list:
            yield from _walk(node, target)
        elif isinstance(node, ast.AST):
            yield from _walk(_parts(node, target), target)
            yield node


def _parts(node: Any, target: Version) -> list[Any]:
    generic = getattr(node, "type_params", None)
    match node:
        case ast.FunctionDef(args=given) | ast.AsyncFunctionDef(args=given):
            before = [given.defaults, given.kw_defaults, node.decorator_list, generic]
            parameters = [given.posonlyargs, given.args, given.vararg, given.kwarg]
            return [before, parameters, given.kwonlyargs, node.returns, node.body]
        case ast.Lambda(args=given):
            return [given.defaults, given.kw_defaults, node.body]
        case ast.ClassDef():
            return [node.decorator_list, generic, node.bases, node.keywords, node.body]
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
            return [node.generators, node.elt]
        case ast.DictComp():
            return [node.generators, node.value, node.key]
        case ast.Try() | ast.TryStar() if target < HANDLERS_COLLECTED_BEFORE_ELSE:
            return [node.body, node.orelse, node.handlers, node.finalbody]
    return [getattr(node, field, None) for field in node._fields]
