"""Noticing that files changed on disk. Many clients cannot tell us, so we look."""

import os
from collections.abc import Iterable

from scope_ls.project.star_imports import Resolver


class Watcher:
    def __init__(self) -> None:
        self._stamps: dict[str, object] = {}

    def __contains__(self, path: object) -> bool:
        return path in self._stamps

    def watch(self, paths: Iterable[str]) -> None:
        """Files or directories, which need not exist."""
        for path in paths:
            if path not in self._stamps:
                self._stamps[path] = _stamp(path)

    def changes(self) -> set[str]:
        """Since the last call."""
        before = self._stamps
        self._stamps = {path: _stamp(path) for path in before}
        return {path for path, stamp in self._stamps.items() if stamp != before[path]}


def _stamp(path: str) -> object:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class StarAnswers:
    """A file's resolver of star imports, which remembers what it said.

    Most edits of an imported module change none of its names, and cost the importer nothing.
    """

    def __init__(self, resolver: Resolver, watcher: Watcher) -> None:
        self.resolver = resolver
        self.watcher = watcher
        self._answers: dict[tuple[str, int], frozenset[str] | None] = {}

    def __call__(self, module: str, dots: int) -> frozenset[str] | None:
        if (module, dots) not in self._answers:
            self._answers[module, dots] = self._resolve(module, dots)
        return self._answers[module, dots]

    def refresh(self) -> bool:
        """Whether any answer has changed."""
        before = self._answers
        self._answers = {query: self._resolve(*query) for query in before}
        return self._answers != before

    def _resolve(self, module: str, dots: int) -> frozenset[str] | None:
        names = self.resolver(module, dots)
        self.watcher.watch(self.resolver.dependencies)
        return names
