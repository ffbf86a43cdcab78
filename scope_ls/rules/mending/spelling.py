"""Fixes for a misspelt name."""

from collections.abc import Iterable

from scope_ls.rules.findings import Edit, Fix
from scope_ls.semantics import scope as s
from scope_ls.semantics.questions import View
from scope_ls.semantics.scope import Scope
from scope_ls.syntax.source import Span

_MOST_SUGGESTIONS = 3
_LEAST_LIKENESS = 0.72


def visible_names(view: View, scope: Scope) -> set[str]:
    names = view.module.available | scope.bound.keys()
    while scope.parent:
        scope = scope.parent
        if scope.parent and scope.type != s.CLASS:
            names.update(scope.bound)
    return names


def respell(written: str, span: Span, candidates: Iterable[str]) -> list[Fix]:
    from difflib import get_close_matches

    names = sorted(set(candidates) - {written})
    same_letters = [name for name in names if name.lower() == written.lower()]
    close = get_close_matches(written, names, _MOST_SUGGESTIONS, _LEAST_LIKENESS)
    return [
        Fix(f"Change to '{name}'", (Edit(span, name),))
        for name in dict.fromkeys(same_letters + close)
    ]
