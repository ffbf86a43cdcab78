"""The findings of one file, and which of them an edit makes stale."""

import ast
from collections.abc import Iterable
from functools import cached_property

from scope_ls.rules import checks_by_trigger
from scope_ls.rules.base import Check
from scope_ls.rules.findings import SEVERITIES, Finding
from scope_ls.semantics.dependencies import Change
from scope_ls.semantics.modules import project
from scope_ls.semantics.modules.summariser import Summariser
from scope_ls.semantics.options import Options
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.semantics.trigger_sources import ACROSS_FILES, GATED_SOURCES, SOURCES, Trigger
from scope_ls.syntax.parsing import parse
from scope_ls.syntax.source import Source


class Analysis:
    """The one analyser. The checker makes one and reads it once; a `Document` keeps one current."""

    def __init__(
        self,
        source: Source,
        tree: ast.Module,
        options: Options,
        reaches: dict[int, int] | None = None,
    ) -> None:
        self.reaches = reaches
        """Those of the parse, for a `Document` to go on from."""
        self.module = Module(source, tree, options)
        self.summariser = Summariser(self.module)
        self.failures: list[str] = []
        """Our own faults, each once. One of them costs one rule or one unit, not the file."""
        self._sources = GATED_SOURCES
        if options.rules is not None:
            self._sources = tuple(
                each for each in SOURCES if not each.types.isdisjoint(self._checks)
            )
        self._gates = tuple({source.gate: None for source in self._sources})
        self._plain: set[Unit] = set()
        self._stale: set[Unit] = set(self.module.units)
        self._moved: set[Unit] = set()
        self._contexts: dict[Unit, Context] = {}
        self._dependent: set[Unit] = set()
        """The units whose answers came from inside other functions."""
        self._triggers: dict[Unit, list[Trigger]] = {}
        self._findings: dict[Unit, list[Finding]] = {}

    @cached_property
    def _checks(self) -> dict[type, list[tuple[int, str, Check]]]:
        """A file without triggers never imports the rules."""
        return checks_by_trigger(self.module.options.rules)

    @classmethod
    def of(cls, text: str, options: Options) -> "Analysis":
        return cls.of_source(Source(text), options)

    @classmethod
    def of_source(cls, source: Source, options: Options) -> "Analysis":
        tree, reaches = parse(source)
        return cls(source, tree, options, reaches)

    def findings(self) -> list[Finding]:
        """Of the chosen rules, in the order of the text. No comment has silenced any yet."""
        rules, severities = self.module.options.rules, self.module.options.severities
        found = self.raw_findings() + self._across_files()
        found = _once_each([f for f in found if rules is None or f.rule in rules])
        if severities:
            found = [f._replace(severity=severities.get(f.rule, f.severity)) for f in found]
        return sorted(found, key=lambda finding: (finding.span, finding.rule, finding.message))

    def raw_findings(self) -> list[Finding]:
        """Those within the file, and of default rules that are off: a fix must add none of them."""
        for unit in self._stale:
            if self._is_plain(unit):
                if unit in self._contexts:
                    self._forget(unit)
                self._plain.add(unit)
                continue
            self._plain.discard(unit)
            context = self._contexts[unit] = Context(unit, self.module)
            triggers: list[Trigger] = []
            for source in self._sources:
                try:
                    triggers += source.find(context)
                except Exception as error:
                    self._failed("the flow analysis", error)
            self._report(context, triggers)
        for unit in self._moved - self._stale:
            self._report(self._contexts[unit], self._triggers[unit])
        self._stale.clear()
        self._moved.clear()
        return [finding for findings in self._findings.values() for finding in findings]

    @property
    def looks_across_files(self) -> bool:
        options = self.module.options
        is_wanted = options.rules is None or not ACROSS_FILES.isdisjoint(self._chosen_triggers)
        return is_wanted and not options.is_stub

    @cached_property
    def _chosen_triggers(self) -> set[type]:
        rules = self.module.options.rules or ()
        return {kind for kind, checks in self._checks.items() if any(c[1] in rules for c in checks)}

    def _across_files(self) -> list[Finding]:
        """What the project finds wrong with the module's summary. Few files have any."""
        module = self.module
        faults = project.faults(module.options.project) if self.looks_across_files else None
        if not faults:
            return []
        from scope_ls.semantics.modules.places import placed

        triggers: list[Trigger] = [
            (type(each.fault), each) for each in placed(self.summariser, faults)
        ]
        return self._run_rules(Context(module.skeleton, module), triggers)

    def _is_plain(self, unit: Unit) -> bool:
        """Whether no gate lets a function through, as for most. It then makes no queries."""
        module = self.module
        for gate in self._gates:  # noqa: SIM110 (a generator would double the cost)
            if not gate or gate(unit, module):
                return False
        return True

    def _failed(self, part: str, error: Exception) -> None:
        message = f"internal error in {part}: {type(error).__name__}: {error}"
        if message not in self.failures:
            self.failures.append(message)

    def _run_rules(self, context: Context, triggers: list[Trigger]) -> list[Finding]:
        chosen = context.options.rules
        findings: list[Finding] = []
        for trigger_type, trigger in triggers:
            before, last_rank = len(findings), 0
            for rank, rule, check in self._checks.get(trigger_type, ()):
                if rank > last_rank and len(findings) > before:
                    break
                last_rank = rank
                try:
                    findings += check(trigger, context)
                except Exception as error:
                    if chosen is None or rule in chosen:
                        self._failed(f"the rule {rule}", error)
        return findings

    def _report(self, context: Context, triggers: list[Trigger]) -> None:
        unit = context.unit
        if findings := self._run_rules(context, triggers):
            self._findings[unit], self._triggers[unit] = findings, triggers
        elif unit in self._findings:
            del self._findings[unit], self._triggers[unit]
        if context.dependencies:
            self._dependent.add(unit)

    def function_changed(self, unit: Unit) -> None:
        """Call when a function's body has changed."""
        change = self.module.collect_function(unit)
        self._stale.add(unit)
        if change.rebound is not None:
            self.summariser.skeleton_changed([unit])
            self._revalidate_all(change)
            return
        self.summariser.function_changed(unit)
        changed, contexts = change.dependencies, self._contexts
        dependents = [
            each for each in self._dependent if not changed.isdisjoint(contexts[each].dependencies)
        ]
        self._revalidate(dependents, change)

    def skeleton_changed(self) -> None:
        """Call when the module's tree has changed. A function keeps its unit by its `header`."""
        module = self.module
        walked, change = module.collect_skeleton()
        self.summariser.skeleton_changed(walked)
        self._stale.update(walked, [module.skeleton])
        for unit in self._plain.union(self._contexts, self._stale).difference(module.units):
            self._forget(unit)
            self._stale.discard(unit)
        self._revalidate_all(change)
        self.lines_moved()

    def _forget(self, unit: Unit) -> None:
        for table in (self._contexts, self._triggers, self._findings):
            table.pop(unit, None)
        for units in (self._plain, self._moved, self._dependent):
            units.discard(unit)

    def lines_moved(self) -> None:
        """Call when the skeleton's nodes or the units' offsets have been shifted."""
        self._moved.update(self._findings)

    def _revalidate_all(self, change: Change) -> None:
        rebound = change.rebound or set()
        self._stale.update(
            unit
            for unit in self._plain
            if len(unit.scopes) > 1
            or not (rebound.isdisjoint(unit.scope.outer) and rebound.isdisjoint(unit.scope.bound))
            if rebound and not self._is_plain(unit)
        )
        self._revalidate(self._contexts, change)

    def _revalidate(self, units: Iterable[Unit], change: Change) -> None:
        for unit in units:
            if unit not in self._stale:
                context = self._contexts[unit]
                if not context.is_current(change):
                    self._stale.add(unit)
                elif context.dependencies:
                    self._dependent.add(unit)

    def close(self) -> None:
        """Free the analysis at once. Nothing of it works after, not even `propose_fixes`."""
        self.module.close()


def _once_each(findings: list[Finding]) -> list[Finding]:
    keyed = [finding for finding in findings if finding.once_per]
    # Several units may report one place, and their order depends on the edits so far.
    keyed.sort(
        key=lambda f: (SEVERITIES.index(f.severity), f.span, [r.span for r in f.related]),
        reverse=True,
    )
    shown = {(finding.rule, finding.once_per): finding for finding in keyed}
    return [finding for finding in findings if not finding.once_per] + list(shown.values())
