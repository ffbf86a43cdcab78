"""Rename: edits in every file that uses the name, or a refusal that says why."""

import ast
import os
from contextlib import suppress

from scope_ls.ide.parts import Part
from scope_ls.ide.refactor.calls import takes_keyword
from scope_ls.ide.refactor.obstacles import check_obstacles
from scope_ls.ide.refactor.refusal import Declined, Obstacle
from scope_ls.ide.refactor.rename import variable_edits
from scope_ls.ide.variables import bindings_of_variable
from scope_ls.project.navigation.changes import Changes
from scope_ls.project.navigation.files import TextFile
from scope_ls.project.navigation.globals import GlobalRename
from scope_ls.project.navigation.parameters import ParameterRename
from scope_ls.project.navigation.reach import Reach
from scope_ls.project.navigation.search import Global
from scope_ls.project.navigation.stars import binds
from scope_ls.project.navigation.targets import Cursor, Target, cursor_at
from scope_ls.project.navigation.values import Resolver
from scope_ls.semantics.scopes import scope as s
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import last_name


class _LocalRename:
    """Of a variable that no other file can see."""

    def __init__(self, target: Target) -> None:
        self._target = target
        check_obstacles(target.file.document, target.variable)

    def edit(self, new_name: str, changes: Changes) -> None:
        file, variable = self._target
        changes.add(file, variable_edits(file.document, variable, new_name))


def prepare_rename(reach: Reach, line: int, column: int) -> Span | None:
    """The name at this place, if there is one. Refuses if no new name could work."""
    resolver = Resolver(reach)
    if not (cursor := cursor_at(resolver, line, column, follows_aliases=False)):
        return None
    _prepared(resolver, cursor)
    return cursor.span


def rename(
    reach: Reach, line: int, column: int, new_name: str
) -> dict[TextFile, list[Edit]] | None:
    """By file, edits that are in order and within their lines. None if no name is there."""
    resolver = Resolver(reach)
    if not (cursor := cursor_at(resolver, line, column, follows_aliases=False)):
        return None
    is_changed = new_name != reach.origin.source.slice(cursor.span)
    try:
        prepared = _prepared(resolver, cursor)
    except Declined:
        # A conflict within this file is one whoever renames, so it is still worth naming.
        if is_changed and cursor.target and not cursor.part and cursor.target.file is reach.origin:
            with suppress(Obstacle):
                variable_edits(reach.origin.document, cursor.target.variable, new_name)
        raise
    changes = Changes(reach)
    if is_changed:
        prepared.edit(new_name, changes)
    return changes.checked()


def _prepared(resolver: Resolver, cursor: Cursor) -> _LocalRename | GlobalRename | ParameterRename:
    if not (target := cursor.target):
        assert cursor.part
        raise Declined(_not_a_variable(cursor.part))
    file, variable = target
    with resolver.reach.naming(file):
        if reason := _not_ours(resolver, target):
            raise Declined(f"`{variable.name}` {reason}.")
    if variable.owner.type == s.MODULE:
        return GlobalRename(resolver, Global(file, variable.name))
    return ParameterRename(resolver, target) if takes_keyword(variable) else _LocalRename(target)


def _not_a_variable(part: Part) -> str:
    name = part.unit.source.slice(part.span)
    if type(part.node) is ast.keyword:
        return f"`{name}` is not a parameter of a plain function that we can find in the project."
    if isinstance(part.node, ast.stmt):
        return f"`{name}` is a module, and we do not rename files."
    if type(part.node) is ast.alias:
        return f"`{name}` is not a variable of a module in this project."
    return f"`{name}` is an attribute, and not a variable of a module in this project."


def _not_ours(resolver: Resolver, target: Target) -> str | None:
    file, (owner, name) = target
    bindings = bindings_of_variable(file.document, target.variable)
    if not bindings:
        if file.module.is_builtin(name):
            return "is a builtin"
        if name in file.module.submodules:
            return "is a module, and we do not rename files"
        if owner.type == s.MODULE and resolver.stars.bringing(file, name):
            return "may come from a star import of another package"
        return "is not bound by anything in this file"
    if owner.type == s.CLASS:
        return f"is an attribute of class `{owner.name}`, and we do not follow attributes"
    if owner.type != s.MODULE:
        return None
    if name[:2] == name[-2:] == "__":
        return "has a name that Python and its tools look for"
    if resolver.layout.is_installed(file.path):
        return "belongs to an installed package"
    if file.module.options.is_stub and name[0] != "_":
        source = resolver.reach.source(os.path.splitext(file.path)[0] + ".py")
        if not source or not binds(source, name):
            return "is declared in a stub, and we do not see its definition"
    for binding in bindings:
        for decorator in getattr(binding.occurrence.node, "decorator_list", ()):
            if last_name(getattr(decorator, "func", decorator)) == "fixture":
                return "is a fixture, which tests ask for by its name"
    return None
