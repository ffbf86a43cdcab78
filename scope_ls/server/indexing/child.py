"""The indexing process. For each request it runs the checker, and reports what has changed.

A request is a line of JSON. The answer is a line for each piece of news, and then `DONE`.
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypedDict

from scope_ls.project.config.configuration import Configuration
from scope_ls.project.files.discovery import File, find_files
from scope_ls.project.problems import NewerPythonFound, Problem, internal_error
from scope_ls.project.running.cache import Cache
from scope_ls.project.running.memory import collect_rarely, tidy
from scope_ls.project.running.scheduler import check_files, cores
from scope_ls.project.running.task import Task
from scope_ls.semantics.modules.summary import encode
from scope_ls.server.indexing.closed_files import diagnostics_of

PROGRESS, SUMMARY, DIAGNOSTICS, FILES = "progress", "summary", "diagnostics", "files"
PROBLEM, NEWER_PYTHON, DONE = "problem", "newer python", "done"

MOST_FILES = 100_000
_SECONDS_BETWEEN_REPORTS = 0.2


class Request(TypedDict):
    tasks: list[Task]
    """One for each folder."""
    texts: dict[str, str]
    """The code of the open files."""
    encoding: str
    is_poll: bool
    """Nothing is known to have changed."""


class _Child:
    def __init__(self) -> None:
        self._sent: dict[tuple[str, str], int] = {}
        """A hash of the last news of each kind, by path."""
        self._stamps: dict[str, object] = {}
        self._reported = 0.0

    def answer(self, request: Request) -> None:
        tasks = [Task(*each) for each in request["tasks"]]
        for task in tasks:
            inner = tuple(os.path.join(each.base, "") for each in tasks if each.base > task.base)
            try:
                self._check(task, inner, request)
            except NewerPythonFound as found:
                _send(NEWER_PYTHON, found.interpreter)
            except Problem as problem:
                _send(PROBLEM, f"closed files are not checked: {problem}")
            except Exception as error:
                _send(PROBLEM, f"closed files are not checked: {internal_error(error)}")
        _send(DONE)
        tidy()

    def _check(self, task: Task, other_folders: tuple[str, ...], request: Request) -> None:
        configuration = task.configuration()
        cache = Cache(configuration)
        found, problems = find_files([task.base], configuration, lister=cache.list_directory)
        if len(found) > MOST_FILES:
            raise Problem(f"{task.base} has more than {MOST_FILES:,} files")
        stamps = hash(ascii([(each.path, each.settings, _stamp(each)) for each in found]))
        if self._stamps.get(task.base) == stamps and request["is_poll"]:
            return
        self._stamps[task.base] = stamps
        for problem in problems:
            _send(PROBLEM, problem)
        unsaved = dict(_unsaved(request["texts"], task))
        for path, text in unsaved.items():
            configuration.index.update(path, None, text.__str__)
        files = [f for f in found if f.path not in unsaved and not f.path.startswith(other_folders)]
        jobs = max(cores() - 1, 1)
        outcomes = check_files(files, task, configuration, cache, jobs, self._progress)
        for path, outcome in outcomes.items():
            self._tell(DIAGNOSTICS, path, diagnostics_of(path, outcome, request["encoding"]), [])
        for file in found:
            if file.path.endswith(".py") and file.path not in unsaved:
                self._tell(SUMMARY, file.path, _summary(file.path, cache, configuration), None)
        paths = [file.path for file in found]
        self._forget_gone(task.base, other_folders, {*paths} - unsaved.keys())
        self._tell(FILES, task.base, paths, None)

    def _forget_gone(self, folder: str, other_folders: tuple[str, ...], present: set[str]) -> None:
        for kind, path in list(self._sent):
            is_here = path.startswith(os.path.join(folder, "")) and kind != FILES
            if is_here and path not in present and not path.startswith(other_folders):
                del self._sent[kind, path]
                _send(kind, path, [] if kind == DIAGNOSTICS else None)

    def _tell(self, kind: str, path: str, news: object, at_first: object) -> None:
        known = hash(ascii(news))
        if self._sent.get((kind, path), hash(ascii(at_first))) != known:
            self._sent[kind, path] = known
            _send(kind, path, news)

    def _progress(self, done: int, total: int) -> None:
        if time.monotonic() > self._reported + _SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            _send(PROGRESS, done, total)


def _stamp(file: File) -> object:
    status = file.status
    return status and (status.st_mtime_ns, status.st_ctime_ns, status.st_size)


def _unsaved(texts: dict[str, str], task: Task) -> Iterator[tuple[str, str]]:
    modules = task.configuration().index.modules
    return ((path, text) for path, text in texts.items() if text != modules.code_on_disk(path))


def _summary(path: str, cache: Cache, configuration: Configuration) -> str:
    return cache.summary(path) or encode(configuration.index.modules.summary(path))


def _send(*message: Any) -> None:
    sys.stdout.buffer.write(json.dumps(message).encode() + b"\n")
    sys.stdout.buffer.flush()


def serve(_: str) -> None:
    if sys.platform != "win32":
        os.nice(10)  # The user's keystrokes come first.
    collect_rarely()
    child = _Child()
    with suppress(BrokenPipeError, KeyboardInterrupt):
        for line in sys.stdin.buffer:
            child.answer(json.loads(line))
    os._exit(0)
