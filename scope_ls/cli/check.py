"""`scope-ls check`."""

import os
import sys
from argparse import Namespace
from importlib import import_module
from itertools import starmap

from scope_ls.cli.arguments import configuration_from
from scope_ls.cli.formats import Reports, with_shown_paths
from scope_ls.cli.summary import counted, listed, summary
from scope_ls.cli.terminal import Palette, ProgressBar, complain, printable
from scope_ls.project.config.configuration import Configuration
from scope_ls.project.files.contents import STDIN
from scope_ls.project.files.discovery import File, find_files
from scope_ls.project.problems import Problem
from scope_ls.project.running.baseline import Baseline, Entry, unmatched
from scope_ls.project.running.cache import Cache
from scope_ls.project.running.cycles import failures_elsewhere
from scope_ls.project.running.outcome import Outcome, Report
from scope_ls.project.running.scheduler import check_files
from scope_ls.project.running.task import Task
from scope_ls.rules.findings import LIKELY, SAFE, SEVERITIES, SYNTAX_ERROR


def run(arguments: Namespace) -> int:
    if arguments.write_baseline is not None:
        arguments.baseline = ""  # All the findings are recorded, the old ones too.
    configuration = configuration_from(arguments)
    grade = LIKELY if arguments.unsafe_fixes else SAFE
    task = Task(
        configuration.overrides,
        configuration.base,
        configuration.python,
        fix_grade=grade if arguments.fix or arguments.diff else None,
        stdin_name=arguments.stdin_filename or STDIN,
    )
    return _Check(arguments, task, configuration).run()


