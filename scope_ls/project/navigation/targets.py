"""What the name under a cursor stands for, traced back to the file that gives it that name."""

import ast
from typing import NamedTuple

from scope_ls.ide.index import mention_at
from scope_ls.ide.navigation import defining
from scope_ls.ide.parts import Part, part_at
from scope_ls.ide.refactor.calls import parameters_named
from scope_ls.ide.variables import Variable, variables_of
from scope_ls.project.navigation.files import SourceFile
from scope_ls.project.navigation.stars import binds
from scope_ls.project.navigation.values import MODULE, Resolver, Values
from scope_ls.semantics.imports import written
from scope_ls.semantics.scopes import scope as s
from scope_ls.syntax.source import Span


class Target(NamedTuple):
    file: SourceFile
    variable: Variable


class Cursor(NamedTuple):
    span: Span
    target: Target | None
    part: Part | None = None
    """Unless the name is a variable."""


def cursor_at(resolver: Resolver, line: int, column: int, follows_aliases: bool) -> Cursor | None:
    """Unless it `follows_aliases`, the trace ends where `as` gives the thing another name."""
    file = resolver.reach.origin
    if mention := mention_at(file.document, line, column):
        start = Target(file, variables_of(file.module, mention.occurrence)[0])
        return Cursor(mention.span, _traced(resolver, start, follows_aliases))
    if not (part := part_at(file.document, line, column)):
        return None
    if type(part.node) is ast.keyword:
        return Cursor(part.span, _parameter(resolver, file, part.node), part)
    if type(part.node) is ast.alias:
        found = _attribute(resolver, resolver.module(file, part.module), part.node.name)
    else:
        found = None if part.module else _named_by(resolver, file, part.node)
    return Cursor(part.span, found and _traced(resolver, found, follows_aliases), part)


def _named_by(resolver: Resolver, file: SourceFile, node: ast.AST) -> Target | None:
    if type(node) is ast.Attribute:
        return _attribute(resolver, resolver.expression(file, node.value), node.attr)
    variable = file.variable_read_by(node) if type(node) is ast.Name else None
    return variable and Target(file, variable)


def _attribute(resolver: Resolver, holders: Values, name: str) -> Target | None:
    sources = resolver.sources(holders)
    if not sources or not resolver.reach.holds(sources[0].path):
        return None
    file = sources[0]
    has_it = binds(file, name) or any(star.lender for star in resolver.stars.bringing(file, name))
    return Target(file, file.global_variable(name)) if has_it else None


def _traced(resolver: Resolver, target: Target, follows_aliases: bool) -> Target:
    seen = {target}
    while (source := _source(resolver, target, follows_aliases)) and source not in seen:
        seen.add(target := source)
    return target


def _source(resolver: Resolver, target: Target, follows_aliases: bool) -> Target | None:
    """The global that the variable is an imported copy of."""
    file, (owner, name) = target
    bindings = defining(file.document, target.variable)
    if not bindings and owner.type == s.MODULE:
        stars = reversed(resolver.stars.bringing(file, name))
        lenders = (star.lender for star in stars if star.lender)
        held = (each for each in lenders if resolver.reach.holds(each.path))
        return next((Target(each, each.global_variable(name)) for each in held), None)
    imported = file.imports.get(bindings[0].occurrence.node) if bindings else None
    if not imported or owner.type == s.CLASS or not (taken := imported.meaning.attribute):
        return None
    if taken != name and not follows_aliases:
        return None
    if any(kind == MODULE for kind, _ in resolver.imported(file, imported.meaning)):
        return None  # Each importer of a module has its own name for it.
    return _attribute(resolver, resolver.module(file, written(imported.meaning.module)), taken)


def _parameter(resolver: Resolver, file: SourceFile, keyword: ast.keyword) -> Target | None:
    call = file.parents.get(keyword)
    callee = _named_by(resolver, file, call.func) if type(call) is ast.Call else None
    if not callee or not keyword.arg:
        return None
    home, holder = _traced(resolver, callee, True)
    parameters = parameters_named(holder, keyword.arg)
    return Target(home, parameters[-1]) if parameters else None
