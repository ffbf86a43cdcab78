"""Whether a pass of a loop waits for the thread, the task or the future that it starts."""

import ast
from collections.abc import Callable, Iterable
from typing import Any

from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.summaries import library
from scope_ls.semantics.verdicts import Place
from scope_ls.syntax.tree import LOOPS, ancestors, dotted_name, last_name

_MOST_VARIABLES = 20

ReadsInIteration = Callable[[Place], Iterable[Place]]
"""The reads that a variable's value gets to. None at all, if it lasts into another pass."""


def is_waited_for(start: Place, loop: Scope | None, reads: ReadsInIteration) -> bool:
    """Follows what the call at `start` returns, alone or in a list."""
    pending, variables = [start], set[ast.AST]()
    for node, scope in pending:
        parent, *outer = ancestors(scope.unit.node, node)
        if _waits(parent, outer) or _is_in_closing_block(node, [parent, *outer]):
            return True
        if variable := _receiver(parent, node):
            if variable not in variables and len(variables) < _MOST_VARIABLES:
                variables.add(variable)
                pending += reads(Place(variable, scope))
        elif type(parent) is ast.ListComp:
            if scope is not loop:
                pending.append(Place(parent, scope.parent or scope))
        elif isinstance(parent, ast.List | ast.Starred) or _callee(parent) in library.WRAPS:
            pending.append(Place(parent, scope))
    return False


def _callee(node: ast.AST) -> str | None:
    return last_name(node.func) if type(node) is ast.Call else None


def _waits(parent: ast.AST, outer: list[Any]) -> bool:
    if type(parent) is ast.comprehension:
        element = getattr(outer[0], "elt", parent)
        return type(element) is ast.Await or _callee(element) in library.WAITS
    is_method = getattr(parent, "attr", None) in library.WAITS
    return type(parent) is ast.Await or is_method or _callee(parent) == "wait"


def _receiver(parent: Any, node: ast.AST) -> ast.Name | None:
    """The variable that gets the value, or each of its items."""
    target = None
    if type(parent) is ast.Assign:
        target = parent.targets[0]
    elif type(parent) is ast.For and parent.iter is node:
        target = parent.target
    elif _callee(parent) in library.ADDS_ITEM:
        target = getattr(parent.func, "value", None)
    return target if type(target) is ast.Name else None


def _is_in_closing_block(call: ast.AST, around: list[Any]) -> bool:
    """Whether an executor or a task group that is opened within the pass takes this call."""
    if type(call) is not ast.Call or type(call.func) is not ast.Attribute:
        return False
    receiver = dotted_name(call.func.value)
    for node in around:
        if isinstance(node, LOOPS):
            break
        for item in getattr(node, "items", ()):
            if item.optional_vars and dotted_name(item.optional_vars) == receiver:
                return True
    return False
