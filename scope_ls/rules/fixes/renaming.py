"""Fixes that give a variable another name than the one that it hides or overwrites."""

import ast
from collections.abc import Iterator

from scope_ls.rules.findings import Fix, likely_if
from scope_ls.rules.fixes.statements import is_in_own_assignment, statement_of
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence, bindings_of, occurrences
from scope_ls.semantics.scopes.reflection import reflection_in
from scope_ls.semantics.scopes.scope import Scope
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
    reads = [each for each in occurrences(function, name=name) if each.role == s.READ]
    earlier = [each for each in reads if start_of(each.node) < since]
    later = [each for each in reads if start_of(each.node) >= since]
    # gettext's `_` is called as a builtin is, however the module gets it.
    renamed, is_sure = _reads_of_local(earlier, later, 0 if name == "_" else outer_roles)
    new = unused_name(function, "_unused" if name == "_" else f"{failing.node.id}_value")
    edits = sorted(Edit(each.span, new) for each in bindings + renamed)
    grade = likely_if(is_sure and function.outer.isdisjoint(_SEE_SPELLING))
    return Fix(f"Rename the local to '{new}'", tuple(edits), grade, (name,))


def unused_name(scope: Scope, wanted: str) -> str:
    taken = {name for inner in scope.walk() for name in (*inner.bound, *inner.outer)}
    while wanted in taken:
        wanted += "_"
    return wanted


def rename_some(
    view: View, chosen: list[Occurrence], wanted: str, is_likely: bool
) -> Iterator[Fix]:
    """Make a new variable of these occurrences. The first is a binding, and names the fix."""
    first = chosen[0]
    owner, new = first.owner, unused_name(first.owner, wanted)
    # Before 3.12, a name in an f-string may have no true position.
    if all(view.module.source.slice(each.span) == first.name for each in chosen):
        what = "parameter" if first.role == s.PARAMETER else "local" if owner.parent else "variable"
        edits = tuple(sorted({Edit(each.span, new) for each in chosen}))
        is_private = owner.parent and first.role != s.PARAMETER
        grade = likely_if(is_likely and is_private and not reflection_in(view.module, owner))
        yield Fix(f"Rename the {what} to '{new}'", edits, grade, (first.name,))


def _reads_of_local(
    earlier: list[Occurrence], later: list[Occurrence], outer_roles: int
) -> tuple[list[Occurrence], bool]:
    """Which later reads mean the local, and whether their use makes that plain.

    After `size = size(a)`, another `size(b)` means the function again, and `size + 1` the number.
    """
    outer_uses = set(map(_use, earlier)) - {None}
    if not outer_roles & (s.VARIABLE | s.IMPORT):
        outer_uses.add(_CALLED)
    elif not outer_roles & s.IMPORT:
        outer_uses &= {_CALLED}
    renamed = [each for each in later if _use(each) not in outer_uses]
    # A builtin seldom gives something to call, but after `f = f(1)` a call may be of either.
    unclear = [
        each
        for each in later
        if _use(each) in outer_uses and not is_in_own_assignment(each)
        if outer_roles or _use(each) != _CALLED
    ]
    # So may `date.min`, after `date = date.today()`.
    has_unclear_part = outer_uses - {_CALLED} and any(map(_use, renamed))
    return renamed or unclear, not (unclear or has_unclear_part)


def _use(read: Occurrence) -> str | None:
    """That it is called, or the attribute that is taken of it."""
    parent = ancestors(read.scope.unit.node, read.node)[0]
    if type(parent) is ast.Call and parent.func is read.node:
        return _CALLED
    return parent.attr if type(parent) is ast.Attribute else None