class _Check:
    def __init__(self, arguments: Namespace, task: Task, configuration: Configuration) -> None:
        self.arguments = arguments
        self.task = task
        self.configuration = configuration
        self.paths = arguments.paths or ["."]
        self.cache = None if arguments.no_cache else Cache(configuration)
        lister = self.cache.list_directory if self.cache else None
        self.files, self.problems = find_files(
            self.paths, configuration, arguments.force_exclude, task.stdin_name, lister
        )
        self.outcomes: dict[str, Outcome] = {}
        self.elsewhere: list[tuple[File, list[Report]]] = []
        """The failures of cycles through these files, in files that were not named."""

    def run(self) -> int:
        arguments = self.arguments
        old_baseline = self._baseline_to_write()
        self._check()
        if old_baseline:
            closing_line = self._write_baseline(old_baseline)
        else:
            self._fixes()
            self._check_fixed_again()
            self.elsewhere = failures_elsewhere(
                self.outcomes, self.task, self.configuration, self.cache
            )
            closing_line = self._print_findings()
        sys.stdout.flush()
        for problem in self.problems:
            complain(problem)
        if closing_line and (self.files or not self.problems):
            print(printable(closing_line), file=sys.stderr)
        if self.problems:
            return 2
        return int(arguments.write_baseline is None and any(starmap(_fails, self._reports())))

    def _check(self) -> None:
        arguments, configuration = self.arguments, self.configuration
        for file in {file.settings.baseline: file for file in self.files}.values():
            # A baseline that cannot be read is one problem, not one for each file.
            configuration.baseline_for(self.task.name(file.path))
        bar = ProgressBar(sys.stderr)
        try:
            self.outcomes = check_files(
                self.files, self.task, configuration, self.cache, arguments.jobs, bar.update
            )
        finally:
            bar.erase()
        troubled: dict[str, list[str]] = {}
        for file in self.files:
            outcome = self.outcomes[file.path]
            for problem in outcome.get("problems", ()):
                troubled.setdefault(problem, []).append(self._shown(file))
        self.problems += [f"{listed(paths)}: {problem}" for problem, paths in troubled.items()]

    def _fixes(self) -> None:
        if self.task.fix_grade is None:
            return
        from scope_ls.cli.autofix import print_diff, print_fixed
        from scope_ls.project.running.autofix import write_fixed

        for file in self.files:
            outcome = self.outcomes[file.path]
            fixed = outcome.get("fixed")
            if self.arguments.diff:
                if fixed:
                    print_diff(self._shown(file), fixed)
                continue
            try:
                if file.path == STDIN:
                    print_fixed(fixed)
                elif fixed:
                    write_fixed(file.path, fixed)
            except Problem as problem:
                self.problems.append(f"{self._shown(file)}: {problem}")
                outcome.pop("fixed", None)
            if "fixed" in outcome:
                outcome["reports"] = outcome["fixed"]["remaining"]

    def _check_fixed_again(self) -> None:
        """A fix in one file can end a finding in another."""
        outcomes, task = self.outcomes, self.task._replace(fix_grade=None)
        if not self.arguments.fix or STDIN in outcomes:
            return
        if any("fixed" in outcome for outcome in outcomes.values()):
            self.configuration = task.configuration()
            self.cache = self.cache and Cache(self.configuration)
            paths = [file.path for file in self.files if file.status]
            paths = [path for path in paths if outcomes[path].get("reports")]
            files = find_files(paths, self.configuration).files
            after = check_files(files, task, self.configuration, self.cache, self.arguments.jobs)
            for path, outcome in after.items():
                outcomes[path]["reports"] = outcome.get("reports", [])

    def _reports(self) -> list[tuple[File, list[Report]]]:
        own = [(file, self.outcomes[file.path].get("reports", [])) for file in self.files]
        return [*(pair for pair in own if pair[1]), *self.elsewhere]

    def _print_findings(self) -> str:
        """Gives the summary."""
        arguments = self.arguments
        if not arguments.diff:
            by_path = {self._shown(file): reports for file, reports in self._reports()}
            ordered: Reports = [
                (path, with_shown_paths(report, self.configuration.relative))
                for path in sorted(by_path)
                for report in by_path[path]
            ]
            # With both, standard output carries the fixed program.
            stream = sys.stderr if arguments.fix and STDIN in self.outcomes else sys.stdout
            render = import_module(f"scope_ls.cli.formats.{arguments.format}").render
            stream.write(render(ordered, Palette(stream)))
        if arguments.format not in ("text", "concise"):
            return ""
        outcomes, others = list(self.outcomes.values()), [each for _, each in self.elsewhere]
        return summary(outcomes, others, arguments.fix, self.task.fix_grade)

    def _baseline_to_write(self) -> Baseline | None:
        """Read before the work, so that a mistyped name never overwrites some other file."""
        if self.arguments.write_baseline is None:
            return None
        path = self.configuration.absolute(self.arguments.write_baseline)
        try:
            is_new = not os.path.exists(path) or not os.path.getsize(path)
            return Baseline(path) if is_new else Baseline.read(path)
        except Problem as problem:
            shown = self.configuration.relative(path)
            raise Problem(f"baseline {shown}: {problem}. Delete it to start afresh") from None

    def _write_baseline(self, baseline: Baseline) -> str:
        """What was not checked keeps its entries, unless it is gone or no longer walked."""
        configuration = self.configuration
        shown = configuration.relative(baseline.path)
        walked = () if self.problems else self.paths
        prefixes = tuple(os.path.join(configuration.absolute(path), "") for path in walked)
        found = {
            configuration.absolute(self.task.name(file.path)): [
                Entry(*report["entry"]) for report in outcome.get("reports", ())
            ]
            for file in self.files
            if "problems" not in (outcome := self.outcomes[file.path])
        }
        kept = {path: self._unjudged(path, baseline, entries) for path, entries in found.items()}
        baseline.forget(lambda path: path.startswith(prefixes) or not os.path.exists(path))
        for path, entries in found.items():
            baseline.record(path, entries + kept[path])
        try:
            baseline.write()
        except Problem as problem:
            raise Problem(f"baseline {shown}: {problem}") from None
        count, others = (sum(map(len, each.values())) for each in (found, kept))
        aside = f", and kept {others} that this run could not judge" if others else ""
        return f"Recorded {counted(count, 'finding')} in {shown}{aside}."

    def _unjudged(self, path: str, baseline: Baseline, found: list[Entry]) -> list[Entry]:
        """A file's old entries whose rule did not run, or that a syntax error may be hiding."""
        recorded = baseline.entries_for(path)
        if not recorded:
            return []
        rules = self.configuration.rules_for(path)
        if any(entry.rule == SYNTAX_ERROR for entry in found):
            rules = frozenset({SYNTAX_ERROR})
        return [entry for entry in unmatched(recorded, found) if entry.rule not in rules]

    def _shown(self, file: File) -> str:
        return self.configuration.relative(self.configuration.absolute(self.task.name(file.path)))


def _fails(file: File, reports: list[Report]) -> bool:
    failing = SEVERITIES[: SEVERITIES.index(file.settings.fail_on) + 1]
    return any(report["severity"] in failing for report in reports)
