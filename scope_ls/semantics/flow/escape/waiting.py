"""Whether an iteration of a loop waits for the thread, the task or the future that it starts."""

import ast
from collections.abc import Callable, Iterable
from typing import Any

from scope_ls.semantics.queries import Queries
from scope_ls.semantics.scopes.occurrences import Place
from scope_ls.semantics.scopes.referents import spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.summaries.callees import describe_callee
from scope_ls.semantics.summaries.summary import Change, Summary, Use
from scope_ls.syntax.tree import LOOPS, ancestors, dotted_name

_MOST_VARIABLES = 20

ReadsInIteration = Callable[[Place], Iterable[Place]]
"""The reads that a variable's value gets to. None at all, if it lasts into another iteration."""


def is_waited_for(
    queries: Queries, start: Place, loop: Scope | None, reads: ReadsInIteration
) -> bool:
    """Follows what the call at `start` returns, alone or in a list."""
    pending, variables = [start], set[ast.AST]()

    def summary_of(node: Any) -> Summary:
        """Of a call, or of a method that is about to be called."""
        callee = node.func if type(node) is ast.Call else node
        if type(node) not in (ast.Call, ast.Attribute):
            return Summary()
        return queries.query(describe_callee, start.scope, spelling(callee), 0).summary

    for node, scope in pending:
        parent, *outer = ancestors(scope.unit.node, node)
        waiter = getattr(outer[0], "elt", parent) if type(parent) is ast.comprehension else parent
        if type(waiter) is ast.Await or summary_of(waiter).waits:
            return True
        if _is_in_closing_block(node, [parent, *outer], loop):
            return True
        if variable := _receiver(parent, node, summary_of(parent)):
            if variable not in variables and len(variables) < _MOST_VARIABLES:
                variables.add(variable)
                pending += reads(Place(variable, scope))
        elif type(parent) is ast.ListComp:
            if scope is not loop:
                pending.append(Place(parent, scope.parent or scope))
        elif isinstance(parent, ast.List | ast.Starred) or summary_of(parent).use is Use.ITERATES:
            pending.append(Place(parent, scope))
    return False


def _receiver(parent: Any, node: ast.AST, summary: Summary) -> ast.Name | None:
    """The variable that gets the value, or each of its items."""
    target = None
    if type(parent) is ast.Assign:
        target = parent.targets[0]
    elif type(parent) is ast.For and parent.iter is node:
        target = parent.target
    elif type(parent) is ast.Call and summary.change is Change.ADDS_ONE:
        target = getattr(parent.func, "value", None)
    return target if type(target) is ast.Name else None


def _is_in_closing_block(call: ast.AST, around: list[Any], loop: Scope | None) -> bool:
    """Whether an executor or a task group that is opened within the iteration takes this call."""
    if type(call) is not ast.Call or type(call.func) is not ast.Attribute:
        return False
    receiver = dotted_name(call.func.value)
    for node in around:
        if isinstance(node, LOOPS) or (loop and node is loop.node):
            break
        for item in getattr(node, "items", ()):
            if item.optional_vars and dotted_name(item.optional_vars) == receiver:
                return True
    return False
