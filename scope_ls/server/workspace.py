"""The open files, and keeping the client's diagnostics true as they and their settings change."""

import os
from collections.abc import Collection, Iterable

from lsprotocol import types

from scope_ls.project import interpreters
from scope_ls.project.files.contents import SIZE_LIMIT
from scope_ls.project.star_imports import StarImports
from scope_ls.project.visible import visible_findings
from scope_ls.rules.findings import Finding
from scope_ls.semantics.options import Options
from scope_ls.semantics.versions import RUNNING
from scope_ls.server.connection import Connection
from scope_ls.server.diagnostics import diagnostics_by_buffer
from scope_ls.server.files import Buffer, OpenFile, OpenNotebook
from scope_ls.server.settings import EditorSettings, pyprojects_above
from scope_ls.server.transport import Json
from scope_ls.server.watching import StarAnswers, Watcher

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
        self._stars = StarImports()
        self._star_answers: dict[OpenFile, StarAnswers] = {}
        self._settings_files = Watcher()
        self._imported_files = Watcher()
        self._edited: set[OpenFile] = set()
        self._unpublished: dict[OpenFile, None] = {}
        self._changed_imports: set[str] = set()

    def open(self, file: OpenFile, items: Iterable[types.TextDocumentItem]) -> None:
        self.look_at_disk()
        self.close(file.uri)
        self.files[file.uri] = file
        if file.path:
            self._by_path[file.path] = file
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
            self._star_answers.pop(file, None)
            if file.path and self._by_path.pop(file.path, None):
                self._changed_imports.add(file.path)
            if not self.files:
                self._forget_disk()

    def close_buffer(self, uri: str) -> None:
        if buffer := self.buffers.pop(uri, None):
            buffer.file.buffers.remove(buffer)
            self._send({"uri": uri, "diagnostics": []})

    def changed(self, file: OpenFile) -> None:
        """Call after editing its buffers."""
        self._edited.add(file)
        self._unpublished[file] = None
        if file.path and file.path in self._imported_files:
            self._changed_imports.add(file.path)

    def buffer(self, uri: str) -> Buffer | None:
        """An open buffer of Python that we can answer queries about."""
        buffer = self.buffers.get(uri)
        return buffer if buffer and self._catch_up(buffer.file) and buffer.lines else None

    def open_text(self, path: str) -> str | None:
        file = self._by_path.get(path)
        return file.document.source.text if file and self._catch_up(file) else None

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
        for file in self.files.values():
            self._configure(file)
        if self.files:
            self.connection.refresh()

    def _forget_disk(self) -> None:
        self.settings.read_again()
        self._stars = StarImports(self.settings.python, self.open_text)
        self._settings_files, self._imported_files = Watcher(), Watcher()

    def _configure(self, file: OpenFile) -> None:
        configuration = self.settings.configuration(file.path)
        path = file.path or configuration.absolute(_UNTITLED)
        self._settings_files.watch(pyprojects_above(path))
        if baseline := configuration.settings_for(path).baseline:
            self._settings_files.watch([baseline])
        file.baseline = configuration.baseline_for(path)
        file.is_excluded = file.path is not None and configuration.is_excluded(path)
        options = configuration.options_for(path)
        resolver, watcher = self._stars.resolver(path, options.target), self._imported_files
        answers = self._star_answers.setdefault(file, StarAnswers(resolver, watcher))
        answers.resolver, answers.watcher = resolver, watcher
        options = options._replace(resolve_star=answers, is_notebook=isinstance(file, OpenNotebook))
        if answers.refresh() or options != file.document.options:
            self._start_afresh(file, options)
        self._unpublished[file] = None
        if options.target > RUNNING and not file.is_excluded:
            found = interpreters.find_newer(options.target, self.settings.python)
            if found and found not in self._failed_pythons:
                self.newer_python = found

    def _start_afresh(self, file: OpenFile, options: Options) -> None:
        file.start_afresh(options)
        self._edited.add(file)

    def go_on_without(self, python: str) -> None:
        self.connection.show(f"could not start the server on {python}; its log has the details")
        self._failed_pythons.add(python)
        self.newer_python = None

    def look_at_disk(self, reported: Collection[str] = ()) -> None:
        """`reported` are files that the client saw change, perhaps within one tick of the clock."""
        if self._settings_files.changes() or any(p in self._settings_files for p in reported):
            self.reconfigure()
        self._changed_imports.update(self._imported_files.changes(), reported)

    def publish(self) -> None:
        """The edited files come first, then those that import from them."""
        self._publish_files()
        if self._changed_imports:
            self._follow_imports()
            self._publish_files()

    def _follow_imports(self) -> None:
        paths, self._changed_imports = self._changed_imports, set()
        for path in paths:
            self._stars.forget(path)
        for file, answers in list(self._star_answers.items()):
            if any(map(answers.resolver.depends_on, paths)) and answers.refresh():
                self._start_afresh(file, file.document.options)
                self._unpublished[file] = None
        if self._unpublished:
            self.connection.refresh()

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
