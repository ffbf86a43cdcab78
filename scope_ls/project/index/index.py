"""The index itself: it answers queries, and is told what has changed."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING, Any

from scope_ls.project.files.discovery import Listing, find_files, list_directory
from scope_ls.project.index.answers import ANSWERS
from scope_ls.project.index.disk import Disk
from scope_ls.project.index.layout import Layout
from scope_ls.project.index.mentions import Mentions
from scope_ls.project.index.modules import Modules
from scope_ls.project.index.program import Program
from scope_ls.project.index.roots import is_within
from scope_ls.semantics.modules import project as queries
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.summary import ModuleSummary
from scope_ls.semantics.options import Options
from scope_ls.semantics.versions import VERSIONS

if TYPE_CHECKING:
    from scope_ls.project.config.configuration import Configuration

_LISTING_COST = 500
"""Of one directory, in the bytes of source that could be parsed in that time."""
_COSTLY = (queries.faults.name, queries.cycle_fixes.name)
_FROM_TREES = (queries.never_returns.name, queries.escape_state.name)


class Index:
    def __init__(self, configuration: Configuration) -> None:
        self.configuration = configuration
        self.disk = Disk()
        self.modules = Modules(self.disk, self._options_for)
        self.given_files: dict[str, list[str]] = {}
        """The files to check under some directories. Whoever gives them keeps them current."""
        self._walked = configuration.walked
        self.layout = self._lay_out()
        self.mentions = Mentions(self.layout, self.modules, self._files_under)
        self.program = Program(self.layout, self.modules, self.mentions)
        self._answers: dict[str, dict[tuple[object, ...], Any]] = {}

    def ask(self, path: str, *query: Any) -> Any:
        """A query's name and arguments. Raises `NotReady` if the budget runs out."""
        if query[0] not in _COSTLY:
            return ANSWERS[query[0]](self.program, path, *query[1:])
        answers = self._answers.setdefault(path, {})
        if query not in answers:
            answers[query] = ANSWERS[query[0]](self.program, path, *query[1:])
        return answers[query]

    def update(
        self, path: str, summary: ModuleSummary | str | None, text: Callable[[], str] | None = None
    ) -> bool:
        """A file has changed. Returns whether any answer may have.

        Without a `summary` it is read again when needed. `text` gives its code, if not the disk.
        """
        modules, before = self.modules, self.modules.known.get(path)
        is_new = text is not None and path not in modules.texts
        if text:
            modules.texts[path] = text
        else:
            modules.texts.pop(path, None)
        if is_new or (not text and path in self.disk.unsaved):
            self._note_presence(path, is_new)
        modules.text_changed(path)
        is_consulted = path in modules.consulted
        if isinstance(summary, str) and type(before) is ModuleSummary:
            summary = k.decode(summary)
        if summary is not None and (summary is before or summary == before):
            self.mentions.forget_text(path)
            if is_consulted:
                self._drop_answers()
            return is_consulted
        modules.set_summary(path, summary)
        self.mentions.forget(path)
        if is_consulted or self._changes_imports(path, before, summary):
            self._drop_answers()
        else:
            self._answers.pop(path, None)
        return True

    def take_text(self, path: str, summary: ModuleSummary, code: str) -> None:
        """For a file that is being checked. Mostly it is as on disk, and nothing changes."""
        modules = self.modules
        if path in modules.texts or code != modules.code_on_disk(path):
            self.update(path, summary, lambda: code)
        elif path not in modules.known:
            modules.set_summary(path, summary)
        elif modules.summary(path) != summary:
            self.update(path, summary)

    def take_summary(self, path: str, encoded: str) -> None:
        """From a worker. What needs only this module is done while the others are still busy."""
        if path not in self.modules.known:
            self.modules.set_summary(path, encoded)
        self.program.namespaces.table(path)
        for step in self.modules.summary(path).steps:
            if step.kind <= k.STAR:
                self.layout.resolve(path, step.module)

    def release(self, path: str) -> bool:
        """The file is the disk's again. Returns whether any answer may have changed."""
        modules = self.modules
        if path not in modules.texts:
            return False
        is_saved = modules.texts[path]() == modules.code_on_disk(path)
        return self.update(path, modules.known.get(path) if is_saved else None)

    def disk_changed(self, paths: Collection[str]) -> bool:
        """These files or directories may have changed, come or gone."""
        disk, modules = self.disk, self.modules
        read = [p for p in paths if p in disk.read_paths or p in modules.known]
        changed = [self.update(path, None) for path in read if path not in modules.texts]
        directories = {*paths, *map(os.path.dirname, paths)}
        probed = [path for path in disk.probes if os.path.dirname(path) in directories]
        if (
            any(path.endswith((".pth", "_finder.py", ".gitignore")) for path in paths)
            or any(
                disk.listings[d] != disk.list_again(d) for d in directories & disk.listings.keys()
            )
            or not disk.searched.isdisjoint(set(paths) - disk.listings.keys())
            or any(disk.probes[path] != disk.probe_again(path) for path in probed)
        ):
            self.files_changed()
            return True
        return any(changed)

    def files_changed(self) -> None:
        self.disk.listings.clear()
        self.disk.probes.clear()
        self._walked.clear()
        self.disk.searched.clear()
        self.layout = self._lay_out()
        self.mentions.layout_changed(self.layout)
        self._drop_answers()

    def _note_presence(self, path: str, is_open: bool) -> None:
        """A file may be in an editor before it is on disk."""
        if is_open and os.path.exists(path):
            return
        (self.disk.unsaved.add if is_open else self.disk.unsaved.discard)(path)
        self.files_changed()

    def _changes_imports(self, path: str, before: object, after: object) -> bool:
        """Most edits change only which attributes a function reads."""
        if type(before) is not ModuleSummary or type(after) is not ModuleSummary:
            return type(before) is ModuleSummary or self.mentions.is_searched(path)
        called = {name for module, name in self.program.graph.called if module == path}

        def essence(summary: ModuleSummary) -> object:
            functions = {name: summary.functions.get(name) for name in called}
            uses = [step for step in summary.uses if step.kind != k.READ or step.module == "sys"]
            return summary._replace(functions={}, uses=(), may_stop=()), functions, uses

        return essence(before) != essence(after)

    def _drop_answers(self) -> None:
        self._answers.clear()
        self.modules.drop_answers()
        self.program = Program(self.layout, self.modules, self.mentions)

    def _lay_out(self) -> Layout:
        configuration = self.configuration
        prefix, base = configuration.environment, configuration.base
        return Layout(self.disk, prefix, base, configuration.settings_or_defaults)

    def _files_under(self, directory: str) -> list[str]:
        for top, files in (self._walked | self.given_files).items():
            if is_within(directory, top):
                return [path for path in files if is_within(path, directory)]
        find_files([directory], self.configuration, lister=self._list)
        return self._walked.get(directory, [])

    def _list(self, directory: str, origin: str) -> Listing:
        if directory not in self.disk.searched:
            self.modules.spend(_LISTING_COST)
            self.disk.searched.add(directory)
        store = self.modules.store
        return store.list_directory(directory, origin) if store else list_directory(directory)

    def _options_for(self, path: str) -> Options:
        """For a tree of the index's own. It follows calls into other files, but no star imports."""
        if self.layout.is_installed(path) and not is_within(path, self.configuration.base):
            options = Options(min(VERSIONS.values()), is_stub=path.endswith(".pyi"))
        else:
            options = self.configuration.options_for(path, is_forgiving=True)
        return options._replace(project=partial(self._ask_for_tree, path), rules=None)

    def _ask_for_tree(self, path: str, name: str, *given: Any) -> Any:
        if name == queries.starred.name:
            return queries.Starred((), True)
        return self.ask(path, name, *given) if name in _FROM_TREES else None
