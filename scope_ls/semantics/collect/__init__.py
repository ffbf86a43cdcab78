"""One walk over a unit's tree: its scopes, their traces, and the sites that rules look at."""

from collections.abc import Callable

from scope_ls.semantics.collect import definitions, expressions, statements
from scope_ls.semantics.collect.walker import Walker
from scope_ls.semantics.scope import FUNCTION, MODULE, Scope
from scope_ls.semantics.unit import Unit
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
    definitions.parameters(walker, unit.node.args)
    walker.block(unit.node.body)
