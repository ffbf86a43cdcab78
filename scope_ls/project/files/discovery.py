"""Finding the files to check."""

import os
import stat
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from scope_ls.project.config.configuration import Configuration
from scope_ls.project.config.patterns import Patterns
from scope_ls.project.config.pyproject import PYPROJECT
from scope_ls.project.config.settings import Settings
from scope_ls.project.files.contents import STDIN, read_bytes
from scope_ls.project.problems import Problem

_SUFFIXES = (".py", ".pyi", ".pyw", ".ipynb")
_NEVER_ENTERED = frozenset(
    {".bzr", ".git", ".hg", ".svn"}
    | {".ipynb_checkpoints", ".mypy_cache", ".pytype", "__pycache__"}
    | {".direnv", ".eggs", ".nox", ".pixi", ".tox", ".venv"}
    | {"__pypackages__", "node_modules", "site-packages"}
)
_ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})
_MARKERS = _ENVIRONMENT_MARKERS | {PYPROJECT, ".git", ".gitignore"}


class File(NamedTuple):
    path: str
    """Absolute, or `STDIN`."""
    settings: Settings
    status: os.stat_result | None
    """None for a stream."""
    origin: str
    """The named directory that it was found under, else its own."""


class Found(NamedTuple):
    files: list[File]
    problems: list[str]


Listing = tuple[list[str], list[str], list[str]]
"""The names of a directory's subdirectories, Python files and markers."""
Lister = Callable[[str, str], Listing]
"""Given a directory, and the named one that it lies under."""


def list_directory(path: str) -> Listing:
    """Like git, we follow no link to a directory, so there are no loops."""
    directories, files, markers = [], [], []
    with os.scandir(path) as entries:
        for entry in entries:
            name = entry.name
            if name in _MARKERS:
                markers.append(name)
            elif entry.is_dir(follow_symlinks=False):
                if name not in _NEVER_ENTERED:
                    directories.append(name)
            elif name.endswith(_SUFFIXES):
                files.append(name)
    return directories, files, markers


def find_files(
    paths: Iterable[str],
    configuration: Configuration,
    force_exclude: bool = False,
    stdin_name: str = STDIN,
    lister: Lister | None = None,
) -> Found:
    """The named files and the Python files under the named directories, once each, in order.

    What is named is taken whatever its suffix and, unless `force_exclude`, even if excluded.
    """
    walk = _Walk(configuration, lister or (lambda path, _: list_directory(path)))
    for path in paths:
        name = stdin_name if path == STDIN else path
        try:
            if force_exclude and configuration.is_excluded(name):
                continue
            if path == STDIN:
                walk.files[STDIN] = File(STDIN, configuration.settings_for(name), None, "")
            else:
                walk.take(configuration.absolute(path))
        except Problem as problem:
            walk.problems[str(problem)] = None
    return Found([walk.files[path] for path in sorted(walk.files)], sorted(walk.problems))


class _Walk:
    def __init__(self, configuration: Configuration, lister: Lister) -> None:
        self.lister = lister
        self.configuration = configuration
        self.files: dict[str, File] = {}
        self.problems: dict[str, None] = {}

    def take(self, path: str) -> None:
        try:
            status = os.stat(path)
        except OSError as error:
            return self._cannot_read(path, error)
        if stat.S_ISDIR(status.st_mode):
            before = set(self.files)
            self._walk(path)
            if not any(each.startswith(os.path.join(path, "")) for each in before):
                self.configuration.walked[path] = sorted(self.files.keys() - before)
            return None
        settings = self.configuration.settings_for(path)
        regular = status if stat.S_ISREG(status.st_mode) else None
        self.files[path] = File(path, settings, regular, os.path.dirname(path))
        return None

    def _walk(self, top: str) -> None:
        ignores = _ignores_above(top, self.configuration.base)
        pending = [(top, self.configuration.settings_in(top), ignores)]
        while pending:
            directory, settings, ignores = pending.pop()
            try:
                directories, files, markers = self.lister(directory, top)
                if markers:
                    if directory != top and not _ENVIRONMENT_MARKERS.isdisjoint(markers):
                        continue
                    settings = self.configuration.settings_in(directory)
                    ignores = _ignores_in(directory, ignores)
            except OSError as error:
                self._cannot_read(directory, error)
                continue
            except Problem as problem:
                self.problems[str(problem)] = None
                continue
            prefix = directory.rstrip(os.sep) + os.sep
            filtered = ignores or settings.exclude
            for name in directories:
                if not (filtered and _is_skipped(settings, ignores, prefix + name, name, True)):
                    pending.append((prefix + name, settings, ignores))
            for name in files:
                if not (filtered and _is_skipped(settings, ignores, prefix + name, name, False)):
                    self._take_found(prefix + name, settings, top)

    def _take_found(self, path: str, settings: Settings, top: str) -> None:
        try:
            status = os.stat(path)
        except OSError as error:
            # A link that leads nowhere, such as an editor's lock, holds no code.
            if not os.path.islink(path):
                self._cannot_read(path, error)
            return
        if stat.S_ISREG(status.st_mode):
            self.files[path] = File(path, settings, status, top)

    def _cannot_read(self, path: str, error: OSError) -> None:
        shown = self.configuration.relative(path)
        self.problems[f"{shown}: cannot be read: {error.strerror}"] = None


def _is_skipped(
    settings: Settings, ignores: tuple[Patterns, ...], path: str, name: str, is_directory: bool
) -> bool:
    return _is_ignored(ignores, path, name, is_directory) or (
        bool(settings.exclude) and settings.excludes(path, name, is_directory)
    )


def _is_ignored(ignores: tuple[Patterns, ...], path: str, name: str, is_directory: bool) -> bool:
    for patterns in ignores:
        verdict = patterns.verdict(path, name, is_directory)
        if verdict is not None:
            return verdict
    return False


def _ignores_in(directory: str, above: tuple[Patterns, ...]) -> tuple[Patterns, ...]:
    """Git's rules for the entries of a directory, strongest first."""
    files = [".gitignore"]
    if os.path.exists(os.path.join(directory, ".git")):
        above, files = (), [os.path.join(".git", "info", "exclude"), *files]
    lines: list[str] = []
    for file in files:
        with suppress(Problem):
            data = read_bytes(os.path.join(directory, file))
            lines += data.decode("utf-8-sig", "surrogateescape").splitlines()
    patterns = Patterns(directory, lines)
    return (patterns, *above) if patterns else above


def _ignores_above(directory: str, base: str) -> tuple[Patterns, ...]:
    """The rules that reach a named directory from above. None do if they ignore it outright."""
    parent, name = os.path.split(directory)
    if not name or not _is_in_project(parent, base):
        return ()
    ignores = _ignores_in(parent, _ignores_above(parent, base))
    return () if _is_ignored(ignores, directory, name, True) else ignores


def _is_in_project(directory: str, base: str) -> bool:
    """A project that was exported or copied has no repository, but we are run from its top."""
    if directory == base or os.path.exists(os.path.join(directory, ".git")):
        return True
    parent, name = os.path.split(directory)
    return bool(name) and _is_in_project(parent, base)
