"""Which files of a project mention a word.

Summaries tell, for the files that have one. Any other file is summarised only if its text has the
word, so a check of one file need not parse its whole project.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator

from scope_ls.project.index.layout import Layout
from scope_ls.project.index.modules import Modules
from scope_ls.project.index.roots import Home
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.summary import ModuleSummary

Project = tuple[str, ...]
"""Its root. Without one, the directories from which its modules import."""

_SCAN_WEIGHT = 0.01
"""Searching a text, as a share of the cost of parsing it."""


class Mentions:
    def __init__(
        self, layout: Layout, modules: Modules, files_under: Callable[[str], list[str]]
    ) -> None:
        self._layout = layout
        self._modules = modules
        self._files_under = files_under
        self._projects: dict[Home, Project] = {}
        self._members: dict[Project, frozenset[str]] = {}
        self._unlisted: dict[Project, dict[str, None]] = {}
        """The members whose words are not in the table."""
        self._table: dict[str, set[str]] = {}
        self._listed: dict[str, frozenset[str]] = {}
        self._texts: dict[str, bytes] = {}

    def project_of(self, module: str) -> Project:
        home = self._layout.home(module)
        if home not in self._projects:
            self._projects[home] = self._find_project(home)
        return self._projects[home]

    def _find_project(self, home: Home) -> Project:
        if home.project:
            return (home.project,)
        if self._layout.roots.is_installed(home):
            return (os.path.dirname(home.packages[0]),)
        return ("", *home.roots)

    def files(self, module: str, word: str, *patterns: str) -> list[str]:
        """Those of the module's project whose summary has the word, and whose text the patterns."""
        project = self.project_of(module)
        members, known = self.members(project), self._modules.known

        def matches(path: str) -> bool:
            return all(re.search(pattern.encode(), self.text(path)) for pattern in patterns)

        for path in list(self._unlisted[project]):
            if path in known or matches(path):
                self.list_words(path)
        return sorted(filter(matches, members.intersection(self._table.get(word, ()))))

    def members(self, project: Project) -> frozenset[str]:
        if project not in self._members:
            found = self._files_under(project[0]) if project[0] else self._near(project[1:])
            unsaved = self._layout.disk.unsaved
            members = {*found, *(path for path in unsaved if self.project_of(path) == project)}
            self._members[project] = frozenset(path for path in members if path.endswith(".py"))
            self._unlisted[project] = dict.fromkeys(
                sorted(self._members[project] - self._listed.keys())
            )
        return self._members[project]

    def text(self, path: str) -> bytes:
        if path in self._modules.texts:
            return self._modules.texts[path]().encode(errors="replace")
        if path not in self._texts:
            self._texts[path] = self._modules.read(path, _SCAN_WEIGHT) or b""
        return self._texts[path]

    def list_words(self, path: str) -> None:
        if path not in self._listed:
            self._listed[path] = words = frozenset(_words(self._modules.summary(path)))
            for word in words:
                self._table.setdefault(word, set()).add(path)
        for unlisted in self._unlisted.values():
            unlisted.pop(path, None)

    def is_searched(self, path: str) -> bool:
        return any(path in members for members in self._members.values())

    def forget_text(self, path: str) -> None:
        self._texts.pop(path, None)

    def forget(self, path: str) -> None:
        self.forget_text(path)
        for word in self._listed.pop(path, ()):
            self._table[word].discard(path)
        for project, members in self._members.items():
            if path in members:
                self._unlisted[project][path] = None

    def layout_changed(self, layout: Layout) -> None:
        self._layout = layout
        self._projects.clear()
        self._members.clear()
        self._unlisted.clear()

    def _near(self, roots: Project) -> Iterator[str]:
        """The modules and the packages in these directories, but not what else lies under them."""
        for root in roots:
            entries = self._layout.disk.entries(root)
            yield from (os.path.join(root, name) for name in entries.modules.values())
            for name in entries.directories:
                package = os.path.join(root, name)
                if self._layout.roots.is_package(package):
                    yield from self._files_under(package)


def _words(summary: ModuleSummary) -> Iterator[str]:
    """The names that it takes from other modules, and `=name` for those that it sets there."""
    if summary.may_write:
        yield "<may write>"
    for step in (*summary.steps, *summary.uses):
        if step.module:
            yield from step.module.split(".")
            yield from step.name.split()
            if step.kind == k.STAR:
                yield "<star>"
            elif step.kind >= k.READ:
                yield from (parts := step.target.split("."))
                if step.kind == k.STORE:
                    yield f"={parts[-1]}"
