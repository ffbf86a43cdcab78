"""From the fixes that rules propose to those that are offered: each is tried first.

A trial costs an analysis, so fixes that have no bearing on one another share one.
"""

import re
from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Iterator, Sequence

from scope_ls.engine.document import Document
from scope_ls.engine.trial import DAMAGE, NEW_ERROR, Proposal, Trial
from scope_ls.rules.findings import LIKELY, POSSIBLE, SAFE, SILENCING, Finding, Fix
from scope_ls.syntax.edits import Edit

_MOST_BATCHES = 32
"""Fixes that all bear on one another would cost an analysis each. The rest are not offered."""
_WORD = re.compile(r"\w+")


def tried_fixes(
    document: Document, proposed: Sequence[tuple[Finding, list[Fix]]]
) -> list[list[Fix]]:
    """For each finding, the fixes that do no damage, best first. At most the first is preferred."""
    proposals = _merged((finding, fix) for finding, fixes in proposed for fix in fixes)
    trial = Trial(document, proposals)
    degrees = dict.fromkeys((each.fix.edits for each in proposals), DAMAGE)
    for batch in _batches(trial, proposals):
        degrees.update(_judged(trial, batch))
    # Text that does not parse may hold what would make a fix a guess.
    best = LIKELY if trial.is_broken else SAFE
    return [list(_offered(fixes, degrees, best)) for _, fixes in proposed]


def passes_trial(document: Document, fix: Fix) -> bool:
    """For edits that no finding of this document asks for."""
    finding = Finding(fix.edits[0].span, "", "", None, "")
    return any(tried_fixes(document, [(finding, [fix])]))


def applicable_together(document: Document, chosen: Iterable[tuple[Finding, Fix]]) -> list[Fix]:
    """Some of these fixes, which have passed a trial as a set. The rest need working out anew."""
    if not (proposals := _merged(chosen)):
        return []
    trial = Trial(document, proposals)
    batch = _batches(trial, proposals)[0]
    while batch and trial.harms(batch):
        batch = batch[: len(batch) // 2]
    return [proposal.fix for proposal in batch]


def _merged(pairs: Iterable[tuple[Finding, Fix]]) -> list[Proposal]:
    """One declaration may be the fix for several findings."""
    by_edits: dict[tuple[Edit, ...], Proposal] = {}
    for finding, fix in pairs:
        if fix.grade != SILENCING and not fix.file:
            by_edits.setdefault(fix.edits, Proposal(fix, [])).findings.append(finding)
    return list(by_edits.values())


def _offered(fixes: list[Fix], degrees: dict[tuple[Edit, ...], int], best: int) -> Iterator[Fix]:
    preferred = next(
        (each for each in fixes if each.is_preferred and not degrees[each.edits]), None
    )
    if preferred:
        yield preferred._replace(grade=max(preferred.grade, best))
    for fix in fixes:
        # For a fix that is very likely meant, a new error is more likely uncovered than caused.
        limit = DAMAGE if fix.is_preferred else NEW_ERROR
        if fix is not preferred and degrees.get(fix.edits, 0) < limit:
            yield fix._replace(grade=max(fix.grade, POSSIBLE))


def _judged(trial: Trial, batch: list[Proposal]) -> Iterator[tuple[tuple[Edit, ...], int]]:
    """The worst harm that each fix does, or 0. It is 0 only after a trial without any."""
    while batch and (harms := trial.harms(batch)):
        worst = {culprit: degree for degree, culprit in sorted(harms, key=lambda harm: harm.degree)}
        # A harm that no fix answers for may be a worse one of those that are blamed.
        if None in worst:
            half = len(batch) // 2
            yield from _judged(trial, batch[:half])
            batch = batch[half:]
        else:
            yield from ((each.fix.edits, worst[i]) for i, each in enumerate(batch) if i in worst)
            batch = [each for i, each in enumerate(batch) if i not in worst]
    yield from ((each.fix.edits, 0) for each in batch)


def _batches(trial: Trial, proposals: list[Proposal]) -> list[list[Proposal]]:
    batches: list[_Independent] = []
    for proposal in proposals:
        if not any(batch.take(proposal) for batch in batches) and len(batches) < _MOST_BATCHES:
            batches.append(_Independent(trial.region))
            batches[-1].take(proposal)
    return [batch.proposals for batch in batches]


class _Independent:
    """Fixes for different findings, of which none touches another's text or variables."""

    def __init__(self, region: Callable[[tuple[int, int]], object]) -> None:
        self.proposals: list[Proposal] = []
        self._region = region
        self._edits: list[Edit] = []
        self._changed: set[object] = set()
        self._mentioned: set[object] = set()

    def take(self, proposal: Proposal) -> bool:
        fix, findings = proposal
        changed: set[object] = set(map(id, findings))
        mentioned = set(changed)
        for span, text in fix.edits:
            region = self._region(span[:2])
            changed.update((region, name) for name in fix.rebinds if not fix.within)
            mentioned.update((region, name) for name in (*fix.rebinds, *_WORD.findall(text)))
        if changed & self._mentioned or mentioned & self._changed:
            return False
        edits = [Edit(fix.within, "")] if fix.within else fix.edits
        if any(map(self._touches, edits)):
            return False
        self.proposals.append(proposal)
        self._changed |= changed
        self._mentioned |= mentioned
        for edit in edits:
            insort(self._edits, edit)
        return True

    def _touches(self, edit: Edit) -> bool:
        index = bisect_left(self._edits, edit)
        return any(
            other.span[:2] <= edit.span[2:]
            and edit.span[:2] <= other.span[2:]
            and not (edit.adds_lines and other.adds_lines and edit != other)
            for other in self._edits[max(index - 1, 0) : index + 1]
        )
