"""Checking many files: from the cache, here, or in workers."""

import os
import sys
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from functools import partial

from scope_ls.project.config.configuration import Configuration
from scope_ls.project.files.contents import STDIN
from scope_ls.project.files.discovery import File
from scope_ls.project.index.recording import ANSWERED_EARLY, still_hold
from scope_ls.project.interpreters import find_newer
from scope_ls.project.problems import NewerPythonFound
from scope_ls.project.running.cache import Cache
from scope_ls.project.running.outcome import Outcome
from scope_ls.project.running.task import Task

# How many bytes of source repay starting a worker.
_WORTH_A_FORK, _WORTH_A_SPAWN = 100_000, 1_000_000
# What even an empty file costs, in the same measure.
_PER_FILE = 1_000


def check_files(
    files: list[File],
    task: Task,
    configuration: Configuration,
    cache: Cache | None,
    jobs: int | None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Outcome]:
    """Each file's outcome, by path. Raises `NewerPythonFound`, with no file changed.

    Each file is first checked alone, which gives its summary and its queries. The index then
    answers those, and only a file that got another answer is checked again.
    """
    run = _Run(files, task, configuration, cache, jobs or cores(), progress)
    try:
        run.check()
    finally:
        if cache:
            cache.save()
    return run.outcomes


class _Run:
    def __init__(
        self,
        files: list[File],
        task: Task,
        configuration: Configuration,
        cache: Cache | None,
        jobs: int,
        progress: Callable[[int, int], None],
    ) -> None:
        self.files = {file.path: file for file in files}
        self.task = task
        self.configuration = configuration
        self.cache = cache
        self.jobs = jobs
        self.progress = progress
        self.outcomes: dict[str, Outcome] = {}

    def check(self) -> None:
        cache, outcomes = self.cache, self.outcomes
        for path, file in self.files.items():
            outcome = cache.get(file) if cache else None
            if outcome is not None and (self.task.fix_grade is None or "reports" not in outcome):
                outcomes[path] = outcome
        missing = [path for path in self.files if path not in outcomes]
        # An editor's unsaved texts are in an index that exists already.
        is_on_disk = not self.configuration.has_index
        if not self.files or (not missing and cache and is_on_disk and cache.is_settled(outcomes)):
            return
        index = self.configuration.index
        index.modules.store = cache
        for path in outcomes.keys() - index.modules.known.keys() - index.modules.texts.keys():
            index.modules.set_summary(path, cache.summary(path) if cache else None)
        # A stream can be read only once, and one file gains nothing from two rounds.
        alone = [path for path in missing if self.files[path].status]
        self._check(alone if len(alone) > 1 else [], has_index=False)
        self._check([path for path in missing if path not in outcomes], has_index=True)
        again = [path for path in self.files if not self._holds(path)]
        self._check(again, has_index=True)
        is_plain = is_on_disk and STDIN not in outcomes and self.task.fix_grade is None
        # A worker's index is its own, so this one must also see what the answers rest on.
        if cache and is_plain and all(map(self._holds, again)):
            cache.settle(outcomes, index.disk)

    def _holds(self, path: str) -> bool:
        outcome, configuration = self.outcomes[path], self.configuration
        ask = partial(configuration.index.ask, configuration.absolute(self.task.name(path)))
        queries = outcome.get("queries", [])
        if not self.cache:  # Only the cache needs to know what a worker's answers rest on.
            queries = [query for query in queries if query[0] not in ANSWERED_EARLY]
        try:
            return "is_postponed" not in outcome and still_hold(queries, ask)
        except Exception:
            return False  # The check meets the same fault, and reports it for this file.

    def _check(self, paths: list[str], has_index: bool) -> None:
        if not paths:
            return
        files = {path: self.files[path] for path in paths}
        results = _results(files, self.task, self.configuration, self.jobs, has_index)
        with closing(results):
            for path, outcome in results:
                if "needs_newer" in outcome:
                    newest = max(file.settings.target_version for file in self.files.values())
                    if interpreter := find_newer(newest, self.task.python):
                        raise NewerPythonFound(interpreter)
                summary = outcome.pop("summary", "")
                if summary and self.cache and files[path].status:
                    self.cache.keep_summary(path, outcome["digest"], summary)
                if summary and not has_index:
                    self.configuration.index.take_summary(path, summary)
                self.outcomes[path] = outcome
                if self.cache:
                    self.cache.put(files[path], outcome)
                self.progress(len(self.outcomes), len(self.files))


def _results(
    files: dict[str, File], task: Task, configuration: Configuration, jobs: int, has_index: bool
) -> Generator[tuple[str, Outcome], None, None]:
    from scope_ls.project.running.checker import Checker

    checker = Checker(task, configuration, has_index)
    # Only this process can read a stream.
    sizes = {path: file.status.st_size + _PER_FILE for path, file in files.items() if file.status}
    fork = _can_fork()
    affordable = sum(sizes.values()) // (_WORTH_A_FORK if fork else _WORTH_A_SPAWN)
    count = min(jobs, len(sizes), affordable)
    left = dict(files)
    # Only a fork hands the index on.
    if count > 1 and (fork or not has_index):
        from scope_ls.project.running.workers import check_in_workers

        results = check_in_workers(task, sizes, count, checker if fork else None)
        # Where the system allows no more processes, this one does the rest.
        with suppress(OSError), closing(results):
            for path, outcome in results:
                del left[path]
                yield path, outcome
    for path in left:
        yield path, checker.check(path)


def _can_fork() -> bool:
    """The system libraries of macOS do not survive a fork."""
    chosen = os.environ.get("SCOPE_LS_START_METHOD")
    return hasattr(os, "fork") and sys.platform != "darwin" and chosen != "spawn"


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
