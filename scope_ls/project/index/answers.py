"""The answer to each query of `semantics/modules/project.py`, for one file."""

from collections.abc import Callable
from typing import Any

from scope_ls.project.index import functions, missing_names
from scope_ls.project.index.faults import faults
from scope_ls.project.index.layout import is_source
from scope_ls.project.index.program import Program
from scope_ls.semantics.modules import project as queries


def _cycle_fixes(program: Program, path: str, function: str, index: int) -> object:
    from scope_ls.project.index.cycle_fixes import cycle_fixes

    return cycle_fixes(program, path, function, index)


def _is_supplied(program: Program, path: str, name: str) -> bool:
    """A star import also brings what another module has set in its source."""
    users, modules = program.users, [path]
    for module in modules:
        lenders = (
            program.layout.in_project(module, s) for s in program.namespaces.table(module).stars
        )
        modules += [each for each in lenders if each and is_source(each) and each not in modules]
    return users.is_in_builtins(path, name) or any(any(users.setters(m, name)) for m in modules)


def _is_rebuilt(program: Program, path: str, model: str) -> bool:
    """Such a module often goes through its models in a loop, so the two words are all we ask."""
    files = program.mentions.files(path, model, ("model_rebuild", "update_forward_refs"), (model,))
    program.modules.consulted.update(files)
    return bool(files)


ANSWERS: dict[str, Callable[..., Any]] = {
    queries.faults.name: faults,
    queries.failures_through.name: lambda program, path: program.cycles.failing_through(path),
    queries.cycle_fixes.name: _cycle_fixes,
    queries.starred.name: lambda program, path, written: program.stars.of(path, written),
    queries.loaded_submodules.name: lambda program, path: program.submodules.of_package(path),
    queries.has_submodule.name: lambda program, path, name: bool(program.layout.child(path, name)),
    queries.is_supplied.name: _is_supplied,
    queries.never_returns.name: functions.never_returns,
    queries.escape_state.name: functions.escape_state,
    queries.constants_passed.name: functions.constants_passed,
    queries.outside_call.name: functions.outside_call,
    queries.is_rebuilt.name: _is_rebuilt,
    queries.is_taken.name: lambda program, path, name: program.users.is_taken(path, name),
    queries.inspects_functions.name: functions.inspects_functions,
    queries.providers.name: missing_names.providers,
    queries.builtins_setting.name: missing_names.builtins_setting,
}
