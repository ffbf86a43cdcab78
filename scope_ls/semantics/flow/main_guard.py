"""Globals that only the main guard binds, and that a function needs when an importer calls it."""

import ast

from scope_ls.semantics.flow import probes
from scope_ls.semantics.modules.project import is_supplied, outside_call
from scope_ls.semantics.namespaces import module_writes
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes.definitions import own_bindings
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.readers import functions_reading
from scope_ls.semantics.summaries.outer_names import reads_by_call, unguarded_read
from scope_ls.semantics.triggers import MainGuardRead
from scope_ls.syntax.tree import contains, own_nodes

_MOST_FUNCTIONS = 30


def main_guard_reads(view: View, *guards: ast.stmt) -> list[MainGuardRead]:
    """For each name, the first such read."""
    module, found = view.module, []
    body = [statement for guard in guards for statement in vars(guard)["body"]]
    for name in sorted(_bound_in(body) - module.global_roles.keys() - module.implicit):
        bindings = own_bindings(view, module.scope, name)
        if not bindings or not functions_reading(view, name):
            continue
        if not all(any(contains(statement, each.node) for statement in body) for each in bindings):
            continue
        binding = Occurrence(*bindings[0], module.scope)
        if (read := _first_read(view, binding)) and not _may_be_set(view, name):
            found.append(read)
    return found


def _bound_in(body: list[ast.stmt]) -> set[str]:
    names = set()
    for node in own_nodes(body):
        if type(node) is ast.alias:
            names.add(node.asname or node.name.partition(".")[0])
        elif type(node) is ast.Name and type(node.ctx) is ast.Store:
            names.add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
    return names


def _may_be_set(view: View, name: str) -> bool:
    module = view.module
    is_written = name in module.starred or module_writes(view).may_bind(name)
    return is_written or bool(is_supplied(module.options.project, name))


def _first_read(view: View, binding: Occurrence) -> MainGuardRead | None:
    """In a function that reads the name, or else through the calls of one that leads there."""
    module, name = view.module, binding.name
    readers = functions_reading(view, name)
    units = list(readers)
    for unit in units:
        holder = view.depend_on(unit).scope.outermost.name
        if call := outside_call(module.options.project, holder):
            direct = unguarded_read(view, unit.scope, name) if unit in readers else None
            is_called = unit.scope.name in (holder, "__init__")
            reads = reads_by_call(view, module.scope, holder, frozenset({name}), True)
            for read in (*reads, *([direct] if direct and is_called else ())):
                if not probes.is_looked_up(view, read.scope, name):
                    return MainGuardRead(read, binding, call)
        callers = [each for each in functions_reading(view, holder) if each not in units]
        units += callers[: _MOST_FUNCTIONS - len(units)]
    return None
