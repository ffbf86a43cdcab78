"""Fixes for a misspelt name. Only what a slip of the fingers would make of a name is suggested."""

import ast
import re
import sys
from collections.abc import Iterable

from scope_ls.rules.findings import LIKELY, POSSIBLE, Fix, likely_if
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence, occurrences_within
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import ancestors

_MOST_SUGGESTIONS = 3
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\d_A-Z]+|\d+|_+")
_CONSTANTS = ("True", "False", "None")
_LEAST_LIKENESS = 0.8
_LIKENESS_TO_LOCAL = 0.85


def visible_names(view: View, read: Occurrence) -> set[str]:
    """What the read could have meant: not what its own statement assigns."""
    scope = read.scope
    by_end, ends = view.cached(_globals_by_end), _ends(read.name) | _ends(read.node.id)
    names = set(scope.bound).union(*(by_end.get(end, ()) for end in ends))
    for node in ancestors(scope.unit.node, read.node):
        names -= {getattr(target, "id", "") for target in getattr(node, "targets", ())}
    return names | enclosing_names(scope)


def _globals_by_end(view: View) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in view.module.at_hand | view.module.starred:
        for end in _ends(name, letters=1):
            found.setdefault(end, []).append(name)
    return found


def _ends(name: str, letters: int = 2) -> set[str]:
    """A slip leaves one end of a name as it was, but may put its first letter second."""
    return {*_letters(name)[:letters], name[-4:]}


def enclosing_names(scope: Scope) -> set[str]:
    """The variables of the functions around a scope."""
    names: set[str] = set()
    while scope.parent:
        scope = scope.parent
        if scope.parent and scope.type != s.CLASS:
            names.update(scope.bound)
    return names


def respell(written: str, spans: list[Span], candidates: Iterable[str]) -> list[Fix]:
    """A spelling is likely only where no other is, and no import seems to be missing."""
    close = _close_names(written, candidates)
    likely = [name for grade, name in close if grade == LIKELY]
    return [
        Fix(
            f"Did you mean '{name}'?",
            tuple(Edit(span, name) for span in spans),
            likely_if(likely == [name] and written not in sys.stdlib_module_names),
        )
        for _, name in close[:_MOST_SUGGESTIONS]
    ]


def near_miss(view: View, read: Occurrence) -> str | None:
    """The name in scope that a slip would make this one of.

    A difference in case or underscores alone is no sign: `Label` and `label` often stand together.
    """
    written = read.node.id
    close = [name for _, name in _close_names(written, visible_names(view, read))]
    if not close and read.scope.parent:
        from difflib import get_close_matches

        # A function has few variables, so a looser likeness to one of them is a sign too.
        close = get_close_matches(written, sorted(read.scope.host.bound), 1, _LIKENESS_TO_LOCAL)
    return next((name for name in close if _letters(name) != _letters(written)), None)


def _close_names(written: str, candidates: Iterable[str]) -> list[tuple[int, str]]:
    """Each with its grade, best first."""
    ends = _ends(written)
    near = [name for name in candidates if not ends.isdisjoint(_ends(name, letters=1))]
    grades = ((_closeness(written, name), name) for name in near if name != written)
    return sorted((grade, name) for grade, name in grades if grade is not None)


def respell_variable(scope: Scope, name: str, candidates: Iterable[str]) -> list[Fix]:
    """For a name that a scope declares or binds: every use within the scope has to follow."""
    uses = list(occurrences_within(scope, name))
    if not all(isinstance(each.node, ast.Name | ast.Global | ast.Nonlocal) for each in uses):
        return []
    fixes = respell(name, sorted(each.span for each in uses), candidates)
    # In `nonlocal cuont` with `count += 1` below, it is `count` that finds another variable.
    return [
        fix if name in scope.bound else fix._replace(rebinds=(fix.edits[0].text,)) for fix in fixes
    ]


def _closeness(written: str, name: str) -> int | None:
    """The grade of the guess. One word of the name must hold the slip: `x_min` is not `y_min`."""
    if name[:2] == "__" and written[:1] != "_":
        return None
    if (letters := _letters(written)) and letters == _letters(name):
        return likely_if(name in _CONSTANTS)
    words, others = _WORD.findall(written), _WORD.findall(name)
    if len(words) != len(others):
        return None
    differing = [pair for pair in zip(words, others, strict=True) if pair[0] != pair[1]]
    if len(differing) > 1 or not "".join(differing[0]).isalpha():
        return None
    return _closeness_of_words(*sorted(differing[0], key=len))


def _letters(name: str) -> str:
    return name.replace("_", "").lower()


def _closeness_of_words(short: str, long: str) -> int | None:
    """The shorter the word, the sooner a slip makes another word of it."""
    size = len(long)
    same = next((index for index, letter in enumerate(short) if letter != long[index]), len(short))
    rest, other = short[same:], long[same:]
    if len(other) > 1 and rest == other[1] + other[0] + other[2:]:
        return likely_if(size >= 4) if size >= 3 else None
    if not same:
        return POSSIBLE if size >= 7 and other[1:] in (rest, rest[1:]) else None
    if rest == other[1:]:
        # One more letter at the end often makes another word: `items`, `parser`.
        return likely_if(size >= 5 and (rest or other == short[-1])) if size >= 4 else None
    if rest[1:] == other[1:]:
        return likely_if(size >= 7 and rest[1:]) if size >= 5 else None
    if len(short) < 8:
        return None
    from difflib import SequenceMatcher

    return POSSIBLE if SequenceMatcher(None, short, long).ratio() >= _LEAST_LIKENESS else None
