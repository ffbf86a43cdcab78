"""The names that `from module import *` binds, found without running anything.

An answer may hold too many names, never too few: where we cannot be sure, there is none.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from scope_ls.project.interpreters import active_prefix
from scope_ls.semantics.versions import Version

if TYPE_CHECKING:
    from scope_ls.project.star_imports.exports import ExportsCache


class StarImports:
    """What one run or one server knows. It does nothing until a star import is met."""

    def __init__(
        self, python: str | None = None, open_text: Callable[[str], str | None] | None = None
    ) -> None:
        """`python` is the user's setting. `open_text` gives an open document's text, by path."""
        self._python = python
        self._open_text = open_text

    @cached_property
    def environment(self) -> str:
        """The directory of the active environment."""
        return active_prefix(self._python)

    @cached_property
    def exports(self) -> ExportsCache:
        from scope_ls.project.star_imports.exports import ExportsCache

        return ExportsCache(self._open_text or (lambda path: None))

    def forget(self, path: str) -> None:
        """Drop what was read from a file."""
        if "exports" in vars(self):
            self.exports.forget(path)

    def resolver(self, path: str, target: Version) -> Resolver:
        """The `Options.resolve_star` for one file."""
        return Resolver(self, os.path.abspath(path), target)


class Resolver:
    def __init__(self, stars: StarImports, path: str, target: Version) -> None:
        self._stars = stars
        self._path = path
        self._target = target
        self.dependencies: set[str] = set()
        """The files, present or absent, and the directories that the answers so far rest on."""

    def __call__(self, module: str, dots: int) -> frozenset[str] | None:
        from scope_ls.project.star_imports.finder import Finder
        from scope_ls.project.star_imports.resolution import Resolution

        stars = self._stars
        finder = Finder(
            self._path, self._target, stars.environment, stars.exports.exists, self.dependencies
        )
        return Resolution(self._path, finder, stars.exports).star(module, dots)

    def depends_on(self, path: str) -> bool:
        """Whether a change to this file, its coming or its going, may change an answer."""
        return path in self.dependencies or os.path.dirname(path) in self.dependencies
