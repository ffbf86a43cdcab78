"""What a function takes from the scopes around it, for its hover."""

from collections.abc import Iterable, Iterator

from scope_ls.ide.wording import describe, listing
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import defined_by
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.referents import resolve
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.summaries.effects import MOST_FUNCTIONS, functions_called, own_effects

_MOST_NAMES = 20


def function_of(module: Module, occurrence: Occurrence) -> Scope | None:
    """The function that the name defines here, or else the one that it always means."""
    if occurrence.role == s.DEF:
        return defined_by(occurrence.scope, occurrence.node)
    if not occurrence.owner.bound.get(occurrence.name, 0) & (s.DEF | s.ASSIGN):
        return None
    referent = resolve(View(module), occurrence.scope, occurrence.name)
    is_function = len(referent.scopes) == 1 and not referent.classes
    return referent.scopes[0] if is_function else None


def describe_effects(module: Module, function: Scope) -> Iterator[str]:
    view, inside = View(module), set(function.walk())
    own, called = own_effects(view, function), functions_called(view, function)
    reads = [key for key in own.reads if _is_variable(module, *key)]
    if clause := _clause(_names(reads), _names(own.writes)):
        yield f"The function {clause}."

    far_reads: dict[tuple[Scope, str], str] = {}
    far_writes: dict[tuple[Scope, str], str] = {}
    for callee in (each for each in called if each not in inside):
        effects = own_effects(view, callee)
        for found, keys, known in (
            (far_reads, effects.reads, own.reads),
            (far_writes, effects.writes, own.writes),
        ):
            for owner, name in keys:
                # The variables of a function that it calls end with that call.
                is_outer = not owner.parent or (owner not in inside and owner not in called)
                is_shown = found is far_writes or _is_variable(module, owner, name)
                if is_outer and is_shown and (owner, name) not in known:
                    found.setdefault((owner, name), f"`{name}` (in `{callee.name}`)")
    if far := _clause(list(far_reads.values()), list(far_writes.values())):
        yield f"Through its calls it {far}."
    if len(called) == MOST_FUNCTIONS:
        yield f"Only the nearest {MOST_FUNCTIONS} functions that it calls were read."
    elif not (clause or far):
        calls = ", nor do the functions of this file that it calls" * (len(called) > 1)
        yield f"The function reads and writes no outer variable{calls}."

    if needed := [key for key in own.reads if key not in reads and _is_definition(function, *key)]:
        yield f"It uses {listing(_names(needed), longest=_MOST_NAMES)}."
    captured: dict[Scope, list[str]] = {}
    for name in sorted(function.outer):
        if (owner := function.owner(name)).parent and owner not in inside:
            captured.setdefault(owner, []).append(f"`{name}`")
    origins = [f"{listing(n, longest=_MOST_NAMES)} of {describe(o)}" for o, n in captured.items()]
    if origins or function is not function.unit.scope:
        yield f"It captures {', and '.join(origins) or 'nothing'}."


def _is_variable(module: Module, owner: Scope, name: str) -> bool:
    """As opposed to a builtin, and to what is only imported or defined."""
    roles = owner.bound.get(name, 0) | (0 if owner.parent else module.global_roles.get(name, 0))
    return bool(roles & s.HOLDS_DATA)


def _is_definition(function: Scope, owner: Scope, name: str) -> bool:
    is_itself = name == function.name and owner is function.parent
    return bool(owner.bound.get(name, 0) & s.DEFINES) and not is_itself


def _names(variables: Iterable[tuple[Scope, str]]) -> list[str]:
    return [f"`{name}`" for _, name in variables]


def _clause(reads: list[str], writes: list[str]) -> str:
    parts = (("reads", reads), ("writes", writes))
    return ", and ".join(f"{verb} {listing(n, longest=_MOST_NAMES)}" for verb, n in parts if n)
