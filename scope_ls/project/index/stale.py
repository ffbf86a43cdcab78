"""Names that are copied out of a module which goes on to rebind them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from scope_ls.project.index.namespaces import Definition
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.project import StaleCopy
from scope_ls.semantics.modules.summary import Step
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.occurrences import bindings_of
from scope_ls.semantics.summaries.outer_names import binders_of

if TYPE_CHECKING:
    from scope_ls.project.index.program import Program


def stale_copy(
    program: Program, path: str, step: Step, source: str, name: str
) -> Iterator[StaleCopy]:
    definition = program.namespaces.meaning(source, name)
    if not definition or definition.module == path or not program.is_sure(path, step.module):
        return
    module = program.modules.analysis(definition.module).module
    pairs = binders_of(View(module), module.scope, frozenset({definition.name}), s.STORES)
    rebinders = {Definition(definition.module, function) for _, function in pairs}
    calls = tuple(_mentions_of(program, path, rebinders))
    if not calls and all(_only_initialises(module, each.name) for each in rebinders):
        return
    for scope in module.global_binders(definition.name):
        for binding in bindings_of(scope, definition.name):
            if binding.role & s.STORES:
                rebinding = program.location(definition.module, binding.span, path)
                dotted = program.layout.dotted_name(definition.module)
                yield StaleCopy(step, name, dotted, rebinding, calls)
                return


def _only_initialises(module: Module, function: str) -> bool:
    """Whether its own module calls it, or only its callers count."""
    is_called = any(getattr(callee, "id", "") == function for callee in module.skeleton.calls)
    return is_called or (function.startswith("_") and bool(module.functions_using(function)))


def _mentions_of(program: Program, path: str, functions: set[Definition]) -> Iterator[Step]:
    """How the file spells these functions, as READ steps."""
    summary, namespaces = program.modules.summary(path), program.namespaces
    for step in dict.fromkeys((*summary.steps, *summary.uses)):
        if step.kind == k.FROM:
            spellings = [Step(k.READ, step.module, name) for name in step.name.split()]
        else:
            spellings = [step] * (step.kind == k.READ)
        yield from (each for each in spellings if namespaces.reached(path, each) in functions)
