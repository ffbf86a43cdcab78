"""Which files an import may mean."""

import os
import sys
from collections.abc import Callable, Iterator

from scope_ls.project.files.contents import read_bytes
from scope_ls.project.problems import Problem
from scope_ls.project.star_imports.library import CHANGING_NAMES
from scope_ls.semantics.versions import RUNNING, Version

_PROJECT_MARKS = ("pyproject.toml", "setup.py", "setup.cfg", ".git")
_COMPILED = (".so", ".pyd", ".pyx")
_MODULES = (".py", ".pyi", *_COMPILED)


class Unresolved(Exception):
    """The names cannot be known without running something."""


class Finder:
    """Searches on behalf of one checked file, and notes each path that it looks at."""

    def __init__(
        self,
        checked: str,
        target: Version,
        environment: str,
        exists: Callable[[str], bool],
        looked_at: set[str],
    ) -> None:
        self._suffixes = (".pyi", ".py") if checked.endswith(".pyi") else (".py", ".pyi")
        self._target = target
        self._environment = environment
        self._exists = exists
        self._looked_at = looked_at

    def find(self, importer: str, module: str, dots: int) -> list[str]:
        """How the program is started decides between the project's module and an installed one."""
        parts = module.split(".") if module else []
        if dots:
            package = importer
            for _ in range(dots):
                package = os.path.dirname(package)
            found = [self._in_directory(package, parts)]
        else:
            found = [self._in_first(self._project_roots(importer), parts), self._installed(parts)]
        if not any(found):
            raise Unresolved
        return [path for path in dict.fromkeys(found) if path]

    def names_in_other_versions(self, module: str, dots: int) -> set[str]:
        """What the running standard library may lack of the target's."""
        if dots or self._target == RUNNING:
            return set()
        return set(CHANGING_NAMES.get(module, "").split())

    def submodules(self, path: str) -> set[str]:
        """Any of these becomes a name of its package as soon as anyone imports it."""
        directory, file = os.path.split(path)
        if not file.startswith("__init__."):
            return set()
        return {
            name.partition(".")[0]
            for name in self._list(directory)
            if not name.startswith("__") and (name.endswith(_MODULES) or name.isidentifier())
        }

    def _project_roots(self, importer: str) -> Iterator[str]:
        """The directories above the file that are no packages, up to the project's own."""
        directory = importer
        while directory != (directory := os.path.dirname(directory)):
            if not self._source(os.path.join(directory, "__init__")):
                yield directory
            if any(self._has_mark(os.path.join(directory, mark)) for mark in _PROJECT_MARKS):
                yield os.path.join(directory, "src")
                return

    def _has_mark(self, path: str) -> bool:
        if os.path.isdir(path):
            return True  # A dependency on `.git` would lapse at every commit.
        return self._is_file(path)

    def _installed(self, parts: list[str]) -> str | None:
        if parts[0] not in sys.stdlib_module_names:
            return self._in_first(self._site_directories(), parts)
        # Only the target's own library has the target's names, unless we know the difference.
        library = os.path.join(self._environment, "lib", "python{}.{}".format(*self._target))
        is_known = self._target == RUNNING or ".".join(parts) in CHANGING_NAMES
        if is_known and sys.version_info[:2] == RUNNING:
            library = os.path.dirname(os.__file__)
        found = self._in_directory(library, parts) if parts[0] != "__main__" else None
        if not found:
            raise Unresolved
        return found

    def _site_directories(self) -> Iterator[str]:
        lib = os.path.join(self._environment, "lib")
        sites = [
            os.path.join(lib, name, "site-packages")
            for name in self._list(lib)
            if name.startswith("python")
        ]
        for site in [*sites, os.path.join(self._environment, "Lib", "site-packages")]:
            yield site
            for name in self._list(site):
                if name.endswith(".pth"):
                    yield from self._added_paths(site, name)

    def _added_paths(self, site: str, name: str) -> Iterator[str]:
        """The plain lines of a `.pth` file. Python would run those that start with `import`."""
        self._looked_at.add(path := os.path.join(site, name))
        try:
            lines = os.fsdecode(read_bytes(path)).splitlines()
        except (Problem, UnicodeError):
            return
        for line in lines:
            if line.strip() and not line.startswith(("#", "import ", "import\t")):
                yield os.path.normpath(os.path.join(site, line.rstrip()))

    def _in_first(self, roots: Iterator[str], parts: list[str]) -> str | None:
        return next(filter(None, (self._in_directory(root, parts) for root in roots)), None)

    def _in_directory(self, directory: str, parts: list[str]) -> str | None:
        stem = os.path.join(directory, *parts)
        found = self._source(os.path.join(stem, "__init__"))
        return found or (self._source(stem) if parts else None)

    def _source(self, stem: str) -> str | None:
        for suffix in self._suffixes:
            if self._is_file(stem + suffix):
                if suffix != self._suffixes[0] and suffix == ".pyi" and self._is_compiled(stem):
                    raise Unresolved  # Nothing makes a stub list all that its extension has.
                return stem + suffix
        return None

    def _is_compiled(self, stem: str) -> bool:
        directory, module = os.path.split(stem)
        files = self._list(directory)
        return any(name.startswith(f"{module}.") and name.endswith(_COMPILED) for name in files)

    def _is_file(self, path: str) -> bool:
        self._looked_at.add(path)
        return self._exists(path)

    def _list(self, directory: str) -> list[str]:
        self._looked_at.add(directory)
        try:
            return sorted(os.listdir(directory))
        except OSError:
            return []
