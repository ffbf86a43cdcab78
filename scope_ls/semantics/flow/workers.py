"""The globals that a worker process reads, and that an import of the module does not set."""

import ast
from typing import NamedTuple

from scope_ls.semantics.flow import probes
from scope_ls.semantics.flow.dataflow.sources import all_bindings, possible_bindings
from scope_ls.semantics.namespaces import module_writes
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import value_of
from scope_ls.semantics.scopes.occurrences import Occurrence, Place
from scope_ls.semantics.scopes.referents import (
    functions_run,
    methods,
    qualified_name,
    resolve,
    spelling,
)
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.summaries.effects import (
    functions_called,
    globals_in_reach,
    is_under_main_guard,
    own_effects,
    used_by_top_level,
)
from scope_ls.semantics.summaries.processes import arguments_to_maker
from scope_ls.semantics.triggers import Sending
from scope_ls.syntax.tree import ancestors


class ParentGlobal(NamedTuple):
    read: Occurrence
    binding: Occurrence
    is_missing: bool
    """Otherwise the worker has the value that the import gave it."""


def parent_globals(view: View, sending: Sending) -> list[ParentGlobal]:
    """For each name, the worker's first read."""
    module, (_, scope) = view.module, sending.call
    if not sending.maker or not (module.global_roles or "__name__" in module.scope.outer_now):
        return []
    workers = _functions(view, Place(sending.worker, scope))
    reads: dict[str, Occurrence] = {}
    # The worker is found by its name, as any other global is.
    name = getattr(sending.worker, "id", "")
    if module.scope.bound.get(name) == s.DEF and scope.owner(name) is module.scope:
        reads[name] = Occurrence(name, s.READ, sending.worker, scope)
    for function in (each for worker in workers for each in functions_called(view, worker)):
        for (owner, name), read in own_effects(view, function).reads.items():
            if not owner.parent and module.binds(name) and name not in module.starred:
                reads.setdefault(name, read)

    # Besides the import, a worker runs its initializer and its task.
    started: set[str] = set()
    initializer = arguments_to_maker(view, sending.maker).get("initializer")
    for function in (*workers, *_functions(view, Place(initializer, sending.maker.scope))):
        started |= {function.outermost.name, *function.outer}
    in_worker = globals_in_reach(view, started)

    def runs_in_worker(binding: Occurrence) -> bool:
        if binding.scope.host is module.scope:
            return not is_under_main_guard(view, binding.node)
        holder = binding.scope.outermost.name
        return holder in in_worker or bool(used_by_top_level(view, holder, is_imported=True))

    found = []
    for name, read in reads.items():
        bindings = all_bindings(view, module.scope, name)
        inherited = [each for each in bindings if not runs_in_worker(each)]
        own = [each for each in bindings if runs_in_worker(each)]
        if not inherited or any(each.scope.host is not module.scope for each in own):
            continue
        is_missing = not own and name not in module.implicit
        binding = next((e for e in inherited if is_missing or _changes(sending, e, own)), None)
        if binding and not _is_expected(view, read):
            found.append(ParentGlobal(read, binding, is_missing))
    return found


def _functions(view: View, place: Place) -> list[Scope]:
    """Those of this file that a call of the expression runs."""
    node, scope = place
    if type(node) is ast.Name and scope.owner(node.id).bound.get(node.id, 0) & s.ASSIGN:
        bindings = possible_bindings(view, Occurrence(node.id, s.READ, node, scope))
        if len(bindings) == 1 and type(value := value_of(bindings[0])) is ast.Call:
            node, scope = value, bindings[0].scope
    while type(node) is ast.Call and node.args:
        if qualified_name(view, scope, spelling(node.func)) != "functools.partial":
            break
        node = node.args[0]
    if type(node) is ast.Call:
        instance = resolve(view, scope, spelling(node))
        return methods(view, instance.classes, "run") or functions_run(view, instance)
    if type(node) is ast.Lambda:
        return [each for each in scope.own_children if each.node is node]
    return functions_run(view, resolve(view, scope, spelling(node))) if node else []


def _changes(sending: Sending, binding: Occurrence, own: list[Occurrence]) -> bool:
    """Whether the parent may give the variable another value before it starts the worker."""
    value, (call, scope) = value_of(binding), sending.call
    if value and any(ast.dump(value) == ast.dump(value_of(each) or call) for each in own):
        return False
    if binding.role & s.DEFINES:
        return False
    is_beside = binding.scope.unit is scope.unit and binding.scope.host is scope.host
    return not is_beside or bool(binding.node.lineno < call.lineno)


def _is_expected(view: View, read: Occurrence) -> bool:
    around = ancestors(read.scope.unit.node, read.node)
    return (
        probes.is_caught(around, read.node, "NameError")
        or probes.is_looked_up(view, read.scope, read.name)
        or module_writes(view).may_bind(read.name)
    )
