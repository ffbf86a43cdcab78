"""Analysing the fixed text, to see what harm a set of fixes does."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from scope_ls.engine.analysis import Analysis
from scope_ls.engine.document import Document
from scope_ls.rules import default_rules
from scope_ls.rules.findings import ERROR, SYNTAX_ERROR, Finding, Fix
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.occurrences import occurrences
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.edits import EditMap, Position

# Degrees of harm. A new finding may only have been uncovered, and be no fault of the fix.
NEW_WARNING, NEW_ERROR, DAMAGE = range(1, 4)

Region = Position
"""Where an outermost function starts, or `_SKELETON`."""
_SKELETON = (0, 0)


class Proposal(NamedTuple):
    fix: Fix
    findings: list[Finding]
    """Those that it is meant to remove."""


class Harm(NamedTuple):
    degree: int
    culprit: int | None
    """The index of the proposal to blame, if the place shows it."""


class _Fault(NamedTuple):
    rule: str
    position: Position
    subject: str
    degree: int


class _Use(NamedTuple):
    position: Position
    name: str
    owner: int
    """The scope, as a number that holds within one unit of one analysis."""
    owner_type: str


class Trial:
    """Tries fixes on a document, and puts it back each time. `propose_fixes` then goes stale."""

    def __init__(self, document: Document, proposals: Sequence[Proposal]) -> None:
        self._document = document
        own_rules = {finding.rule for each in proposals for finding in each.findings}
        self._rules = default_rules() | own_rules
        self._faults = list(self._faults_in(document.analysis))
        self._hidden_builtins = _hidden_builtins(document.analysis.module)
        self._last_lines: dict[Region, int] = {}
        self._uses: dict[Region, list[_Use]] = {}
        for span, _ in (edit for each in proposals for edit in each.fix.edits):
            unit = _unit_at(document, span[:2])
            region = _region_of(unit)
            if region not in self._uses:
                self._uses[region] = list(_uses_in(unit))
                self._last_lines[region] = (
                    0 if region == _SKELETON else unit.span(unit.node).end_line
                )
        self._starts = sorted({_SKELETON, *self._last_lines})
        self.is_broken = any(fault.rule == SYNTAX_ERROR for fault in self._faults)

    def region(self, position: Position) -> Region:
        """Functions that no proposal edits count as the skeleton."""
        start = self._starts[bisect_right(self._starts, position) - 1]
        is_within = start < position and position[0] <= self._last_lines.get(start, 0)
        return start if is_within else _SKELETON

    def harms(self, proposals: Sequence[Proposal]) -> list[Harm]:
        """Of all these fixes together, whose edits must not overlap."""
        batch = _Batch(self, proposals)
        with self._document.trying(batch.edits.edits) as analysis:
            harms = list(self._changed_faults(batch, analysis))
            for region in batch.by_region:
                harms += self._changed_meanings(batch, region)
            for name in _hidden_builtins(analysis.module) - self._hidden_builtins:
                harms.append(Harm(DAMAGE, batch.culprit(_SKELETON, _SKELETON, name)))
        return harms

    def _faults_in(self, analysis: Analysis) -> Iterator[_Fault]:
        source, is_broken = analysis.module.source, False
        for span, rule, severity, raises, *_ in analysis.raw_findings():
            if rule == SYNTAX_ERROR:
                is_broken = True
            elif rule in self._rules:
                degree = NEW_ERROR if severity == ERROR else NEW_WARNING
                subject = source.line(span.line)[span.column : span.end_column]
                yield _Fault(rule, span[:2], subject, DAMAGE if raises == "SyntaxError" else degree)
        # Only a function's first broken line is a finding, and to uncover the next is no harm.
        for unit in analysis.module.units if is_broken else ():
            for node in unit.broken:
                span = node.fault.moved(unit.line(node)).span
                yield _Fault(SYNTAX_ERROR, span[:2], "", DAMAGE)

    def _changed_faults(self, batch: "_Batch", analysis: Analysis) -> Iterator[Harm]:
        """Each new fault, and each finding that its fix has left."""
        edits = batch.edits
        before = Counter((each.rule, edits.in_old(each.position)[0]) for each in self._faults)
        spare = before.copy()
        for rule, new_position, subject, degree in self._faults_in(analysis):
            position, edit = edits.from_new(new_position)
            if spare[rule, position]:
                spare[rule, position] -= 1
            elif edit is None:
                yield Harm(degree, batch.culprit(self.region(position), position, subject))
            else:
                yield Harm(DAMAGE if degree == NEW_ERROR else degree, batch.authors[edit])
        for index, proposal in enumerate(batch.proposals):
            for finding in proposal.findings:
                key = finding.rule, edits.in_old(finding.span[:2])[0]
                if before[key] and not spare[key]:
                    yield Harm(DAMAGE, index)

    def _changed_meanings(self, batch: "_Batch", region: Region) -> Iterator[Harm]:
        """Names outside the edits must share variables as they did, unless a fix rebinds them."""
        edits = batch.edits
        line, column = edits.from_old(region)[0]
        unit = _unit_at(self._document, (line, column + 1))
        after = {(edits.from_new(use.position), use.name): use for use in _uses_in(unit)}
        forward: dict[tuple[int, str], int] = {}
        backward: dict[tuple[int, str], int] = {}
        for position, name, owner, owner_type in self._uses[region]:
            if batch.rebinds(region, position, name) or edits.in_old(position)[1] is not None:
                continue
            now = after.get(((position, None), name))
            if (
                not now
                or now.owner_type != owner_type
                or forward.setdefault((owner, name), now.owner) != now.owner
                or backward.setdefault((now.owner, name), owner) != owner
            ):
                yield Harm(DAMAGE, batch.culprit(region, position, name))


class _Batch:
    """Fixes that are tried together, and which of them answers for what."""

    def __init__(self, trial: Trial, proposals: Sequence[Proposal]) -> None:
        self.proposals = proposals
        self.authors = {
            edit: index for index, each in enumerate(proposals) for edit in each.fix.edits
        }
        self.edits = EditMap(self.authors)
        self.by_region: dict[Region, set[int]] = {}
        self._rebound: dict[tuple[Region, str], int] = {}
        for edit, index in self.authors.items():
            region, fix = trial.region(edit.span[:2]), proposals[index].fix
            self.by_region.setdefault(region, set()).add(index)
            if not fix.within:
                self._rebound.update({(region, name): index for name in fix.rebinds})
        self._closures = sorted(
            (fix.within, index) for index, (fix, _) in enumerate(proposals) if fix.within
        )

    def rebinds(self, region: Region, position: Position, name: str) -> bool:
        index = self._in_closure(position)
        is_confined = index is not None and name in self.proposals[index].fix.rebinds
        return is_confined or (region, name) in self._rebound

    def culprit(self, region: Region, position: Position, name: str) -> int | None:
        suspects = self.by_region.get(region, ()) if len(self.proposals) > 1 else {0}
        if len(suspects) == 1:
            return min(suspects)
        return self._rebound.get((region, name), self._in_closure(position))

    def _in_closure(self, position: Position) -> int | None:
        place = bisect_right(self._closures, position, key=lambda pair: pair[0][:2])
        span, index = self._closures[place - 1] if place else (None, None)
        return index if span and position < span[2:] else None


def _unit_at(document: Document, position: Position) -> Unit:
    """What is put before a `def` is not in that function."""
    unit = document.unit_at(position[0])
    return unit if _region_of(unit) < position else document.analysis.module.skeleton


def _region_of(unit: Unit) -> Region:
    return unit.span(unit.node)[:2] if unit.scope.parent else _SKELETON


def _uses_in(unit: Unit) -> Iterable[_Use]:
    numbers: dict[object, int] = {}
    for scope in unit.scopes:
        for each in occurrences(scope):
            if not hasattr(each.node, "guessed"):
                owner = each.owner
                number = numbers.setdefault(owner, len(numbers))
                yield _Use(each.span[:2], each.name, number, owner.type)


def _hidden_builtins(module: Module) -> set[str]:
    """To bind one of these in the module changes what it means in every function."""
    return {name for name in module.builtins if name in module.scope.bound} | (
        module.global_roles.keys() & module.builtins
    )
