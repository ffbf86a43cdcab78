"""Following one star import through the modules that it draws on."""

from scope_ls.project.star_imports.exports import ExportsCache
from scope_ls.project.star_imports.finder import Finder, Unresolved


class Resolution:
    """Each module is visited once, which is all that a cycle can add."""

    def __init__(self, checked: str, finder: Finder, exports: ExportsCache) -> None:
        self._checked = checked
        self._finder = finder
        self._exports = exports
        self._visited: set[tuple[str, bool]] = set()

    def star(self, module: str, dots: int) -> frozenset[str] | None:
        try:
            if self._checked in self._finder.find(self._checked, module, dots):
                return None
            # The file's own names need no import to come back round to it.
            self._visited.add((self._checked, False))
            names = frozenset(self._imported(self._checked, module, dots, False))
            # In an `__init__.py`, `from .a import *` also binds `a`, and whatever `a` loads.
            return names | self._finder.submodules(self._checked)
        except Unresolved:
            return None

    def _names(self, path: str, only_listed: bool) -> set[str]:
        """What a star takes from the module, or just what is in its `__all__`."""
        if (path, only_listed) in self._visited:
            return set()
        self._visited.add((path, only_listed))
        exports = self._exports.of(path)
        listed = exports.listed
        if only_listed and not listed:
            raise Unresolved
        names: set[str] = set()
        if listed:
            names |= listed.names
            for module, dots in listed.borrowed:
                names |= self._imported(path, module, dots, True)
            if listed.is_certain or only_listed:
                return names
        if exports.is_open:
            raise Unresolved
        unlisted = self._finder.submodules(path) | exports.bound
        for module, dots in exports.stars:
            unlisted |= self._imported(path, module, dots, False)
        return names | {name for name in unlisted if not name.startswith("_")}

    def _imported(self, importer: str, module: str, dots: int, only_listed: bool) -> set[str]:
        paths = self._finder.find(importer, module, dots)
        names = {name for path in paths for name in self._names(path, only_listed)}
        return names | self._finder.names_in_other_versions(module, dots)
