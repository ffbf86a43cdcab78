"""A variable's occurrences in one unit, in the order of the text."""

from bisect import bisect_left

from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes.occurrences import Occurrence, occurrences
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.tree import start_of

Point = tuple[int, int]
"""A line and a column, as the unit's nodes have them."""


def uses_of(view: View, scope: Scope, name: str) -> list[Occurrence]:
    """Those of the variable that the name means in this scope. Do not change the list."""
    return view.memo(scope.unit.scope, _by_variable).get((scope.owner(name), name), [])


def _by_variable(root: Scope) -> dict[tuple[Scope, str], list[Occurrence]]:
    found: dict[tuple[Scope, str], list[Occurrence]] = {}
    for each in sorted((e for scope in root.unit.scopes for e in occurrences(scope)), key=_start):
        found.setdefault((each.owner, each.name), []).append(each)
    return found


def between(uses: list[Occurrence], start: Point, end: Point) -> list[Occurrence]:
    return uses[bisect_left(uses, start, key=_start) : bisect_left(uses, end, key=_start)]


def _start(occurrence: Occurrence) -> Point:
    start: Point = start_of(occurrence.node)
    return start
