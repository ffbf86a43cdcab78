"""The fixes of a failing cycle, each checked by replaying the cycle with it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from scope_ls.engine.analysis import Analysis
from scope_ls.engine.document import Document
from scope_ls.engine.fixes import passes_trial
from scope_ls.project.index.cycles import Failing
from scope_ls.project.index.replay import Site
from scope_ls.rules.fixes.deferring import deferring_fixes
from scope_ls.semantics.modules.project import CycleFix
from scope_ls.syntax.edits import apply_edits

if TYPE_CHECKING:
    from scope_ls.project.index.program import Program

_MOST_IMPORTS_TRIED = 5


def cycle_fixes(program: Program, path: str, function: str, index: int) -> tuple[CycleFix, ...]:
    """Those of the last import in the chain that has any."""
    failing = program.cycles.failing_in(path).get(Site(path, function, index))
    sites = [each for each in failing.failure.stack if not each.function] if failing else []
    for site in sites[::-1][:_MOST_IMPORTS_TRIED]:
        if failing and (fixes := tuple(_fixes_at(program, path, site, failing))):
            return fixes
    return ()


def _fixes_at(program: Program, asker: str, site: Site, failing: Failing) -> Iterator[CycleFix]:
    path, analysis = site.module, program.modules.analysis(site.module)
    module, statement = analysis.module, analysis.summariser.place_of("", site.number).node
    text, options = module.source.text, module.options
    for fix in list(deferring_fixes(module, statement)):
        if any(
            program.users.is_taken(path, name) for name in fix.rebinds if name in module.scope.bound
        ):
            continue
        fixed = Analysis.of(apply_edits(text, fix.edits), options)
        if not _ends_failure(program, path, fixed, failing):
            continue
        if path == asker:
            yield CycleFix(fix.title, fix.edits, fix.rebinds, None)
        elif passes_trial(Document(text, options), fix):
            file = program.other_file(path, [edit.span for edit in fix.edits])
            title = f"In {program.layout.dotted_name(path)}: {fix.title[0].lower()}{fix.title[1:]}"
            yield CycleFix(title, fix.edits, fix.rebinds, file)


def _ends_failure(program: Program, path: str, fixed: Analysis, failing: Failing) -> bool:
    """Whether the entry now imports, and every module that did still does."""
    cycles, component = program.cycles, program.graph.component(failing.entry)
    replaced = {path: fixed.summariser.summary}
    failed = {each.entry for each in cycles.trials(component, replaced) if each.failure}
    if failing.entry in failed:
        return False
    return not failed or failed <= {t.entry for t in cycles.trials(component, {}) if t.failure}
