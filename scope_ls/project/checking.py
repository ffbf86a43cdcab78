"""Checking one file."""

from itertools import islice

from scope_ls.project.baseline import Entry
from scope_ls.project.configuration import Configuration
from scope_ls.project.interpreters import is_unreadable, missing_message, needs_newer
from scope_ls.project.memory import tidy
from scope_ls.project.opening import Opened, open_text
from scope_ls.project.problems import Problem, Unparsable, internal_error
from scope_ls.project.reading import decode, digest, read_bytes
from scope_ls.project.reporting import Reporter, unparsable_report
from scope_ls.project.reports import Outcome, Repair
from scope_ls.project.settings import ALL
from scope_ls.project.star_imports import Resolver
from scope_ls.project.task import Task
from scope_ls.project.visible import (
    baseline_entries,
    beyond_baseline,
    unsilenced_findings,
    visible_findings,
)
from scope_ls.rules.findings import ERROR, SYNTAX_ERROR

# One fix can uncover another, or stand in its way.
_MOST_ROUNDS = 10


class Checker:
    def __init__(self, task: Task, configuration: Configuration) -> None:
        self._task = task
        self._configuration = configuration

    def check(self, path: str) -> Outcome:
        """Whatever goes wrong is in the outcome, so that the other files are still checked."""
        tidy()
        name = self._task.name(path)
        try:
            data = read_bytes(path, name)
            return {**self._check_bytes(data, name), "digest": digest(data)}
        except Problem as problem:
            return {"problems": [str(problem)]}
        except Exception as error:
            return {"problems": [internal_error(error)]}

    def _check_bytes(self, data: bytes, path: str) -> Outcome:
        try:
            text, encoding = decode(data)
            outcome = check_text(text, path, self._configuration)
        except Unparsable as error:
            return self._unparsable(error, path)
        fixes = (fix for report in outcome.get("reports", ()) for fix in report["fixes"])
        wanted = self._task.repair and any(fix["automatic"] for fix in fixes)
        # A few encodings have two spellings for a character, and we may change no other byte.
        if wanted and text.encode(encoding) == data:
            after, count = _mended(text, path, self._configuration)
            if count:
                remaining = check_text(after, path, self._configuration).get("reports", [])
                outcome["repair"] = Repair(
                    before=text, after=after, encoding=encoding, count=count, remaining=remaining
                )
        return outcome

    def _unparsable(self, error: Unparsable, path: str) -> Outcome:
        """Reported whatever is selected: silence would say that the selected rules had run."""
        settings = self._configuration.settings_for(path)
        if {SYNTAX_ERROR, ALL}.intersection(settings.ignored_in(path)):
            return {}
        report = unparsable_report(error, dict(settings.severity).get(SYNTAX_ERROR, ERROR))
        if Entry(*report["entry"]) in self._configuration.baseline_for(path):
            return {"baselined": 1}
        return {"reports": [report]}


def _mended(text: str, path: str, configuration: Configuration) -> tuple[str, int]:
    """The text with its automatic fixes applied, and their number."""
    from scope_ls.project.fixing import apply_edits, compatible_fixes

    count, opened = 0, open_text(text, path, configuration)
    for _ in range(_MOST_ROUNDS):
        reporter = Reporter(opened)
        fixes = compatible_fixes(
            fix
            for finding in visible_findings(opened.analysis, configuration.baseline_for(path))
            for fix in islice((fix for fix in reporter.fixes(finding) if fix.automatic), 1)
        )
        if not fixes:
            break
        edits = [edit for fix in fixes for edit in fix.edits]
        after = opened.notebook.apply(edits) if opened.notebook else apply_edits(text, edits)
        reopened = open_text(after, path, configuration)
        if _refusals(reopened) > _refusals(opened):
            break
        text, count, opened = after, count + len(fixes), reopened
    return text, count


def _refusals(opened: Opened) -> int:
    """How many things the compiler would refuse."""
    return sum(finding.raises == "SyntaxError" for finding in opened.analysis.findings())


def check_text(text: str, path: str, configuration: Configuration) -> Outcome:
    """What `check` reports for a file with this text. Raises `Problem` or `Unparsable`."""
    opened = open_text(text, path, configuration)
    analysis, module = opened.analysis, opened.analysis.module
    outcome: Outcome = {}
    if needs_newer(module):
        outcome["needs_newer"] = True
        if is_unreadable(module):
            return {**outcome, "problems": [missing_message(module.options.target)]}
    unsilenced = unsilenced_findings(analysis)
    findings = beyond_baseline(analysis, unsilenced, configuration.baseline_for(path))
    if findings:
        entries = baseline_entries(analysis, findings)
        outcome["reports"] = list(map(Reporter(opened).report, findings, entries))
    if len(findings) < len(unsilenced):
        outcome["baselined"] = len(unsilenced) - len(findings)
    resolver = module.options.resolve_star
    if isinstance(resolver, Resolver) and resolver.dependencies:
        outcome["dependencies"] = sorted(resolver.dependencies)
    if analysis.failures:
        outcome["problems"] = list(analysis.failures)
    analysis.close()
    return outcome
