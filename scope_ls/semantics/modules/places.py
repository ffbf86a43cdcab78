"""From a fault that the project sees in a summary to the places in the text that it stands for."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.project import Fault, ImportCycle, UnloadedSubmodule
from scope_ls.semantics.modules.summariser import Summariser
from scope_ls.semantics.modules.summary import Step
from scope_ls.semantics.modules.uses import Aliases
from scope_ls.semantics.scopes.occurrences import Place


class ProjectFault(NamedTuple):
    fault: Any
    place: Place
    """The import statement, or the attribute expression up to the name at fault."""
    aliases: Aliases


def placed(summariser: Summariser, faults: Iterable[Fault]) -> Iterator[ProjectFault]:
    by_step: dict[Step, list[Place]] | None = None
    for fault in faults:
        if type(fault) is ImportCycle:
            places = [summariser.place_of(fault.function, fault.number)]
        elif type(fault) is UnloadedSubmodule and fault.number is not None:
            places = [summariser.place_of("", fault.number)]
        else:
            by_step = by_step or _by_step(summariser)
            places = by_step.get(getattr(fault, "step"), [])  # noqa: B009
        for node, scope in places:
            yield ProjectFault(fault, Place(_up_to(node, fault.name), scope), summariser.aliases)


def _by_step(summariser: Summariser) -> dict[Step, list[Place]]:
    found: dict[Step, list[Place]] = {}
    for step, node, scope in summariser.uses():
        if step.guard != k.TYPING:
            found.setdefault(step, []).append(Place(node, scope))
    return found


def _up_to(whole: ast.AST, name: str) -> ast.AST:
    node = found = whole
    while type(node) is ast.Attribute:
        found, node = node if node.attr == name else found, node.value
    return found
