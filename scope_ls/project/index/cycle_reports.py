"""From a failed replay to what a finding shows: the chain, and the name that is not ready."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from scope_ls.project.index.cycles import Failing
from scope_ls.project.index.faults import hides_standard_name
from scope_ls.project.index.replay import Site
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.project import ImportCycle, Link, Location
from scope_ls.semantics.modules.summary import Step

if TYPE_CHECKING:
    from scope_ls.project.index.program import Program


def cycle_reports(
    program: Program, path: str, failing: Mapping[Site, Failing]
) -> Iterator[ImportCycle]:
    for site, (entry, failure, always_fails) in sorted(failing.items(), key=lambda pair: pair[0]):
        steps = [(each.module, step_at(program, each)) for each in failure.stack]
        if not all(program.is_sure(module, step.module) for module, step in steps if step.module):
            continue
        if failure.module == path and hides_standard_name(
            program, path, steps[-1][1], failure.name
        ):
            continue
        root = root_of(program, entry, steps)
        names = [program.layout.dotted_name(each.module, root) for each in failure.stack]
        chain = tuple(
            Link(
                _location(program, each, path),
                importer,
                called.function or imported,
                bool(called.function),
            )
            for each, called, importer, imported in zip(
                failure.stack, failure.stack[1:], names, names[1:], strict=False
            )
        )
        origin = program.namespaces.meaning(failure.module, failure.name)
        binding = None
        if failure.module.endswith(".py"):
            binding = program.binding(failure.module, failure.name, path)
        if not binding and origin and origin.name:
            binding = program.binding(*origin, path)
        yield ImportCycle(
            site.function,
            site.number,
            failure.raises,
            program.layout.dotted_name(failure.module, root),
            failure.name,
            program.layout.dotted_name(entry, root),
            always_fails,
            chain,
            binding,
        )


def step_at(program: Program, site: Site) -> Step:
    return program.modules.summary(site.module).steps_of(site.function)[site.number]


def root_of(program: Program, entry: str, steps: list[tuple[str, Step]]) -> str:
    """Where the cycle's own imports start from, which settles a namespace package's name."""
    for module, step in steps:
        found = program.layout.resolve(module, step.module) if step.module else None
        if found and found.root and entry.startswith(found.root):
            return found.root
    home = program.layout.home(entry)
    is_relative = any(step.kind <= k.STAR for _, step in steps)
    holders = [root for root in home.roots if root in home.declared and entry.startswith(root)]
    return holders[0] if is_relative and holders and not home.packages else ""


def _location(program: Program, site: Site, asker: str) -> Location:
    summariser = program.modules.analysis(site.module).summariser
    span = summariser.place_of(site.function, site.number).span
    return program.location(site.module, span, asker)
