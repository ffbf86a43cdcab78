"""What the functions of other modules do, and how other modules call this one's."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from scope_ls.project.index.namespaces import Definition
from scope_ls.semantics.modules.project import Location

if TYPE_CHECKING:
    from scope_ls.project.index.program import Program
    from scope_ls.semantics.scopes.occurrences import Place

_MOST_CALLS = 50


def never_returns(program: Program, path: str, qualified: str, depth: int) -> bool:
    found = _callee(program, path, qualified)
    if not found or found.name not in program.modules.summary(found.module).may_stop:
        return False
    from scope_ls.semantics.queries import View
    from scope_ls.semantics.summaries.callees import describe_callee

    module = program.modules.analysis(found.module).module
    return describe_callee(View(module), module.scope, found.name, depth).summary.never_returns


def escape_state(
    program: Program, path: str, qualified: str, slot: str | int, form: str, depth: int
) -> tuple[int] | None:
    found = _callee(program, path, qualified)
    if not found:
        return None
    from scope_ls.semantics.flow.escape.analysis import State, escape_in_callee
    from scope_ls.semantics.queries import View

    module = program.modules.analysis(found.module).module
    state = escape_in_callee(View(module), module.scope, found.name, slot, form, depth, True)
    return None if state in (None, State.UNKNOWN) else (int(state or 0),)


def inspects_functions(program: Program, path: str, qualified: str) -> bool:
    from scope_ls.semantics.flow.confidence.conventions import INSPECTS_FUNCTIONS

    found = _callee(program, path, qualified)
    return bool(found and INSPECTS_FUNCTIONS.search(program.modules.code(found.module) or ""))


def constants_passed(program: Program, path: str, function: str, parameter: str) -> tuple[str, ...]:
    from scope_ls.semantics.flow.feasibility.values import UNKNOWN, literal
    from scope_ls.semantics.queries import View
    from scope_ls.semantics.scopes.definitions import definitions
    from scope_ls.semantics.scopes.signatures import passed_by, positional_names

    calls = [call for _, _, call in islice(_calls(program, path, function), _MOST_CALLS)]
    if not calls:
        return ()
    module = program.modules.analysis(path).module
    passed = [
        passed_by(call, positional_names(scope)).get(parameter)
        for scope in definitions(View(module), module.scope, function)[-1:]
        if isinstance(scope.node, ast.FunctionDef | ast.AsyncFunctionDef)
        for call in calls
    ]
    sources = {"_" if literal(each) is UNKNOWN else ast.unparse(each) for each in passed if each}
    return tuple(sorted(sources))


def outside_call(program: Program, path: str, function: str) -> Location | None:
    for caller, place, _ in _calls(program, path, function):
        return program.location(caller, place.span, path)
    return None


def _calls(program: Program, path: str, function: str) -> Iterator[tuple[str, Place, ast.Call]]:
    from scope_ls.syntax.tree import ancestors

    for caller, place in program.users.reads(Definition(path, function)):
        for parent in ancestors(place.scope.unit.node, place.node)[:1]:
            if type(parent) is ast.Call and parent.func is place.node:
                yield caller, place, parent


def _callee(program: Program, path: str, qualified: str) -> Definition | None:
    """For `package.module.function`, or `package.module.Class.method`."""
    dotted = qualified.lstrip(".")
    dots, parts = qualified[: len(qualified) - len(dotted)], dotted.split(".")
    written = dots or parts.pop(0)
    found = program.namespaces.imported(path, (written, ""))
    while found and parts and not found.name:
        # `from package.module import x` means the module, whatever else the package binds.
        name = parts.pop(0)
        child = program.layout.child(found.module, name) if parts else None
        found = Definition(child, "") if child else program.namespaces.meaning(found.module, name)
    if not found or not found.name or found.module == path or len(parts) > 1:
        return None
    return Definition(found.module, ".".join([found.name, *parts]))
