"""The fix that gives a local variable another name than the outer one that it hides."""

import ast

from scope_ls.rules.findings import Fix, likely_if
from scope_ls.rules.mending.statements import is_in_own_assignment, statement_of
from scope_ls.semantics import scope as s
from scope_ls.semantics.occurrences import Occurrence, bindings_of, occurrences
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.tree import ancestors, end_of, start_of

_CALLED = "()"
_SEE_SPELLING = ("locals", "vars", "eval", "exec")


def rename_local(failing: Occurrence, outer_roles: int) -> Fix | None:
    """Rename the local from its first binding on, but not the reads that mean the outer name.

    `outer_roles` are the ways in which the outer name is bound: none, for a builtin.
    """
    function, name = failing.owner, failing.name
    bindings = bindings_of(function, name)
    is_captured = any(name in child.outer for child in function.children)
    plain = all(type(each.node) is ast.Name and each.role & s.GIVES_VALUE for each in bindings)
    if is_captured or not plain:
        return None
    first = statement_of(bindings[0])
    since = end_of(
        getattr(first, "iter", None) or getattr(first, "value", None) or bindings[0].node
    )
    if start_of(failing.node) >= since and name != "_":
        return None
    later = [
        each
        for each in occurrences(function, name=name)
        if each.role == s.READ and start_of(each.node) >= since
    ]
    renamed, is_sure = _reads_of_local(failing, later, outer_roles)
    new = "_unused" if name == "_" else f"{failing.node.id}_value"
    while any(new in scope.bound or new in scope.outer for scope in function.walk()):
        new += "_"
    edits = sorted(Edit(each.span, new) for each in bindings + renamed)
    grade = likely_if(is_sure and function.outer.isdisjoint(_SEE_SPELLING))
    return Fix(f"Rename the local to '{new}'", tuple(edits), grade, (name,))


def _reads_of_local(
    failing: Occurrence, later: list[Occurrence], outer_roles: int
) -> tuple[list[Occurrence], bool]:
    """Which later reads mean the local, and whether their use makes that plain.

    After `size = size(a)`, another `size(b)` means the function again, and `size + 1` the number.
    """
    way = _use(failing)
    is_known_function = way == _CALLED and (not outer_roles or failing.name == "_")
    if outer_roles & s.VARIABLE and way != _CALLED:
        return later, True
    outer = [each for each in later if way and _use(each) == way]
    unclear = [each for each in outer if not is_known_function and not is_in_own_assignment(each)]
    renamed = [each for each in later if each not in outer]
    # After `date = date.today()`, `date.min` may be of either. So may a call after `f = f(1)`.
    has_unclear_use = way != _CALLED and any(map(_use, renamed))
    return renamed or unclear, not unclear and not has_unclear_use


def _use(read: Occurrence) -> str | None:
    """That it is called, or the attribute that is taken of it."""
    parent = ancestors(read.scope.unit.node, read.node)[0]
    if type(parent) is ast.Call and parent.func is read.node:
        return _CALLED
    return parent.attr if type(parent) is ast.Attribute else None
