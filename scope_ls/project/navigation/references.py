"""Every place in the project that reads or writes a name."""

from typing import NamedTuple

from scope_ls.ide import navigation
from scope_ls.ide.variables import mentions_of
from scope_ls.project.navigation.files import TextFile
from scope_ls.project.navigation.reach import Reach
from scope_ls.project.navigation.search import Global, Search
from scope_ls.project.navigation.targets import cursor_at
from scope_ls.project.navigation.values import Resolver
from scope_ls.semantics.scopes import scope as s
from scope_ls.syntax.source import Span


class Reference(NamedTuple):
    file: TextFile
    span: Span
    access: str
    """As in a `Highlight`. An import of the name reads it."""


def references(reach: Reach, line: int, column: int, with_definitions: bool) -> list[Reference]:
    """Those of the file that asked come first."""
    resolver, origin = Resolver(reach), reach.origin
    own = navigation.highlights(origin.document, line, column)
    found: dict[tuple[TextFile, Span], str] = {(origin, span): access for span, access in own}
    left_out = {(origin, span) for span in navigation.definitions(origin.document, line, column)}
    cursor = cursor_at(resolver, line, column, follows_aliases=True)
    if cursor and cursor.target and cursor.target.variable.owner.type == s.MODULE:
        home, root = cursor.target
        if defining := navigation.defining(home.document, root):
            found |= _across_files(Search(resolver, Global(home, root.name), True))
            left_out = {(home, mention.span) for mention in defining}
    listed = [
        Reference(*place, access)
        for place, access in found.items()
        if with_definitions or place not in left_out
    ]
    return sorted(listed, key=lambda each: (each.file is not origin, each.file.path, each.span))


def _across_files(search: Search) -> dict[tuple[TextFile, Span], str]:
    found = {use.file.placed(use.span): use.access for use in search.uses if use.is_certain}
    imports = {use.node for use in search.uses}
    for variable, file in search.variables.items():
        for mention in mentions_of(file.document, variable):
            is_import = mention.occurrence.node in imports
            found[file.placed(mention.span)] = (
                "read" if is_import else navigation.access_of(mention)
            )
        if variable.owner.type == s.MODULE:
            for entry in file.exported(variable.name):
                found |= {file.placed(span): "read" for span in entry.spans(file.module.skeleton)}
    return found
