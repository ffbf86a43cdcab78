"""The open files, and keeping the client's diagnostics true as they and their settings change."""

import os
from collections.abc import Collection, Iterable

from lsprotocol import types
from pygls.uris import from_fs_path

from scope_ls.project import interpreters
from scope_ls.project.config.pyproject import PYPROJECT
from scope_ls.project.files.contents import SIZE_LIMIT
from scope_ls.project.index.index import Index
from scope_ls.project.index.watching import Watcher
from scope_ls.project.visible import visible_findings
from scope_ls.rules.findings import Finding
from scope_ls.semantics.options import Options
from scope_ls.semantics.versions import RUNNING
from scope_ls.server.answers import LiveAnswers
from scope_ls.server.connection import Connection
from scope_ls.server.diagnostics import diagnostics_by_buffer
from scope_ls.server.files import Buffer, OpenFile, OpenNotebook, Script
from scope_ls.server.indexing.indexer import Indexer
from scope_ls.server.settings import EditorSettings, pyprojects_above
from scope_ls.server.transport import Json

_UNTITLED = "untitled.py"


class Workspace:
    """Handlers only note what is stale. `publish` does the work, once no edit is waiting."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.settings = EditorSettings(connection.show)
        self.files: dict[str, OpenFile] = {}
        self.buffers: dict[str, Buffer] = {}
        self.newer_python: str | None = None
        """An interpreter that should take the session over."""
        self._failed_pythons: set[str] = set()
        self._by_path: dict[str, OpenFile] = {}
        self.indexer = Indexer(self, self.indexes)
        self.is_running = False
        """The client has said that it is ready."""
        self._answers: dict[OpenFile, LiveAnswers] = {}
        self._settings_files = Watcher()
        self._imported_files = Watcher()
        self._edited: set[OpenFile] = set()
        self._unpublished: dict[OpenFile, None] = {}
        self._has_index_changed = False
        self._shown_closed: set[str] = set()

    def open(self, file: OpenFile, items: Iterable[types.TextDocumentItem]) -> None:
        self.look_at_disk()
        self.close(file.uri)
        self.files[file.uri] = file
        if file.path:
            self._by_path[file.path] = file
            self.show_closed(file.path)
        for item in items:
            self.open_buffer(file, item)
        self._configure(file)
        self.changed(file)

    def open_buffer(self, file: OpenFile, item: types.TextDocumentItem) -> None:
        # A client may first send a cell as a document of its own.
        if item.uri != file.uri:
            self.close(item.uri)
        self.close_buffer(item.uri)
        buffer = self.buffers[item.uri] = Buffer(item, file, self.connection.encoding)
        file.buffers.append(buffer)

    def close(self, uri: str) -> None:
        if file := self.files.pop(uri, None):
            for buffer in file.buffers.copy():
                self.close_buffer(buffer.uri)
            self._edited.discard(file)
            self._unpublished.pop(file, None)
            self._answers.pop(file, None)
            if file.path and self._by_path.pop(file.path, None):
                self._has_index_changed |= any([each.release(file.path) for each in self.indexes()])  # noqa: C419
                self.indexer.look_soon()
                self.show_closed(file.path)
            if not self.files and not self.settings.folders:
                self._forget_disk()

    def close_buffer(self, uri: str) -> None:
        if buffer := self.buffers.pop(uri, None):
            buffer.file.buffers.remove(buffer)
            self._send({"uri": uri, "diagnostics": []})

    def changed(self, file: OpenFile) -> None:
        """Call after editing its buffers."""
        self._edited.add(file)
        self._unpublished[file] = None

    def buffer(self, uri: str) -> Buffer | None:
        """An open buffer of Python that we can answer queries about."""
        buffer = self.buffers.get(uri)
        return buffer if buffer and self._catch_up(buffer.file) and buffer.lines else None

    def open_text(self, path: str) -> str | None:
        file = self._by_path.get(path)
        return file.document.source.text if file and self._catch_up(file) else None

    def open_texts(self) -> dict[str, str]:
        return {path: file.code() for path, file in self._by_path.items() if self._catch_up(file)}

    def indexes(self) -> list[Index]:
        return [configuration.index for configuration in self.settings.configurations()]

    def index_for(self, file: OpenFile) -> Index:
        """With the open files as they are now."""
        for each in self.files.values():
            self._tell_indexes(each)
        return self._answers[file].index

    def _catch_up(self, file: OpenFile) -> bool:
        """Whether it can be analysed."""
        if file in self._edited:
            self._edited.remove(file)
            was_too_large = file.is_too_large
            file.catch_up()
            if file.is_too_large and not was_too_large:
                name, limit = os.path.basename(file.path or file.uri), SIZE_LIMIT >> 20
                self.connection.show(f"{name} is too large: the size limit is {limit} MiB")
        return not file.is_too_large

    def reconfigure(self) -> None:
        """Call when the editor's settings or folders have changed."""
        self._forget_disk()
        if self.is_running:
            self.indexer.restart()
        for file in self.files.values():
            self._configure(file)
        if self.files:
            self.connection.refresh()

    def _forget_disk(self) -> None:
        self.settings.read_again()
        self._settings_files, self._imported_files = Watcher(), Watcher()
        for folder in self.settings.folders:
            self._settings_files.watch(pyprojects_above(os.path.join(folder, _UNTITLED)))

    def _configure(self, file: OpenFile) -> None:
        configuration = self.settings.configuration(file.path)
        path = file.path or configuration.absolute(_UNTITLED)
        self._settings_files.watch(pyprojects_above(path))
        if baseline := configuration.settings_for(path).baseline:
            self._settings_files.watch([baseline])
        file.baseline = configuration.baseline_for(path)
        file.is_excluded = file.path is not None and configuration.is_excluded(path)
        answers = self._answers[file] = LiveAnswers(configuration.index, path)
        options = configuration.options_for(path)
        options = options._replace(project=answers, is_notebook=isinstance(file, OpenNotebook))
        self._start_afresh(file, options)
        self._unpublished[file] = None
        is_newer = options.target > RUNNING and not file.is_excluded
        if is_newer and (found := interpreters.find_newer(options.target, self.settings.python)):
            self.needs_newer(found)

    def _start_afresh(self, file: OpenFile, options: Options) -> None:
        file.start_afresh(options)
        self._edited.add(file)
        self._catch_up(file)  # The index may read its text at any time.

    def go_on_without(self, python: str) -> None:
        self.connection.show(f"could not start the server on {python}; its log has the details")
        self._failed_pythons.add(python)
        self.newer_python = None
        self.indexer.restart()

    def needs_newer(self, python: str) -> None:
        if python not in self._failed_pythons:
            self.newer_python = python

    def look_at_disk(self, reported: Collection[str] = ()) -> None:
        """`reported` are files that the client saw change, perhaps within one tick of the clock."""
        if self._settings_files.changes(is_strict=True) or any(
            path in self._settings_files or path.endswith(PYPROJECT) for path in reported
        ):
            self.reconfigure()
        for index in self.indexes() if self.files else ():
            self._imported_files.watch(index.disk.watched())
        if changed := self._imported_files.changes().union(reported):
            for index in self.indexes():
                self._has_index_changed |= index.disk_changed(changed)
        if reported:
            self.indexer.look_soon()

    def index_changed(self) -> None:
        self._has_index_changed = True

    def work(self) -> bool:
        """One short step of what can wait for idle time. False if there is none to take now."""
        if self.indexer.work():
            return True
        # The other process is reading those very files.
        for answers in () if self.indexer.is_first_pass else self._answers.values():
            if answers.waiting:
                self._has_index_changed |= answers.work()
                return True
        self.indexer.end_progress()
        return False

    def publish(self) -> None:
        """The edited files come first, then those that they affect."""
        for file in list(self._unpublished):
            with self.connection.reporting_errors():
                self._tell_indexes(file)
        self._publish_files()
        if self._has_index_changed:
            self._has_index_changed = False
            self._follow_index()
            self._publish_files()

    def _tell_indexes(self, file: OpenFile) -> None:
        answers = self._answers[file]
        if not self._catch_up(file) or answers.revision == (file.document, file.document.revision):
            return
        summary = file.document.analysis.summariser.summary
        indexes = self.indexes() if file.path else [answers.index]
        if any([index.update(answers.path, summary, file.code) for index in indexes]):  # noqa: C419
            self._has_index_changed |= len(self.files) > 1
            if answers.refresh(is_own_edit=True):
                self._start_afresh(file, file.document.options)
        answers.revision = file.document, file.document.revision
        self.indexer.look_soon()

    def _follow_index(self) -> None:
        has_restarted = False
        for file, answers in list(self._answers.items()):
            if answers.refresh():
                self._start_afresh(file, file.document.options)
                self._unpublished[file], has_restarted = None, True
            elif answers.has_new_faults():
                self._unpublished[file] = None
        if has_restarted:
            self.connection.refresh()

    def show_closed(self, path: str) -> None:
        """Bring the client's diagnostics of a file that it does not have open up to date."""
        is_shown = self.settings.shows_closed_files and path not in self._by_path
        diagnostics = self.indexer.diagnostics.get(path, []) if is_shown else []
        uri, file = from_fs_path(path), self._by_path.get(path)
        is_replaced = isinstance(file, Script) and file.uri == uri
        if diagnostics or (path in self._shown_closed and not is_replaced):
            self._send({"uri": uri, "diagnostics": diagnostics})
        (self._shown_closed.add if diagnostics else self._shown_closed.discard)(path)

    def _publish_files(self) -> None:
        while self._unpublished and not self.newer_python:
            file = next(iter(self._unpublished))
            del self._unpublished[file]
            try:
                diagnostics = diagnostics_by_buffer(file, self.findings(file))
            except Exception as error:
                self.connection.report_server_error(error)
                # What the failed analysis left behind cannot be trusted.
                self._start_afresh(file, file.document.options)
                diagnostics = diagnostics_by_buffer(file, [])
            for buffer, found in diagnostics.items():
                params = {"uri": buffer.uri, "version": buffer.version, "diagnostics": found}
                # A keystroke in one cell seldom has news for the others.
                if buffer.uri == file.uri or params != buffer.published:
                    buffer.published = params
                    self._send(params)

    def findings(self, file: OpenFile) -> list[Finding]:
        self._tell_indexes(file)
        if not self._catch_up(file) or file.is_excluded:
            return []
        analysis = file.document.analysis
        findings = visible_findings(analysis, file.baseline)
        for failure in analysis.failures:
            self.connection.show_failure(failure)
        if findings and interpreters.is_unreadable(analysis.module):
            self.connection.show_once(interpreters.missing_message(file.document.options.target))
            return []
        return findings

    def _send(self, diagnostics: Json) -> None:
        self.connection.protocol.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, diagnostics)
