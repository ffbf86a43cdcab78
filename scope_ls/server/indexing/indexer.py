"""Asking the indexing process when something has changed, and taking in its news."""

import json
import os
import time
from collections.abc import Callable
from typing import Protocol

from pygls.uris import from_fs_path

from scope_ls.project.index.index import Index
from scope_ls.project.running.task import Task
from scope_ls.server.connection import Connection
from scope_ls.server.indexing import child
from scope_ls.server.indexing.process import DIED, Process
from scope_ls.server.indexing.progress import Progress
from scope_ls.server.settings import EditorSettings
from scope_ls.server.transport import Json

_SECONDS_OF_QUIET = 0.25
"""After an edit, before the closed files are looked at: the next key may change them again."""
_SECONDS_BETWEEN_POLLS = 2.0
_SHARE_SPENT_POLLING = 0.02
_FILES_WORTH_PROGRESS = 50


class Host(Protocol):
    connection: Connection
    settings: EditorSettings

    def needs_newer(self, python: str) -> None: ...

    def open_texts(self) -> dict[str, str]: ...

    def show_closed(self, path: str) -> None: ...

    def index_changed(self) -> None: ...


class Indexer:
    def __init__(self, host: Host, indexes: Callable[[], list[Index]]) -> None:
        self.diagnostics: dict[str, list[Json]] = {}
        """By path, of the files as they are on disk."""
        self.is_first_pass = False
        self._host = host
        self._indexes = indexes
        self._process: Process | None = None
        self._progress = Progress(host.connection)
        self._asked: float | None = None
        """When, if the answer is still to come."""
        self._due = float("inf")
        self._is_poll = False
        self._has_changed_index = False

    @property
    def is_busy(self) -> bool:
        return self._asked is not None or (self._process is not None and not self._is_poll)

    def restart(self) -> None:
        """For new settings or folders, with new indexes."""
        self.stop()
        for path in list(self.diagnostics):
            self._take_diagnostics(path, [])
        if not any(map(os.path.isdir, self._host.settings.folders)):
            return
        try:
            self._process = Process()
        except OSError as error:
            self._host.connection.show(f"closed files are not checked: {error.strerror}")
            return
        self.is_first_pass, self._due, self._is_poll = True, 0, False
        self._progress.begin()

    def stop(self) -> None:
        if self._process:
            self._process.stop()
        self._process, self._asked, self.is_first_pass = None, None, False
        for index in self._indexes():
            index.given_files.clear()
        self._progress.end()

    def look_soon(self) -> None:
        if not self.is_first_pass or self._asked is not None:
            self._due, self._is_poll = time.monotonic() + _SECONDS_OF_QUIET, False

    def work(self) -> bool:
        """One short step. False if there is none to take now."""
        process = self._process
        if process and process.news:
            self._take(*json.loads(process.news.popleft()))
            return True
        if process and self._asked is None and time.monotonic() >= self._due:
            self._ask(process)
        return False

    def _ask(self, process: Process) -> None:
        host = self._host
        configurations = map(host.settings.of_folder, filter(os.path.isdir, host.settings.folders))
        tasks = [Task(each.overrides, each.base, each.python) for each in configurations]
        texts, encoding = host.open_texts(), host.connection.encoding
        process.request(
            {"tasks": tasks, "texts": texts, "encoding": encoding, "is_poll": self._is_poll}
        )
        self._asked, self._due, self._is_poll = time.monotonic(), float("inf"), True

    def _take(self, *news: object) -> None:
        host = self._host
        match news:
            case child.SUMMARY, str(path), str() | None as summary:
                for index in self._indexes():
                    if path not in index.modules.texts:
                        self._has_changed_index |= index.update(path, summary)
            case child.DIAGNOSTICS, str(path), list(diagnostics):
                self._take_diagnostics(path, diagnostics)
            case child.FILES, str(folder), list(paths):
                for index in self._indexes():
                    is_first = folder not in index.given_files
                    index.given_files[folder] = paths
                    if not is_first or index.mentions.has_searched:
                        index.files_changed()
                        self._has_changed_index = True
            case child.PROGRESS, int(done), int(total):
                if total - done > _FILES_WORTH_PROGRESS:
                    self._progress.begin()
                self._progress.report(done, total)
            case child.PROBLEM, str(problem) if problem not in host.settings.problems:
                host.connection.show_once(problem)
            case child.NEWER_PYTHON, str(python):
                host.needs_newer(python)
            case [child.DONE]:
                self._finish()
            case [str(kind)] if kind == DIED:
                self.stop()
                host.connection.show("closed files are not checked: the indexing process died")

    def _take_diagnostics(self, path: str, diagnostics: list[Json]) -> None:
        for related in (each for one in diagnostics for each in one.get("relatedInformation", ())):
            related["location"]["uri"] = from_fs_path(related["location"]["uri"])
        if diagnostics:
            self.diagnostics[path] = diagnostics
        else:
            self.diagnostics.pop(path, None)
        self._host.show_closed(path)

    def _finish(self) -> None:
        if self._is_poll:
            # Many clients cannot watch files, and none reports the files of a moved directory.
            took = 0 if self.is_first_pass else time.monotonic() - (self._asked or 0)
            self._due = time.monotonic() + max(_SECONDS_BETWEEN_POLLS, took / _SHARE_SPENT_POLLING)
        self._asked, self.is_first_pass = None, False
        if self._has_changed_index:
            self._has_changed_index = False
            self._host.index_changed()

    def end_progress(self) -> None:
        """Call when the open files have all their answers."""
        if self._asked is None and not self.is_first_pass:
            self._progress.end()
