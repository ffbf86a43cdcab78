"""Which cycles fail: each module of one is imported first, in a replay of its own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from scope_ls.project.index.replay import Failure, Replay, Site
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.summary import ModuleSummary, Step

if TYPE_CHECKING:
    from scope_ls.project.index.program import Program

# The work on a cycle stays in proportion to its size.
_FEWEST_ENTRIES, _MOST_STEPS = 64, 500_000


class Trial(NamedTuple):
    """One module, imported first."""

    entry: str
    failure: Failure | None
    replay: Replay


class Failing(NamedTuple):
    entry: str
    failure: Failure
    always_fails: bool


class Cycles:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._raising: dict[str, set[str]] = {}
        """For each module on a failing chain, those in which it ends."""
        self._verdicts: dict[frozenset[str], dict[str, dict[Site, Failing]]] = {}

    def failing_in(self, module: str) -> dict[Site, Failing]:
        """The steps of this module at which some import fails."""
        graph = self._program.graph
        # A function's import can lead back to whichever module calls it.
        starts = {module: None}
        for steps in self._program.modules.summary(module).functions.values():
            for step in steps:
                if step.kind <= k.STAR and step.guard == k.ALWAYS:
                    starts.update(dict.fromkeys(graph.loaded_by(module, step)[-2:]))
        found: dict[Site, Failing] = {}
        for start in filter(lambda each: each.endswith(".py"), starts):
            found = self.of(graph.component(start)).get(module, {}) | found
        return found

    def failing_through(self, module: str) -> tuple[str, ...]:
        if not module.endswith(".py"):
            return ()
        component = self._program.graph.component(module)
        self.of(component)
        return tuple(sorted(self._raising.get(module, set()) - {module}))

    def of(self, component: frozenset[str]) -> dict[str, dict[Site, Failing]]:
        """By the module that holds the step."""
        if component not in self._verdicts:
            self._verdicts[component] = self._judge(component) if self._reads(component) else {}
        return self._verdicts[component]

    def trials(
        self, component: frozenset[str], replaced: Mapping[str, ModuleSummary]
    ) -> Iterator[Trial]:
        """Only the component runs. The import of a package stands for all that it loads."""
        home, done = self._program.layout.home, dict[str, Trial]()
        for entry in self._entries(component):
            packages = home(entry).packages
            above = (done[each] for each in packages if each in done)
            if any(trial.failure or entry in trial.replay.finished for trial in above):
                continue
            done[entry] = self._try([entry], component, replaced)
            yield done[entry]
            if len(done) == self._most_entries(component):
                return

    def _judge(self, component: frozenset[str]) -> dict[str, dict[Site, Failing]]:
        quick = list(self.trials(component, {}))
        # What the cycle imports may fail first, or load a submodule that it reads.
        full = [self._try([each.entry]) for each in quick if each.failure or each.replay.has_caught]
        found: dict[str, dict[Site, Failing]] = {}
        for entry, failure, replay in full:
            if not (failure and failure.module) or replay.is_doubtful(failure):
                continue
            site = failure.stack[-1]
            importing = next(each.module for each in failure.stack[::-1] if not each.function)
            if importing not in component:
                continue
            if site not in found.setdefault(site.module, {}):
                always_fails = not self._may_work(site.module, component, quick, full)
                found[site.module][site] = Failing(entry, failure, always_fails)
            for link in failure.stack:
                if link.module in component:
                    self._raising.setdefault(link.module, set()).add(site.module)
        return found

    def _may_work(
        self, module: str, component: frozenset[str], quick: list[Trial], full: list[Trial]
    ) -> bool:
        """Whether the module can be imported in some order: at once, or after others."""
        if len(quick) == self._most_entries(component):
            return True
        if any(module in each.replay.finished for each in (*quick, *full)):
            return True
        working = list({each.entry: None for each in (*quick, *full) if not each.failure})
        orders = [working, *([each] for each in working[1:_FEWEST_ENTRIES])] if working else []
        return any(module in self._try([*order, module]).replay.finished for order in orders)

    def _try(
        self,
        entries: list[str],
        members: frozenset[str] | None = None,
        replaced: Mapping[str, ModuleSummary] | None = None,
    ) -> Trial:
        replay = Replay(self._program, members, replaced or {})
        try:
            for entry in entries:
                replay.load([*self._program.layout.home(entry).packages, entry])
        except Failure as failure:
            return Trial(entries[0], failure.with_traceback(None), replay)
        return Trial(entries[0], None, replay)

    def _entries(self, component: frozenset[str]) -> list[str]:
        """Packages before what they hold."""
        home = self._program.layout.home
        return sorted(
            component,
            key=lambda each: (len(home(each).packages) - (each in home(each).packages), each),
        )

    def _most_entries(self, component: frozenset[str]) -> int:
        return max(_FEWEST_ENTRIES, _MOST_STEPS // (20 * len(component)))

    def _reads(self, component: frozenset[str]) -> bool:
        """Whether a member takes a name from a module of the cycle when it is imported."""
        summary = self._program.modules.summary
        return any(
            self._may_fail(module, step, component)
            for module in component
            for step in summary(module).steps
        )

    def _may_fail(self, module: str, step: Step, component: frozenset[str]) -> bool:
        program, layout = self._program, self._program.layout
        if step.kind == k.STAR or (step.kind == k.CALL and program.graph.callee(module, step)):
            return True
        if step.kind == k.FROM:
            source = layout.in_project(module, step.module) or ""
            names = step.name.split() if source in component else ()
            return not all(layout.child(source, name) for name in names)
        is_read = step.kind in (k.READ, k.CALL) and step.module
        return any(
            holder in component or layout.child(holder, name) in component
            for holder, name in (
                program.namespaces.attribute_reads(module, step) if is_read else ()
            )
        )
