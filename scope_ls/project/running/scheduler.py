"""Checking many files: from the cache, here, or in workers."""

import os
import sys
from collections.abc import Callable, Generator
from contextlib import closing, suppress

from scope_ls.project.config.configuration import Configuration
from scope_ls.project.files.discovery import File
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
    progress: Callable[[int, int], None],
) -> dict[str, Outcome]:
    """Each file's outcome, by path. Raises `NewerPythonFound`, with no file changed."""
    outcomes: dict[str, Outcome] = {}
    missing: dict[str, File] = {}
    for file in files:
        outcome = cache.get(file) if cache else None
        if outcome is None or (task.fix_grade is not None and "reports" in outcome):
            missing[file.path] = file
        else:
            outcomes[file.path] = outcome
    interpreter = None
    if missing:
        newest = max(file.settings.target_version for file in files)
        with closing(_check(missing, task, configuration, jobs or _cores())) as results:
            for path, outcome in results:
                if "needs_newer" in outcome and (interpreter := find_newer(newest, task.python)):
                    break
                outcomes[path] = outcome
                if cache:
                    cache.put(missing[path], outcome)
                progress(len(outcomes), len(files))
    if cache:
        cache.save()
    if interpreter:
        raise NewerPythonFound(interpreter)
    return outcomes


def _check(
    files: dict[str, File], task: Task, configuration: Configuration, jobs: int
) -> Generator[tuple[str, Outcome], None, None]:
    from scope_ls.project.running.checker import Checker

    checker = Checker(task, configuration)
    # Only this process can read a stream.
    sizes = {path: file.status.st_size + _PER_FILE for path, file in files.items() if file.status}
    fork = _can_fork()
    affordable = sum(sizes.values()) // (_WORTH_A_FORK if fork else _WORTH_A_SPAWN)
    count = min(jobs, len(sizes), affordable)
    left = dict(files)
    if count > 1:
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


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
