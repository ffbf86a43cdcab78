"""Renaming a module's variable, with all the copies that imports make of it."""

import ast
from collections.abc import Iterator

from scope_ls.ide.index import normalise
from scope_ls.ide.refactor.conflicts import check_new_name
from scope_ls.ide.refactor.obstacles import check_obstacles
from scope_ls.ide.refactor.refusal import Obstacle, RenameRefused
from scope_ls.ide.refactor.rename import variable_edits
from scope_ls.ide.refactor.spelling import part_edits
from scope_ls.ide.variables import Variable, mentions_of
from scope_ls.project.navigation.changes import Changes
from scope_ls.project.navigation.doubts import doubts
from scope_ls.project.navigation.files import SourceFile
from scope_ls.project.navigation.search import Global, Search
from scope_ls.project.navigation.uses import Use
from scope_ls.project.navigation.values import MODULE, Resolver
from scope_ls.syntax.edits import Edit


class GlobalRename:
    def __init__(self, resolver: Resolver, root: Global) -> None:
        """Refuses if no new name could work."""
        self._reach = reach = resolver.reach
        self._stars = resolver.stars
        self._name = root.name
        with reach.naming(root.file):
            check_obstacles(root.file.document, root.variable)
        self._search = search = Search(resolver, root, follows_aliases=False)
        self._needed = self._needed_globals()
        self._variables = {each.variable: each.file for each in self._needed} | search.locals
        for variable, file in self._variables.items():
            with reach.naming(file):
                check_obstacles(file.document, variable)
        for each in self._needed:
            self._check_other_stars(each.file, root.name)
        if doubt := next(doubts(search), None):
            with reach.naming(doubt.file):
                raise Obstacle(doubt.reason)

    def _needed_globals(self) -> dict[Global, None]:
        """A star import makes a copy even where nothing wants it."""
        search, needed = self._search, dict[Global, None]()
        taken = {holder for use in search.uses for holder in use.holders}
        for start in search.globals:
            file = start.file
            is_wanted = (MODULE, file.path) in taken or file.exported(start.name)
            each = start if is_wanted or mentions_of(file.document, start.variable) else None
            while each and each not in needed:
                needed[each] = None
                each = search.globals[each]
        return needed

    def edit(self, new_name: str, changes: Changes) -> None:
        search, name = self._search, normalise(new_name)
        with self._reach.naming(search.root.file):
            check_new_name(search.root.file.document, search.root.variable, new_name)
        linked = {use.node for use in search.uses}
        for variable, file in self._variables.items():
            with self._reach.naming(file):
                changes.add(file, variable_edits(file.document, variable, new_name, linked))
        for use in search.uses:
            with self._reach.naming(use.file):
                changes.add(use.file, self._use_edits(use, name))
        for each in search.globals:
            self._check_attribute(each, name)
            self._check_importers(each, name)
        for use in search.candidates(name):
            if any((MODULE, each.file.path) in use.holders for each in search.globals):
                with self._reach.naming(use.file):
                    raise RenameRefused(f"Line {use.span.line} already uses a `{name}` there.")

    def _use_edits(self, use: Use, name: str) -> Iterator[Edit]:
        file, node = use.file, use.node
        if not isinstance(file, SourceFile) or type(node) is ast.Constant:
            yield Edit(use.span, name)
            return
        if name[:2] == "__":
            raise RenameRefused(f"On line {use.span.line}, a class could mangle `{name}`.")
        if type(node) is not ast.alias or node.asname:
            yield from part_edits(file.document, {node: file.units[node]}, name)
        elif file.imports[node].variable not in self._variables:
            # A class's attribute, or a parameter, keeps its name.
            yield Edit(use.span, f"{name} as {node.name}")

    def _check_attribute(self, renamed: Global, name: str) -> None:
        """Whether the module has something else under the new name."""
        file = renamed.file
        with self._reach.naming(file):
            if self._search.resolver.layout.child(file.path, name):
                raise RenameRefused(f"`{name}` is already a submodule of the package.")
        if renamed in self._needed:
            self._check_other_stars(file, name)
        else:
            self._check_free(file, name)

    def _check_other_stars(self, file: SourceFile, name: str, must_know: bool = False) -> None:
        for star in self._search.other_stars(file, name, self._name):
            if star.names is not None or not must_know:
                with self._reach.naming(file):
                    raise Obstacle(
                        f"A star import, such as that on line {star.line}, may bind `{name}` too."
                    )

    def _check_free(self, file: SourceFile, name: str) -> None:
        """For a module that gets the new name through a star import, and has no use for it."""
        mentions = mentions_of(file.document, Variable(file.module.scope, name))
        with self._reach.naming(file):
            if mentions:
                raise RenameRefused(
                    f"A star import would bring in `{name}`, which is in use on line "
                    f"{mentions[0].line}."
                )
        self._check_other_stars(file, name, must_know=True)

    def _check_importers(self, renamed: Global, name: str) -> None:
        """A leading underscore keeps a name out of star imports."""
        old, search = self._name, self._search
        lenders = [renamed.file]
        for lender in lenders:
            for file, star in search.stars_from(lender, old):
                stars, copy = self._stars, Global(file, old)
                is_copy = copy in search.globals and stars.may_bring(star, old)
                is_by_spelling = not stars.ignores_spelling(star, old)
                is_lost = is_by_spelling and is_copy and name[0] == "_"
                is_gained = is_by_spelling and not is_copy and name[0] != "_"
                if (is_lost or is_gained) and copy in self._needed:
                    effect = "not bring in" if is_lost else "also bind"
                    with self._reach.naming(file):
                        raise RenameRefused(
                            f"The star import on line {star.line} would {effect} `{name}`."
                        )
                if is_gained and file not in lenders:
                    self._check_free(file, name)
                    lenders.append(file)
