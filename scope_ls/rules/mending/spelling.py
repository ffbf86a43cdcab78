"""Fixes for a misspelt name."""

from bisect import bisect_left
from collections.abc import Iterable

from scope_ls.rules.findings import Edit, Fix
from scope_ls.semantics import scope as s
from scope_ls.semantics.occurrences import Occurrence
from scope_ls.semantics.questions import View
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import ancestors

_NEIGHBOURS = 400
_MOST_SUGGESTIONS = 3
_LEAST_LIKENESS = 0.72


def visible_names(view: View, read: Occurrence) -> set[str]:
    """What the read could have meant: not what its own statement assigns."""
    scope = read.scope
    names = {*view.module.at_hand, *view.module.starred, *scope.bound}
    for node in ancestors(scope.unit.node, read.node):
        names -= {getattr(target, "id", "") for target in getattr(node, "targets", ())}
    while scope.parent:
        scope = scope.parent
        if scope.parent and scope.type != s.CLASS:
            names.update(scope.bound)
    return names


def respell(written: str, span: Span, candidates: Iterable[str]) -> list[Fix]:
    from difflib import get_close_matches

    names = sorted(name for name in candidates if name != written)
    # Comparing is slow, so among very many names only the alphabetical neighbours count.
    middle = bisect_left(names, written)
    names = names[max(middle - _NEIGHBOURS, 0) : middle + _NEIGHBOURS]
    same_letters = [name for name in names if name.lower() == written.lower()]
    close = get_close_matches(written, names, _MOST_SUGGESTIONS, _LEAST_LIKENESS)
    return [
        Fix(f"Change to '{name}'", (Edit(span, name),))
        for name in dict.fromkeys(same_letters + close)
    ]
