"""The findings of one file, and which of them an edit makes stale."""

import ast
import sys
from collections.abc import Iterable
from typing import Any

from scope_ls.rules import checks_by_lead
from scope_ls.rules.findings import Finding
from scope_ls.semantics.leads import find_leads
from scope_ls.semantics.module import Module
from scope_ls.semantics.options import Options
from scope_ls.semantics.questions import Context
from scope_ls.semantics.unit import Unit
from scope_ls.syntax.parsing import parse_module
from scope_ls.syntax.source import Source


class Analysis:
    """The one analyser. The checker makes one and asks once; a `Document` keeps one current."""

    def __init__(self, source: Source, tree: ast.Module, options: Options) -> None:
        self.module = Module(source, tree, options)
        self._checks = checks_by_lead(options.rules)
        self._stale: set[Unit] = set(self.module.units)
        self._moved: set[Unit] = set()
        self._contexts: dict[Unit, Context] = {}
        self._curious: set[Unit] = set()
        """The units whose answers came from inside other functions."""
        self._leads: dict[Unit, list[tuple[type, Any]]] = {}
        self._findings: dict[Unit, list[Finding]] = {}

    @classmethod
    def of(cls, text: str, options: Options) -> "Analysis":
        source = Source(text)
        return cls(source, parse_module(source, options.target), options)

    def findings(self) -> list[Finding]:
        """In the order of the text. Comments that silence them are not yet applied."""
        for unit in self._stale:
            context = self._contexts[unit] = Context(unit, self.module)
            self._report(context, find_leads(context, self._checks))
        for unit in self._moved - self._stale:
            self._report(self._contexts[unit], self._leads[unit])
        self._stale.clear()
        self._moved.clear()
        found = [finding for findings in self._findings.values() for finding in findings]
        return sorted(found, key=lambda finding: (finding.span, finding.rule, finding.message))

    def _report(self, context: Context, leads: list[tuple[type, Any]]) -> None:
        unit, severities = context.unit, context.options.severities
        findings = [
            finding._replace(severity=severities.get(finding.rule, finding.severity))
            for lead_type, lead in leads
            for check in self._checks[lead_type]
            for finding in check(lead, context)
        ]
        if findings:
            self._findings[unit], self._leads[unit] = findings, leads
        elif unit in self._findings:
            del self._findings[unit], self._leads[unit]
        if context.view.consulted:
            self._curious.add(unit)

    def function_changed(self, unit: Unit) -> None:
        """Call when a function's `node` and `offset` have been replaced, its header unchanged."""
        module = self.module
        declared_globals = unit in module.declarers
        module.collect_function(unit)
        self._stale.add(unit)
        if declared_globals or unit in module.declarers:
            self._ask_again(self._contexts)
        else:
            self._ask_again(
                asker
                for asker in self._curious
                if not self._contexts[asker].view.consulted.isdisjoint((unit, None))
            )

    def skeleton_changed(self) -> None:
        """Call when the module's tree has changed. A function keeps its unit by its `header`."""
        module = self.module
        self._stale.update(module.collect_skeleton(), [module.skeleton])
        for unit in (self._contexts.keys() | self._stale) - set(module.units):
            for table in (self._contexts, self._leads, self._findings):
                table.pop(unit, None)
            for units in (self._stale, self._moved, self._curious):
                units.discard(unit)
        self._ask_again(self._contexts)
        self.lines_moved()

    def lines_moved(self) -> None:
        """Call when the skeleton's nodes or the units' offsets have been shifted."""
        self._moved.update(self._findings)

    def _ask_again(self, units: Iterable[Unit]) -> None:
        stale = self._stale
        stale.update([u for u in units if u not in stale and not self._contexts[u].is_current()])


def allow_deep_recursion() -> None:
    """Our walks recurse as deeply as the code nests, and CPython compiles a sum of 900 terms."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 30_000))
