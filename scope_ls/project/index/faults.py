"""What is wrong with the imports of one module, and with its reads of other modules."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from scope_ls.project.index.environment import is_standard_everywhere
from scope_ls.project.index.layout import LIBRARY, PROJECT, Found, directory_of, is_source
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.project import Fault, MissingName, ShadowedModule
from scope_ls.semantics.modules.summary import Step
from scope_ls.semantics.scopes.scope import BARE_ANNOTATION, DELETE, TYPING_ONLY
from scope_ls.semantics.stubs import standard_stub
from scope_ls.syntax.source import Span

if TYPE_CHECKING:
    from scope_ls.project.index.program import Program


def faults(program: Program, path: str) -> tuple[Fault, ...]:
    summary, found = program.modules.summary(path), list[Fault]()
    resolve = program.layout.resolve
    steps = [step for step in summary.steps if step.kind <= k.FROM and step.guard != k.TYPING]
    for step in dict.fromkeys((*steps, *summary.uses)):
        source = resolve(path, step.module)
        if not source:
            continue
        if source.origin == PROJECT:
            found += _in_project(program, path, step, source)
        elif source.origin == LIBRARY and step.kind >= k.READ:
            found += filter(None, [program.submodules.in_library(path, step)])
    if path.endswith(".py") and (failing := program.cycles.failing_in(path)):
        from scope_ls.project.index.cycle_reports import cycle_reports

        found += cycle_reports(program, path, failing)
    return tuple(found)


def _in_project(program: Program, path: str, step: Step, source: Found) -> Iterator[Fault]:
    module, namespaces = source.module, program.namespaces
    if step.kind <= k.STAR and not module:
        yield from _hidden_submodule(program, path, step, source)
    elif step.kind == k.FROM and module and is_source(module):
        for name in step.name.split():
            if module == path and hides_standard_name(program, path, step, name):
                if program.is_sure(path, step.module):
                    yield _shadowed(program, path, step, name, source)
            elif namespaces.lacks(module, name, path):
                yield from _missing(program, path, step, module, name)
            elif _may_be_rebound(program, module, name):
                from scope_ls.project.index.stale import stale_copy

                yield from stale_copy(program, path, step, module, name)
    elif step.kind >= k.READ:
        reads = namespaces.attribute_reads(path, step)
        if step.kind == k.STORE:
            reads = reads[: step.target.count(".")]
        for holder, name in reads:
            if is_source(holder) and name in namespaces.table(holder).names:
                continue
            if not program.layout.child(holder, name):
                is_lacking = namespaces.lacks(holder, name, path)
                if is_lacking and not _imports(program, path, holder, name):
                    yield from _missing(program, path, step, holder, name)
            elif not (is_source(holder) and namespaces.binds(holder, name)):
                fault = program.submodules.in_project(path, step, holder, name)
                if fault and program.is_sure(path, step.module):
                    yield fault
                    return


def _imports(program: Program, path: str, package: str, name: str) -> bool:
    """Whether it imports a submodule that has no file. If that works, the attribute is there."""
    for step in program.modules.summary(path).imports():
        if name in step.module.split("."):
            found = program.layout.resolve(path, step.module)
            if found and not found.module and found.modules[-1:] == (package,):
                return True
    return False


def _may_be_rebound(program: Program, module: str, name: str) -> bool:
    found = program.namespaces.meaning(module, name)
    return bool(
        found and found.name and found.name in program.modules.summary(found.module).rebound
    )


def _missing(program: Program, path: str, step: Step, module: str, name: str) -> Iterator[Fault]:
    layout, source = program.layout, program.layout.resolve(path, step.module)
    if not source or not program.is_sure(path, step.module):
        return
    dotted = layout.dotted_name(module, source.root)
    if source.root and _standard_has(program, path, dotted, name):
        yield _shadowed(program, path, step, name, source)
        return
    table, directory = program.namespaces.table(module), directory_of(module)
    home, is_empty = layout.home(path), not (table.names or table.stars or table.never_bound)
    is_own = module == path or (is_empty and module in home.packages[:1])
    if is_own and source.root and source.root not in home.declared:
        return  # `examples/redis.py` that imports `redis` is hardly meant to be on the path.
    guard, is_submodule = table.never_bound.get(name), name in table.names
    scope = program.modules.analysis(module).module.scope
    roles = scope.bound.get(name) if guard is None and not is_submodule else 0
    if roles and not roles & ~(BARE_ANNOTATION | TYPING_ONLY):
        return  # It is declared for something that we cannot see to set.
    similar = {*table.names, *(layout.disk.entries(directory).modules if directory else ())} - {
        name
    }
    if directory and any(
        each.startswith(f"{name}.") for each in layout.disk.entries(directory).files
    ):
        return  # a template, or the source of an extension
    binding = None if is_submodule else program.binding(module, name, path)
    yield MissingName(
        step,
        name,
        dotted,
        guard,
        binding,
        tuple(sorted(each for each in similar if each[0] == name[0] or each[-4:] == name[-4:])),
        may_be_built=bool(directory) and guard is None and name.islower(),
        is_for_other_versions=bool(binding) and guard is None and not (roles or 0) & DELETE,
    )


def _hidden_submodule(program: Program, path: str, step: Step, source: Found) -> Iterator[Fault]:
    """As `import email.utils`, where the project has an `email.py`."""
    top = step.module.partition(".")[0]
    target = program.layout.target(path)
    if len(source.modules) > 1 or not is_standard_everywhere(top, target):
        return
    standard, shadow = program.layout.outside_project(path, step.module), source.modules[0]
    is_hidden = standard and standard.module and standard.modules[0] != shadow
    if is_hidden and not program.namespaces.may_get(shadow, "") and program.is_sure(path, top):
        yield _shadowed(program, path, step, step.module.split(".")[1], source)


def hides_standard_name(program: Program, path: str, step: Step, name: str) -> bool:
    """Whether the step was meant for the standard module that a project's file hides."""
    return bool(step.module) and _standard_has(program, path, step.module, name)


def _standard_has(program: Program, path: str, dotted: str, name: str) -> bool:
    target = program.layout.target(path)
    if not is_standard_everywhere(dotted.partition(".")[0], target):
        return False
    if standard_stub(f"{dotted}.{name}", target):
        return True
    stub = standard_stub(dotted, target)
    table = program.namespaces.table(stub) if stub else None
    return bool(table and (name in table.names or table.stars))


def _shadowed(program: Program, path: str, step: Step, name: str, source: Found) -> ShadowedModule:
    shadow = program.location(source.modules[0], Span(1, 0, 1, 0), path)
    return ShadowedModule(step, name, step.module.partition(".")[0], shadow)
