"""Where a name gets its value, through any imports of the project's modules."""

import ast
from collections.abc import Iterator

from scope_ls.ide.index import mention_at
from scope_ls.ide.navigation import defining
from scope_ls.ide.parts import part_at
from scope_ls.ide.variables import Variable, variables_of
from scope_ls.project.navigation.files import SourceFile
from scope_ls.project.navigation.reach import Reach
from scope_ls.project.navigation.values import MODULE, Resolver, Value, Values
from scope_ls.semantics.imports import written
from scope_ls.semantics.scopes import scope as s
from scope_ls.syntax.source import Span

Location = tuple[SourceFile, Span]

_TOP = Span(1, 0, 1, 0)


def definitions(reach: Reach, line: int, column: int) -> list[Location]:
    return list(dict.fromkeys(Definitions(Resolver(reach)).at(line, column)))


class Definitions:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._found: dict[Variable, list[Location]] = {}

    def at(self, line: int, column: int) -> Iterator[Location]:
        resolver, file = self._resolver, self._resolver.reach.origin
        if mention := mention_at(file.document, line, column):
            for variable in variables_of(file.module, mention.occurrence):
                yield from self.of_variable(file, variable)
        elif part := part_at(file.document, line, column):
            if type(part.node) is ast.Attribute:
                holders = resolver.expression(file, part.node.value)
                yield from self.of_attribute(holders, part.node.attr)
            elif type(part.node) is ast.alias:
                yield from self.of_attribute(resolver.module(file, part.module), part.node.name)
            elif part.module:
                yield from self._tops(resolver.module(file, part.module))

    def of_variable(self, file: SourceFile, variable: Variable) -> list[Location]:
        """An import that leads out of the project, or nowhere, is itself the definition."""
        if variable in self._found:
            return self._found[variable]
        found = self._found[variable] = list[Location]()
        found += [
            location
            for mention in defining(file.document, variable)
            for location in self._imported(file, mention.occurrence.node) or [(file, mention.span)]
        ]
        if not found and variable.owner.type == s.MODULE:
            found += self._unspelt(file, variable.name)
        return found

    def of_attribute(self, holders: Values, name: str) -> list[Location]:
        found: list[Location] = []
        for path in sorted(path for kind, path in holders if kind == MODULE):
            file = self._resolver.reach.source(path)
            own = self.of_variable(file, file.global_variable(name)) if file else []
            found += own or self._submodule(path, name)
        return found

    def _imported(self, file: SourceFile, node: ast.AST) -> list[Location]:
        if node not in file.imports:
            return []
        resolver, meaning = self._resolver, file.imports[node].meaning
        if not meaning.attribute:
            return self._tops(resolver.imported(file, meaning))
        return self.of_attribute(resolver.module(file, written(meaning.module)), meaning.attribute)

    def _unspelt(self, file: SourceFile, name: str) -> list[Location]:
        for star in reversed(self._resolver.stars.bringing(file, name)):
            holders = frozenset({Value(MODULE, star.lender.path)} if star.lender else ())
            if found := self.of_attribute(holders, name):
                return found
        return self._submodule(file.path, name) if name in file.module.submodules else []

    def _submodule(self, package: str, name: str) -> list[Location]:
        child = self._resolver.layout.child(package, name)
        return self._tops(frozenset({Value(MODULE, child)} if child else ()))

    def _tops(self, modules: Values) -> list[Location]:
        return [(file, _TOP) for file in self._resolver.sources(modules)]
