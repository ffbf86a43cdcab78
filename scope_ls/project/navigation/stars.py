"""A file's star imports, and which names each may bring."""

from typing import NamedTuple

from scope_ls.ide.variables import bindings_of_variable
from scope_ls.project.navigation.files import Doctest, SourceFile
from scope_ls.project.navigation.reach import Reach
from scope_ls.project.notebooks.runs import file_run_by
from scope_ls.semantics.imports import STAR, written


class Star(NamedTuple):
    line: int
    """0 for the names that a doctest has from its module."""
    written: str
    lender: SourceFile | None
    """None if that is not the project's."""
    names: frozenset[str] | None
    """None if the index cannot list them."""
    takes_all: bool = False
    """Private names too, whatever `__all__` says."""


class Stars:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._program = reach.index.program
        self._stars: dict[SourceFile, list[Star]] = {}

    def of(self, file: SourceFile) -> list[Star]:
        if file not in self._stars:
            self._stars[file] = stars = [
                self._star(file, scope.unit.line(alias), written(meaning.module))
                for alias, meaning, scope in file.imports.values()
                if meaning.name == STAR
            ]
            if isinstance(file, Doctest) and isinstance(file.host, SourceFile):
                stars.insert(0, Star(0, "", file.host, None, True))
        return self._stars[file]

    def bringing(self, file: SourceFile, name: str) -> list[Star]:
        return [star for star in self.of(file) if self.may_bring(star, name)]

    def may_bring(self, star: Star, name: str, seen: frozenset[Star] = frozenset()) -> bool:
        lender = star.lender
        if name in (star.names or ()):
            return True
        if not lender:
            return star.names is None and name[0] != "_"
        if star in seen or not self._exports(star, lender, name):
            return False
        # The index lists no name that another module sets there.
        return (
            (star.names is None and binds(lender, name))
            or any(self._program.users.setters(lender.path, name))
            or any(self.may_bring(each, name, seen | {star}) for each in self.of(lender))
        )

    def _exports(self, star: Star, lender: SourceFile, name: str) -> bool:
        if not self.ignores_spelling(star, name):
            return name[0] != "_"
        return star.takes_all or star.names is None or bool(lender.exported(name))

    def ignores_spelling(self, star: Star, name: str) -> bool:
        """Whether something other than a leading underscore decides if it brings the name."""
        if star.takes_all or not star.lender:
            return star.takes_all
        exports = star.lender.document.analysis.summariser.summary.exports
        return bool(
            exports and (name in exports.names or (exports.is_certain and exports.is_complete))
        )

    def _star(self, file: SourceFile, line: int, module: str) -> Star:
        names = self._program.stars.names(file.path, module)
        if path := file_run_by(file.path, module):
            return Star(line, "", self._reach.source(path), names, True)
        lender = self._program.layout.in_project(file.path, module)
        return Star(line, module, self._reach.source(lender) if lender else None, names)


def binds(file: SourceFile, name: str) -> bool:
    """Whether one of the module's own statements spells and binds the name."""
    return bool(bindings_of_variable(file.document, file.global_variable(name)))
