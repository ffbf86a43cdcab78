"""Checking one file."""

from functools import partial
from typing import Any

from scope_ls.project.config.configuration import Configuration
from scope_ls.project.config.settings import ALL
from scope_ls.project.files.contents import decode, digest, read_bytes
from scope_ls.project.index.recording import ANSWERED_EARLY, Recording
from scope_ls.project.interpreters import is_unreadable, missing_message, needs_newer
from scope_ls.project.loader import Opened, open_in_project, open_text
from scope_ls.project.problems import Problem, Unparsable, internal_error
from scope_ls.project.running.baseline import Entry
from scope_ls.project.running.memory import tidy
from scope_ls.project.running.outcome import FixedFile, Outcome
from scope_ls.project.running.reporter import Reporter, unparsable_report
from scope_ls.project.running.task import Task
from scope_ls.project.visible import (
    baseline_entries,
    beyond_baseline,
    offered_fixes,
    unsilenced_findings,
)
from scope_ls.rules.findings import CIRCULAR_IMPORT, ERROR, SYNTAX_ERROR, Finding, Fix
from scope_ls.semantics.modules import project
from scope_ls.semantics.modules.summary import STAR, encode


class Checker:
    def __init__(self, task: Task, configuration: Configuration, has_index: bool = False) -> None:
        """Without the index, a file is checked as if alone, and most queries are only noted."""
        self._task = task
        self._has_index = has_index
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
            outcome = self._check_text(text, path)
        except Unparsable as error:
            return self._unparsable(error, path)
        fixes = (fix for report in outcome.get("reports", ()) for fix in report["fixes"])
        grade = self._task.fix_grade
        if grade is None or not any(fix["grade"] <= grade for fix in fixes):
            return outcome
        if not self._has_index:
            return {**outcome, "is_postponed": True}
        # A few encodings have two spellings for a character, and we may change no other byte.
        if text.encode(encoding) == data:
            from scope_ls.project.running.autofix import fixed_text

            baseline = self._configuration.baseline_for(path)
            after, count = fixed_text(text, partial(self._open, path=path), baseline, grade)
            if count:
                remaining = self._check_text(after, path).get("reports", [])
                outcome["fixed"] = FixedFile(
                    before=text, after=after, encoding=encoding, count=count, remaining=remaining
                )
            # The other files are judged by this one as it still is.
            self._open(text, path).analysis.close()
        return outcome

    def _open(self, text: str, path: str) -> Opened:
        if self._has_index:
            return open_in_project(text, path, self._configuration)
        return open_text(text, path, self._configuration, Recording(partial(self._ask_early, path)))

    def _ask_early(self, path: str, *query: Any) -> Any:
        configuration = self._configuration
        if query[0] in ANSWERED_EARLY:
            return configuration.index.ask(configuration.absolute(path), *query)
        return None

    def _check_text(self, text: str, path: str) -> Outcome:
        """Raises `Problem` or `Unparsable`."""
        opened = self._open(text, path)
        analysis, recording = opened.analysis, opened.analysis.module.options.project
        assert isinstance(recording, Recording)
        summary = analysis.summariser.summary
        # Alone, a file with a star import would give findings that are of no use.
        if not self._has_index and any(step.kind == STAR for step in summary.steps):
            outcome: Outcome = {"is_postponed": True}
        else:
            outcome = _outcome(opened, self._configuration.baseline_for(path))
            rules = analysis.module.options.rules
            wants_cycles = rules is None or CIRCULAR_IMPORT in rules
            if wants_cycles and (others := project.failures_through(recording)):
                outcome["fails_in"] = list(others)
        analysis.close()
        return {**outcome, "summary": encode(summary), "queries": recording.recorded()}

    def _unparsable(self, error: Unparsable, path: str) -> Outcome:
        """Reported whatever is selected: silence would say that the selected rules had run."""
        settings = self._configuration.settings_for(path)
        if {SYNTAX_ERROR, ALL}.intersection(settings.ignored_in(path)):
            return {}
        report = unparsable_report(error, dict(settings.severity).get(SYNTAX_ERROR, ERROR))
        if Entry(*report["entry"]) in self._configuration.baseline_for(path):
            return {"baselined": 1}
        return {"reports": [report]}


def _outcome(opened: Opened, baseline: list[Entry]) -> Outcome:
    analysis, module = opened.analysis, opened.analysis.module
    outcome: Outcome = {}
    if needs_newer(module):
        outcome["needs_newer"] = True
        if is_unreadable(module):
            return {**outcome, "problems": [missing_message(module.options.target)]}
    unsilenced = unsilenced_findings(analysis)
    findings = beyond_baseline(analysis, unsilenced, baseline)
    if findings:
        entries = baseline_entries(analysis, findings)
        fixes = _fixes(opened, findings)
        outcome["reports"] = list(map(Reporter(opened).report, findings, entries, fixes))
    if len(findings) < len(unsilenced):
        outcome["baselined"] = len(unsilenced) - len(findings)
    if analysis.failures:
        outcome["problems"] = list(analysis.failures)
    return outcome


def _fixes(opened: Opened, findings: list[Finding]) -> list[list[Fix]]:
    """A fault in working them out costs only them."""
    try:
        return offered_fixes(opened, findings)
    except Exception as error:
        opened.analysis.failures.append(internal_error(error))
        return [[] for _ in findings]
