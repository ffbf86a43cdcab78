"""Which files of a project mention a word.

Summaries tell, for the files that have one. Any other file is summarised only if its text has the
word, so a check of one file need not parse its whole project.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator

from scope_ls.project.index.layout import Layout
from scope_ls.project.index.modules import Modules
from scope_ls.project.index.roots import Home
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.summary import ModuleSummary

Project = tuple[str, ...]
"""Its root. Without one, the directories from which its modules import."""

_SCAN_WEIGHT = 0.01
"""Searching a text, as a share of the cost of parsing it."""
_MOST_SEARCHES = 300
"""After these, to summarise every file costs less than to search them all again."""

HAS_STAR, MAY_WRITE = "<has a star import>", "<may write>"

Need = tuple[str, ...]
"""Patterns, of which a text must have one. One pattern with `|` would be far slower."""


class _Table:
    def __init__(self, words_in: Callable[[ModuleSummary], Iterable[str]]) -> None:
        self.files: dict[str, set[str]] = {}
        """By word."""
        self.waiting: dict[Project, dict[str, None]] = {}
        self._words_in = words_in
        self._listed: dict[str, frozenset[str]] = {}

    def unlisted(self, project: Project, members: frozenset[str]) -> dict[str, None]:
        if project not in self.waiting:
            self.waiting[project] = dict.fromkeys(sorted(members - self._listed.keys()))
        return self.waiting[project]

    def add(self, path: str, summary: ModuleSummary) -> None:
        self._listed[path] = words = frozenset(self._words_in(summary))
        for word in words:
            self.files.setdefault(word, set()).add(path)
        for waiting in self.waiting.values():
            waiting.pop(path, None)

    def remove(self, path: str, projects: list[Project]) -> None:
        for word in self._listed.pop(path, ()):
            self.files[word].discard(path)
        for project in self.waiting.keys() & projects:
            self.waiting[project][path] = None


class Mentions:
    def __init__(
        self, layout: Layout, modules: Modules, files_under: Callable[[str], list[str]]
    ) -> None:
        self._layout = layout
        self._modules = modules
        self._files_under = files_under
        self._projects: dict[Home, Project] = {}
        self._members: dict[Project, frozenset[str]] = {}
        kinds = (_taken_words, _written_words, _defined_words)
        self._tables = {words: _Table(words) for words in kinds}
        self._searches = 0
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

    def files(self, module: str, word: str, *needs: Need) -> list[str]:
        """Those of the module's project whose summary has the word, and whose text all it needs."""
        project, known = self.project_of(module), self._modules.known
        members = self.members(project)
        table = self._tables[_written_words if word[0] in "=<" else _taken_words]

        def matches(path: str) -> bool:
            text = self.text(path)
            return all(any(re.search(each.encode(), text) for each in need) for need in needs)

        unlisted = table.unlisted(project, members)
        self._searches += any(path not in known for path in unlisted)
        for path in list(unlisted):
            if path in known or self._searches > _MOST_SEARCHES or matches(path):
                table.add(path, self._modules.summary(path))
        return sorted(filter(matches, members.intersection(table.files.get(word, ()))))

    def definers(self, module: str, name: str) -> Iterator[str]:
        """The files of the module's project that bind the name at the top level, in no order.

        They are summarised one by one, so whoever stops early pays for no more.
        """
        project, known = self.project_of(module), self._modules.known
        members, table = self.members(project), self._tables[_defined_words]
        spelt = re.escape(name).encode()
        pattern = re.compile(rb"%s(?:\s*[:=]|(?<=def %s)|(?<=class %s))" % (spelt, spelt, spelt))
        unlisted = table.unlisted(project, members)
        for path in [each for each in unlisted if each in known]:
            table.add(path, self._modules.summary(path))
        for path in (*members.intersection(table.files.get(name, ())), *unlisted):
            if pattern.search(self.text(path)):
                table.add(path, self._modules.summary(path))
                if path in table.files.get(name, ()):
                    yield path

    def members(self, project: Project) -> frozenset[str]:
        if project not in self._members:
            found = self._files_under(project[0]) if project[0] else self._near(project[1:])
            unsaved = self._layout.disk.unsaved
            members = {*found, *(path for path in unsaved if self.project_of(path) == project)}
            self._members[project] = frozenset(path for path in members if path.endswith(".py"))
        return self._members[project]

    def text(self, path: str) -> bytes:
        if path in self._modules.texts:
            return self._modules.texts[path]().encode(errors="replace")
        if path not in self._texts:
            self._texts[path] = self._modules.read(path, _SCAN_WEIGHT) or b""
        return self._texts[path]

    @property
    def has_searched(self) -> bool:
        return bool(self._members)

    def is_searched(self, path: str) -> bool:
        return any(path in members for members in self._members.values())

    def forget_text(self, path: str) -> None:
        self._texts.pop(path, None)

    def forget(self, path: str) -> None:
        self.forget_text(path)
        for table in self._tables.values():
            table.remove(path, [key for key, members in self._members.items() if path in members])

    def layout_changed(self, layout: Layout) -> None:
        self._layout = layout
        self._projects.clear()
        self._members.clear()
        for table in self._tables.values():
            table.waiting.clear()

    def _near(self, roots: Project) -> Iterator[str]:
        """The modules and the packages in these directories, but not what else lies under them."""
        for root in roots:
            entries = self._layout.disk.entries(root)
            yield from (os.path.join(root, name) for name in entries.modules.values())
            for name in entries.directories:
                package = os.path.join(root, name)
                if self._layout.roots.is_package(package):
                    yield from self._files_under(package)


def _taken_words(summary: ModuleSummary) -> Iterator[str]:
    """The names of the modules that it imports, and those that it takes from them."""
    for step in (*summary.steps, *summary.uses):
        if step.module:
            yield from step.module.split(".")
            yield from step.name.split()
            if step.kind >= k.READ:
                yield from step.target.split(".")


def _defined_words(summary: ModuleSummary) -> Iterator[str]:
    for step in summary.steps:
        if step.kind == k.BIND and step.guard <= k.MAYBE:
            yield from step.target.split()


def _written_words(summary: ModuleSummary) -> list[str]:
    """`=name` for each that it sets in another module. Far more checks ask for these few."""
    words = [f"={use.target.rpartition('.')[2]}" for use in summary.uses if use.kind == k.STORE]
    words += [HAS_STAR for step in summary.steps if step.kind == k.STAR]
    return [*words, MAY_WRITE] if summary.may_write else words
