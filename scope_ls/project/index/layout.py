"""Which files an import means.

A module is known by the path of its file, and a namespace package by that of its directory.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from scope_ls.project.config.settings import Settings
from scope_ls.project.index.disk import Disk
from scope_ls.project.index.environment import NEVER_HIDDEN, STANDARD, Environment
from scope_ls.project.index.roots import Home, Roots, is_within
from scope_ls.semantics.versions import Version

PROJECT, LIBRARY, INSTALLED = range(3)


class Found(NamedTuple):
    origin: int
    modules: tuple[str, ...]
    """The packages on the way, then the module: as far as they are there."""
    module: str | None
    """None if the last part is missing."""
    root: str = ""
    """Where an absolute import found it."""


def is_source(module: str) -> bool:
    return module.endswith(".py")


def directory_of(package: str) -> str | None:
    """None for a module that is no package."""
    directory, _, name = package.rpartition(os.sep)
    if "." not in name:
        return package
    return directory if name.startswith("__init__.") else None


def parent_and_name(module: str) -> tuple[str, str]:
    """The directory that holds a module or a package, and its name there."""
    parent, name = os.path.split(directory_of(module) or module)
    return parent, name.partition(".")[0]


class Layout:
    def __init__(
        self, disk: Disk, prefix: str, base: str, settings_in: Callable[[str], Settings]
    ) -> None:
        self.disk = disk
        self.environment = Environment(prefix, disk)
        self.roots = Roots(disk, base, lambda directory: settings_in(directory).source_roots)
        self._settings_in = settings_in
        self._by_directory: dict[str, dict[str, Found | None]] = {}
        self._by_importer: dict[str, dict[str, Found | None]] = {}
        self._absolute: dict[tuple[tuple[str, ...], str], Found | None] = {}
        self._children: dict[tuple[str, str], str | None] = {}

    def home(self, module: str) -> Home:
        return self.roots.home(module.rpartition(os.sep)[0] or os.sep)

    def target(self, module: str) -> Version:
        return self._settings_in(os.path.dirname(module)).target_version

    def resolve(self, importer: str, written: str) -> Found | None:
        """None where we cannot tell. A module of the standard library comes without its files."""
        known = self._by_importer.get(importer)
        if known is None:
            directory = importer.rpartition(os.sep)[0]
            known = self._by_importer[importer] = self._by_directory.setdefault(directory, {})
        if written not in known:
            known[written] = self._resolve(importer, written)
        return known[written]

    def in_project(self, importer: str, written: str) -> str | None:
        found = self.resolve(importer, written)
        return found.module if found and found.origin == PROJECT else None

    def child(self, package: str, name: str) -> str | None:
        key = package, name
        if key not in self._children:
            directory = directory_of(package)
            self._children[key] = directory and self._in_directory(directory, name)
        return self._children[key]

    def is_installed(self, module: str) -> bool:
        """Whether it lies in the environment or in a standard library."""
        environment = self.environment
        return module.startswith((*environment.sites, *environment.libraries))

    def dotted_name(self, module: str, root: str = "") -> str:
        """Counted from `root` if that holds it, else from the nearest root."""
        path = directory_of(module) or os.path.splitext(module)[0]
        if not (root and is_within(path, root)):
            home = self.roots.home(os.path.dirname(module) if path != module else module)
            outermost = os.path.dirname(home.packages[0]) if home.packages else path
            holders = (each for each in home.roots if outermost != each)
            root = next((each for each in holders if is_within(outermost, each)), "")
        return os.path.relpath(path, root or os.path.dirname(path)).replace(os.sep, ".")

    def outside_project(self, importer: str, written: str) -> Found | None:
        """What an absolute import would mean if the project had no such module."""
        parts = written.split(".")
        if parts[0] in STANDARD:
            library = self.environment.library(self.target(importer))[0]
            return self._under(library, parts, LIBRARY) or Found(LIBRARY, (), None)
        environment = self.environment
        mapped = environment.mapped_packages.get(parts[0])
        for root in (*environment.sites, *environment.added_paths, *([mapped] if mapped else ())):
            is_installed = any(is_within(root, site) for site in environment.sites)
            found = self._under(root, parts, INSTALLED if is_installed else PROJECT)
            if found and (_is_regular(found) or found.module):
                return found
        return None

    def _resolve(self, importer: str, written: str) -> Found | None:
        home = self.home(importer)
        if written.startswith("."):
            return self._relative(importer, home, written)
        key = (*home.roots, *home.packages[:1]), written
        if key not in self._absolute:
            self._absolute[key] = self._from_roots(importer, home, written)
        return self._absolute[key]

    def _relative(self, importer: str, home: Home, written: str) -> Found | None:
        dotted = written.lstrip(".")
        directory = importer
        for _ in range(len(written) - len(dotted)):
            directory = os.path.dirname(directory)
        package = self._as_package(directory)
        above = [
            each
            for each in home.packages
            if is_within(directory, os.path.dirname(each)) and each != package
        ]
        return self._descend([*above, package], dotted.split(".") if dotted else [], PROJECT, "")

    def _from_roots(self, importer: str, home: Home, written: str) -> Found | None:
        parts = written.split(".")
        if parts[0] in NEVER_HIDDEN:
            return Found(LIBRARY, (), None)
        candidates = list(self._under_each(home.roots, parts))
        regular = [each for each in candidates if _is_regular(each)]
        if parts[0] in STANDARD and not (regular and self._may_hide(home, regular[0].root)):
            return Found(LIBRARY, (), None)
        if regular and regular[0].modules[0] not in home.packages and self.roots.is_installed(home):
            return regular[0]._replace(origin=INSTALLED)
        if regular:
            is_clear = len(regular) == 1 or regular[0].root == home.roots[0]
            return regular[0] if is_clear else None
        outside = self.outside_project(importer, written)
        if outside and _is_regular(outside):
            return outside
        members = self._under_each(self.roots.members(home.project), parts)
        whole = {each.module: each for each in (*candidates, *members) if each.module}
        packages = [each for each in whole.values() if directory_of(each.modules[0])]
        if len(packages) == 1 or (candidates and candidates[0] in packages):
            return packages[0]
        return outside

    def _may_hide(self, home: Home, root: str) -> bool:
        """A package, or a directory within one, is hardly ever on the path."""
        is_in_package = any(is_within(root, os.path.dirname(each)) for each in home.packages)
        return not (is_in_package or self.roots.is_package(root))

    def _under_each(self, roots: Iterable[str], parts: list[str]) -> Iterator[Found]:
        return filter(None, (self._under(root, parts, PROJECT) for root in roots))

    def _under(self, root: str, parts: list[str], origin: int) -> Found | None:
        top = self._in_directory(root, parts[0])
        return self._descend([top], parts[1:], origin, root) if top else None

    def _descend(self, modules: list[str], parts: list[str], origin: int, root: str) -> Found:
        for part in parts:
            if not (child := self.child(modules[-1], part)):
                return Found(origin, tuple(modules), None, root)
            modules.append(child)
        return Found(origin, tuple(modules), modules[-1], root)

    def _in_directory(self, directory: str, name: str) -> str | None:
        """In Python's order: a package, a module, a namespace package."""
        entries = self.disk.entries(directory)
        inner = os.path.join(directory, name) if name in entries.directories else None
        package = inner and self._as_package(inner)
        if name in entries.modules and package == inner:
            return os.path.join(directory, entries.modules[name])
        return package

    def _as_package(self, directory: str) -> str:
        init = self.disk.entries(directory).modules.get("__init__")
        return os.path.join(directory, init) if init else directory


def _is_regular(found: Found) -> bool:
    """Whether its top-level name is more than a directory."""
    return bool(found.modules) and "." in os.path.basename(found.modules[0])
