"""Following a module's name into the files that import it, and on through their importers."""

import ast
import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from scope_ls.ide.variables import Variable
from scope_ls.project.index.layout import directory_of, parent_and_name
from scope_ls.project.navigation.files import Doctest, SourceFile, TextFile
from scope_ls.project.navigation.stars import Star, binds
from scope_ls.project.navigation.uses import Use, uses_of
from scope_ls.project.navigation.values import MODULE, Resolver
from scope_ls.semantics.scopes import scope as s

_MAY_IMPORT_STAR = re.compile(r"import[\s\\]*\*")


class Global(NamedTuple):
    """A module's variable, which other files see as its attribute."""

    file: SourceFile
    name: str

    @property
    def variable(self) -> Variable:
        return self.file.global_variable(self.name)


class Search:
    """All that is one thing with a global, because imports copy it."""

    def __init__(self, resolver: Resolver, root: Global, follows_aliases: bool) -> None:
        """Unless it `follows_aliases`, it ends where `as` gives the thing another name."""
        self.resolver = resolver
        self.reach = resolver.reach
        self.root = root
        self.globals: dict[Global, Global | None] = {root: None}
        """Each with the one that it is imported from."""
        self.locals: dict[Variable, SourceFile] = {}
        """The variables of functions that import it."""
        self.uses: dict[Use, None] = {}
        self._follows_aliases = follows_aliases
        self._candidates: dict[str, list[Use]] = {}
        pending = [root]
        for each in pending:
            for copy in self._copies(each):
                if copy not in self.globals:
                    self.globals[copy] = each
                    pending.append(copy)

    @property
    def variables(self) -> dict[Variable, SourceFile]:
        return {each.variable: each.file for each in self.globals} | self.locals

    def candidates(self, name: str) -> list[Use]:
        """The uses of any module's attribute of this name."""
        if name not in self._candidates:
            self._candidates[name] = list(uses_of(self.resolver, name))
        return self._candidates[name]

    def holders(self, name: str) -> list[str]:
        """The modules that have the thing under this name."""
        return [each.file.path for each in self.globals if each.name == name]

    def other_stars(self, file: SourceFile, name: str, own_name: str) -> list[Star]:
        """The star imports that may bring `name` from a module without the thing as `own_name`."""
        return [
            star
            for star in self.resolver.stars.bringing(file, name)
            if star.line and not (star.lender and Global(star.lender, own_name) in self.globals)
        ]

    def stars_from(self, lender: SourceFile, name: str) -> Iterator[tuple[SourceFile, Star]]:
        """Doctests count only if they have the name."""
        doctests = [each for each in self.reach.with_word(name) if isinstance(each, Doctest)]
        importers = [each for each in self.starring if may_name(each, lender.path)]
        for file in (*importers, *doctests):
            yield from (
                (file, each) for each in self.resolver.stars.of(file) if each.lender is lender
            )

    @cached_property
    def starring(self) -> list[SourceFile]:
        files = (file for file in self.reach.files if isinstance(file, SourceFile))
        return [file for file in files if _MAY_IMPORT_STAR.search(file.text)]

    def twins(self, original: Global) -> Iterator[Global]:
        """The same name in the module's stub, in a stub's module, and through a symbolic link."""
        stem, suffix = os.path.splitext(original.file.path)
        paths = [stem + other for other in (".py", ".pyi") if suffix in (".py", ".pyi")]
        for path in (*paths, *self.reach.links_to(original.file.path)):
            file = self.reach.source(path) if self.reach.holds(path) else None
            if file and file is not original.file and binds(file, original.name):
                yield Global(file, original.name)

    def _copies(self, original: Global) -> Iterator[Global]:
        lender, name = original
        if isinstance(lender, Doctest):
            return
        yield from self.twins(original)
        for file, star in self.stars_from(lender, name):
            # An example that binds the name itself does not mean its module's.
            if self.resolver.stars.may_bring(star, name) and (star.line or not binds(file, name)):
                yield Global(file, name)
        for use in self.candidates(name):
            if (MODULE, lender.path) in use.holders and not self._loads_submodule(use, lender):
                self.uses[use] = None
                if type(use.node) is ast.alias and isinstance(use.file, SourceFile):
                    yield from self._imported(use.file, use.node)

    def _loads_submodule(self, use: Use, package: SourceFile) -> bool:
        """As `from . import sub` does at the top level of an `__init__.py`."""
        imported = package.imports.get(use.node)
        is_at_top = imported and imported.scope.type == s.MODULE
        return bool(is_at_top and self.resolver.layout.child(package.path, use.node.name))

    def _imported(self, file: SourceFile, alias: ast.alias) -> Iterator[Global]:
        variable = file.imports[alias].variable
        if variable.name != alias.name and not self._follows_aliases:
            return
        if variable.owner.type == s.MODULE:
            yield Global(file, variable.name)
        elif (
            variable.owner.type != s.CLASS and not variable.owner.bound[variable.name] & s.PARAMETER
        ):
            self.locals[variable] = file


def may_name(file: TextFile, module: str) -> bool:
    """Whether the file's text could refer to the module. This spares parsing most files."""
    package = directory_of(module)
    if file.path == module or (package and file.path.startswith(package + os.sep)):
        return True
    if isinstance(file, Doctest) and file.host.path == module:
        return True
    return "__run__" in file.text or file.has_word(parent_and_name(module)[1])
