"""The names that `from module import *` binds.

An answer may hold too many of a module's own names, never too few: where we cannot be sure, there
is none. What other modules set there is found by `is_supplied`, when a name is missing.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from scope_ls.project.index.environment import STANDARD
from scope_ls.project.index.layout import LIBRARY, directory_of
from scope_ls.project.notebooks.runs import file_run_by
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.project import Starred
from scope_ls.semantics.stubs import standard_stub
from scope_ls.semantics.versions import Version

if TYPE_CHECKING:
    from scope_ls.project.index.program import Program

# A stub imports from these for its own annotations.
_FOR_ANNOTATIONS = frozenset({"typing", "typing_extensions", "_typeshed", "collections.abc"})


class _Unresolved(Exception):
    """The names cannot be known without running something."""


class Stars:
    """Each module is resolved once, however many files import it."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._by_import: dict[tuple[str, str], tuple[Starred, frozenset[str]] | None] = {}
        self._by_source: dict[object, tuple[Starred, frozenset[str]] | None] = {}

    def of(self, importer: str, written: str) -> Starred | None:
        found = self._resolved(importer, written)
        return found and found[0]

    def names(self, importer: str, written: str) -> frozenset[str] | None:
        found = self._resolved(importer, written)
        return found and found[1]

    def _resolved(self, importer: str, written: str) -> tuple[Starred, frozenset[str]] | None:
        if (importer, written) not in self._by_import:
            target = self._program.layout.target(importer)
            walk = _Walk(self._program, target)
            sources = () if written == "__main__" else tuple(walk.sources(importer, written))
            # Some standard modules, such as `os.path`, have no file to tell them apart by.
            standard = written.partition(".")[0] in STANDARD and written
            key = sources, standard, target, importer.endswith(".pyi")
            if importer in sources or file_run_by(importer, written):
                key = (importer,), written, target, False
            if key not in self._by_source:
                self._by_source[key] = None if importer in sources else walk.star(importer, written)
            self._by_import[importer, written] = self._by_source[key]
        return self._by_import[importer, written]


class _Walk:
    """Each module is visited once, which is all that a cycle can add."""

    def __init__(self, program: Program, target: Version) -> None:
        self._program = program
        self._layout = program.layout
        self._target = target
        self._visited: set[tuple[str, bool]] = set()
        self._is_exact = True

    def star(self, importer: str, written: str) -> tuple[Starred, frozenset[str]] | None:
        try:
            names = frozenset(self._imported(importer, written, False))
        except _Unresolved:
            return None
        return Starred(tuple(sorted(names)), self._is_exact), names

    def sources(self, importer: str, written: str) -> list[str]:
        """How the program is started decides between the project's module and an installed one."""
        layout = self._layout
        found = [layout.resolve(importer, written)]
        if written[0] != "." and found[0]:
            found.append(layout.outside_project(importer, written))
        return list({each.module: None for each in found if each and each.module})

    def _imported(self, importer: str, written: str, only_listed: bool) -> set[str]:
        if path := file_run_by(importer, written):
            return self._run(path)
        is_standard = written.partition(".")[0] in STANDARD and written != "__main__"
        sources = self.sources(importer, written)
        standard = self._layout.outside_project(importer, written) if is_standard else None
        library = standard.module if standard and standard.origin == LIBRARY else None
        if not (sources or is_standard):
            raise _Unresolved
        names: set[str] = set()
        for module in sources:
            if module != library:
                names |= self._source_or_stub(importer, module, only_listed)
        if is_standard and (standard_stub(written, self._target) or not names):
            names |= self._standard(importer, written, library, only_listed)
        return names

    def _source_or_stub(self, importer: str, module: str, only_listed: bool) -> set[str]:
        stub = os.path.splitext(module)[0] + ".pyi"
        has_stub = module.endswith((".py", ".pyi")) and self._layout.disk.has(stub)
        is_source_first = module.endswith(".py") and not (has_stub and importer.endswith(".pyi"))
        if is_source_first and (names := self._attempt(module, only_listed)) is not None:
            return names
        if not has_stub:
            raise _Unresolved
        self._is_exact &= importer.endswith(".pyi")
        return self._names(stub, only_listed)

    def _standard(
        self, importer: str, written: str, source: str | None, only_listed: bool
    ) -> set[str]:
        """Only the target's own library has the target's names. Another's adds to the stub's."""
        names = None
        if source and source.endswith(".py") and not importer.endswith(".pyi"):
            was_exact, names = self._is_exact, self._attempt(source, only_listed)
            if names is not None and self._layout.environment.library(self._target)[1]:
                return names
            self._is_exact = was_exact
        if not (stub := standard_stub(written, self._target)):
            raise _Unresolved
        self._is_exact &= self._program.modules.summary(stub).exports is not None
        return self._names(stub, only_listed).union(names or ())

    def _attempt(self, module: str, only_listed: bool) -> set[str] | None:
        visited = set(self._visited)
        try:
            return self._names(module, only_listed)
        except _Unresolved:
            self._visited = visited
            return None

    def _names(self, module: str, only_listed: bool) -> set[str]:
        """What a star takes from the module, or just what is in its `__all__`."""
        if (module, only_listed) in self._visited:
            return set()
        self._visited.add((module, only_listed))
        summary = self._program.modules.summary(module)
        exports = summary.exports
        if summary.is_broken or (not exports.is_complete if exports else only_listed):
            raise _Unresolved
        names: set[str] = set()
        if exports:
            names.update(exports.names)
            for lender in exports.borrowed:
                names |= self._imported(module, lender, True)
            if exports.is_certain or only_listed:
                return names
        return names | {name for name in self._bound(module) if not name.startswith("_")}

    def _bound(self, module: str) -> set[str]:
        namespaces, summary = self._program.namespaces, self._program.modules.summary(module)
        table, written = namespaces.table(module), namespaces.written(module)
        is_stub = module.endswith(".pyi")
        if summary.is_broken or written.is_open or (is_stub and "__getattr__" in table.names):
            raise _Unresolved
        names = {name for name, alias in table.names.items() if not (is_stub and _is_own(alias))}
        # An importer may have these in its annotations.
        names.update(name for name, guard in table.never_bound.items() if guard == k.TYPING)
        names.update(summary.rebound, written.names)
        # A submodule becomes a name of its package as soon as anyone imports it.
        if directory := directory_of(module):
            entries = self._layout.disk.entries(directory)
            names.update(entries.modules, filter(str.isidentifier, entries.directories))
        for star in table.stars:
            names |= self._imported(module, star, False)
        return names

    def _run(self, path: str) -> set[str]:
        """`%run` leaves all the names of a script or a notebook, private ones too."""
        if (path, False) in self._visited:
            return set()
        self._visited.add((path, False))
        return self._bound(path).union(self._program.namespaces.table(path).never_bound)


def _is_own(alias: k.Alias | None) -> bool:
    """Whether a stub imports this for itself."""
    return alias is not None and (alias[0] in _FOR_ANNOTATIONS or alias == ("sys", ""))
