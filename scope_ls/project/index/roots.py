"""For each directory: its project, its packages, and where its absolute imports start."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from scope_ls.project.index.disk import Disk

_PACKAGING = ("pyproject.toml", "setup.py", "setup.cfg")
_DEEPEST_MEMBER = 3
_HOLD_NO_MEMBERS = frozenset(
    {"build", "dist", "doc", "docs", "examples", "node_modules", "site-packages", "test", "tests"}
    | {"third_party", "vendor", "venv"}
)


class Home(NamedTuple):
    project: str | None
    """The nearest directory with a packaging file or `.git`."""
    packages: tuple[str, ...]
    """The `__init__.py` files that run before a module here, outermost first."""
    roots: tuple[str, ...]
    """Nearest first. The first holds the directory's top-level package, or is the directory."""
    declared: frozenset[str]
    """Those roots that cannot be namespace packages."""


class Roots:
    def __init__(self, disk: Disk, base: str, configured: Callable[[str], tuple[str, ...]]) -> None:
        """`base` is where the command or the editor started. `configured` gives `source-roots`."""
        self._disk = disk
        self._base = base
        self._configured = configured
        self._homes: dict[str, Home] = {}
        self._projects: dict[str, str | None] = {}
        self._members: dict[str, list[str]] = {}

    def home(self, directory: str) -> Home:
        if directory not in self._homes:
            self._homes[directory] = self._find_home(directory)
        return self._homes[directory]

    def _find_home(self, directory: str) -> Home:
        project, configured = self._project(directory), self._configured(directory)
        parent = os.path.dirname(directory)
        if self.is_package(directory) and directory not in configured:
            above = self.home(parent)
            own = os.path.join(directory, "__init__.py")
            if above.project == project:
                return above._replace(packages=(*above.packages, own))
            return Home(project, (own,), (parent, directory), frozenset({directory}))
        top = project or (self._base if is_within(directory, self._base) else directory)
        source = os.path.join(top, "src")
        declared = [*configured, top, *filter(self._disk.has, [source])]
        between = [directory]
        while between[-1] != top and is_within(between[-1], top):
            between.append(os.path.dirname(between[-1]))
        packages = [each for each in reversed(between) if self.is_package(each)]
        # What lies in a package, or in a declared root below the top, is a namespace package.
        holders = [*packages, *(each for each in declared if each != top)]
        free = [d for d in between if not any(is_within(d, holder) for holder in holders)]
        nearest = [each for each in declared if each != top and is_within(directory, each)]
        first = [directory] if packages and not nearest else []
        roots = tuple(dict.fromkeys([*first, *nearest, *free, *declared]))
        inits = tuple(os.path.join(each, "__init__.py") for each in packages)
        return Home(project, inits, roots, frozenset(declared))

    def is_installed(self, home: Home) -> bool:
        """Whether its package lies among installed ones, which are strangers to it."""
        if home.project or not home.packages:
            return False
        return any(
            name.endswith(".dist-info") for name in self._disk.entries(home.roots[0]).directories
        )

    def is_package(self, directory: str) -> bool:
        name = os.path.basename(directory)
        return name.isidentifier() and self._disk.has(os.path.join(directory, "__init__.py"))

    def _project(self, directory: str) -> str | None:
        if directory not in self._projects:
            parent, has = os.path.dirname(directory), self._disk.has
            # In a package, `setup.py` is a module like any other.
            marks = (".git", *_PACKAGING[: 1 if self.is_package(directory) else None])
            if any(has(os.path.join(directory, mark)) for mark in marks):
                self._projects[directory] = directory
            elif parent == directory or os.path.basename(directory) == "site-packages":
                self._projects[directory] = None
            else:
                self._projects[directory] = self._project(parent)
        return self._projects[directory]

    def members(self, project: str | None) -> list[str]:
        """The roots of the other projects in the same repository."""
        top = project or self._base
        while project and not self._disk.has(os.path.join(top, ".git")):
            parent = os.path.dirname(top)
            if parent == top or not (outer := self._project(parent)):
                top = self._base if is_within(top, self._base) else top
                break
            top = outer
        if top not in self._members:
            self._members[top] = list(self._members_under(top, 0))
        return self._members[top] if project else []

    def _members_under(self, directory: str, depth: int) -> Iterator[str]:
        entries = self._disk.entries(directory)
        if depth and ("__init__" in entries.modules or "pyvenv.cfg" in entries.files):
            return
        if not entries.files.isdisjoint(_PACKAGING):
            yield os.path.join(directory, "src") if "src" in entries.directories else directory
        for name in sorted(entries.directories - _HOLD_NO_MEMBERS) * (depth < _DEEPEST_MEMBER):
            yield from self._members_under(os.path.join(directory, name), depth + 1)


def is_within(path: str, directory: str) -> bool:
    return path == directory or path.startswith(os.path.join(directory, ""))
