"""One walk over a unit's tree: its scopes, their traces, and the candidate nodes for the rules."""

import ast
from collections.abc import Callable

from scope_ls.semantics.scopes.collect import definitions, expressions, statements
from scope_ls.semantics.scopes.collect.walker import VISITS, Walker
from scope_ls.semantics.scopes.scope import ASSIGN, FUNCTION, MODULE, Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.nodes import FunctionNode

__all__ = ["collect_function", "collect_skeleton", "definitions", "expressions", "statements"]


def collect_skeleton(unit: Unit, unit_for: Callable[[FunctionNode, Scope, bool], Unit]) -> None:
    """Walk all but the function bodies.

    `unit_for` gets each outermost function, its parent scope, and whether it is ever evaluated.
    """
    walker = Walker(unit, Scope(MODULE, "<module>", unit.node, None, unit), unit_for)
    walker.block(unit.node.body)


def collect_function(unit: Unit, parent: Scope, evaluated: bool) -> None:
    scope = Scope(FUNCTION, unit.node.name, unit.node, parent, unit)
    scope.evaluated = evaluated
    walker = Walker(unit, scope, None)
    definitions.function_body(walker, unit.node)


def _unknown(walker: Walker, node: ast.AST) -> None:
    """Visit a node of a Python newer than any that we know, so that its names still count."""
    for child in ast.iter_child_nodes(node):
        if type(getattr(child, "ctx", None)) is ast.Store:
            walker.target(child, ASSIGN)
        elif isinstance(child, ast.expr):
            walker.expression(child)
        else:
            VISITS.get(type(child), _unknown)(walker, child)


for _node_type in ast.stmt.__subclasses__() + ast.expr.__subclasses__():
    VISITS.setdefault(_node_type, _unknown)
