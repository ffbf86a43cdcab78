"""The cheap test for late binding: closures in a loop that capture what the loop binds."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit

_CLOSURES = (s.FUNCTION, s.LAMBDA, s.GENERATOR)
_SAME_EACH_ITERATION = s.IMPORT | s.DEF | s.CLASS_DEF | s.EXCEPT_TARGET
_REBINDS = s.STORES & ~_SAME_EACH_ITERATION


class Capture(NamedTuple):
    closure: Scope
    rebinding: Occurrence


def captures_in_loops(context: Context) -> list[Capture]:
    unit = context.unit
    owners = {
        scope.parent: None
        for scope in unit.scopes
        if scope.parent and (scope.frame or scope.parent.type in s.COMPREHENSIONS)
    }
    if not unit.scope.parent:
        owners[unit.scope] = None
    return [
        capture
        for owner in owners
        if owner.type != s.CLASS and owner.evaluated
        for items in _loops(owner)
        for capture in _captures(context, owner, items)
    ]


def _loops(owner: Scope) -> Iterator[list[Any]]:
    """The part of the trace of each outermost loop."""
    trace = owner.trace
    if owner.type in s.COMPREHENSIONS:
        yield trace
        return
    depth = start = 0
    for index, item in enumerate(trace):
        if type(item) is not int:
            continue
        if item == s.LOOP:
            depth, start = depth + 1, start if depth else index
        elif item == s.LOOP_ELSE:
            depth -= 1
            if not depth:
                yield trace[start:index]


def _captures(context: Context, owner: Scope, items: list[Any]) -> Iterator[Capture]:
    pending = [item for item in reversed(items) if isinstance(item, Scope | Unit)]
    if not pending:
        return
    rebound = {
        item.name: Occurrence(*item, owner)
        for item in reversed(items)
        if type(item) is s.Binding and item.role & _REBINDS and item.name not in owner.declared
    }
    while pending:
        inner = pending.pop()
        if isinstance(inner, Unit):
            names = context.query(_outer_names, inner)
            # An edit gives the function a new scope, which a trigger must not outlive.
            inner = context.query(View.scope_of, inner) if names & rebound.keys() else inner.scope
        else:
            names = inner.outer
        if inner.type in _CLOSURES and inner.evaluated:
            for name in sorted(names & rebound.keys()):
                if inner.owner(name) is owner:
                    yield Capture(inner, rebound[name])
        if inner.type not in (s.FUNCTION, s.LAMBDA):
            pending += [item for item in inner.trace if isinstance(item, Scope | Unit)]


def _outer_names(view: View, unit: Unit) -> set[str]:
    return view.depend_on(unit).scope.outer
