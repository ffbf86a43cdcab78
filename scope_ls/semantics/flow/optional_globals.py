"""Globals that the module binds only if an import or a test succeeds, and that a function needs.

Most such names are guarded somewhere, so the cheap signs of that are looked for before any graph.
"""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from scope_ls.semantics.flow import probes
from scope_ls.semantics.flow.confidence.conventions import seems_injected, seems_to_guard
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes.definitions import own_bindings
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.readers import functions_reading
from scope_ls.semantics.scopes.referents import resolve, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.semantics.summaries.outer_names import names_in_reach, unguarded_read
from scope_ls.semantics.triggers import UnboundRead
from scope_ls.syntax.tree import ancestors, end_of, own_nodes, own_statements, start_of

_MOST_READERS = 8


class _Signs(NamedTuple):
    """Of a statement that may skip a binding."""

    flags: frozenset[str]
    """The variables that tell whether it did."""
    used: frozenset[str]
    """The names that it reads itself."""


def optional_globals(context: Context, names: frozenset[str]) -> Iterator[UnboundRead]:
    """For each name, the first read that nothing guards."""
    for statements, group in context.query(_by_statements, names).items():
        signs = context.query(_signs, statements, group)
        reads = [context.query(_first_unguarded, name, signs) for name in group] if signs else []
        if any(reads):
            from scope_ls.semantics.flow.unbound import reads_after

            yield from reads_after(context, statements, list(filter(None, reads)))


def _by_statements(view: View, names: frozenset[str]) -> dict[tuple[Any, ...], tuple[str, ...]]:
    """The names that functions read, by the top-level statements that bind them."""
    module, found = view.module, dict[tuple[Any, ...], tuple[str, ...]]()
    for name in sorted(names - module.global_roles.keys() - module.implicit):
        if functions_reading(view, name) and name not in module.starred:
            nodes = [each.node for each in own_bindings(view, module.scope, name)]
            chains = [[node, *ancestors(module.tree, node)] for node in nodes]
            statements = tuple({chain[-2]: None for chain in chains if chain[1:]})
            if statements and all(type(each) in (ast.If, ast.Try) for each in statements):
                found[statements] = (*found.get(statements, ()), name)
    return found


def _signs(view: View, statements: tuple[Any, ...], names: tuple[str, ...]) -> _Signs | None:
    """None if the module itself goes on to read a flag, or an `else` makes other arrangements."""
    module, flags = view.module.scope, set[str]()
    for statement in own_statements(statements):
        fallback = (
            statement.orelse if type(statement) is ast.If else getattr(statement, "handlers", [])
        )
        stored = _names_in(fallback, ast.Store).difference(names)
        if type(statement) is ast.If:
            if stored and statement in statements:
                return None
            # An object whose attribute is tested has many other uses.
            owners = [
                each.value for each in ast.walk(statement.test) if type(each) is ast.Attribute
            ]
            flags |= _names_in([statement.test], ast.Load) - _names_in(owners, ast.Load)
        flags |= stored
    flags -= view.module.builtins
    last_reads = view.memo(module, _last_reads) if flags else {}
    if any(
        start_of(last_reads[flag]) > end_of(statements[-1]) for flag in flags & last_reads.keys()
    ):
        return None
    return _Signs(frozenset(flags), frozenset(_names_in(statements, ast.Load)))


def _last_reads(module: Scope) -> dict[str, ast.Name]:
    found: dict[str, ast.Name] = {}
    for scope in module.unit.scopes:
        for node, _ in scope.reads():
            found[node.id] = max(found.get(node.id, node), node, key=start_of)
    return found


def _names_in(nodes: Any, context: type) -> set[str]:
    names = (each for each in own_nodes(nodes) if type(each) is ast.Name)
    return {each.id for each in names if type(each.ctx) is context}


def _first_unguarded(view: View, name: str, signs: _Signs) -> Occurrence | None:
    for unit in functions_reading(view, name)[:_MOST_READERS]:
        function = view.depend_on(unit).scope
        if name not in function.outer_now or _is_guarded_from_outside(view, unit, signs):
            continue
        read = unguarded_read(view, function, name)
        if read and not probes.is_looked_up(view, read.scope, name):
            return read
    return None


def _is_guarded_from_outside(view: View, unit: Unit, signs: _Signs) -> bool:
    """By where it is defined, by a decorator, or by its class, its callers or its callees."""
    module, function = view.module, unit.scope
    around = [unit.header, *ancestors(module.tree, unit.header)[:-1]]
    classes = around[1:]
    if not function.evaluated or any(type(each) is not ast.ClassDef for each in classes):
        return True
    written = [each for node in around for each in vars(node)["decorator_list"]]
    if any(seems_to_guard(spelling(each)) for each in written):
        return True
    holder = vars(around[-1])["name"]
    for user in {user for flag in signs.flags for user in view.functions_using(flag)} - {unit}:
        other = view.depend_on(user).scope
        is_sibling = classes and other.parent is function.parent
        # A host calls a hook such as `__virtual__` before anything else.
        is_hook = other.parent is module.scope and seems_injected(other.name)
        if is_sibling or is_hook or holder in other.outer or other.name in function.outer:
            return True
    # A main guard binds what the functions that it calls need.
    callees = [each for name in signs.used for each in resolve(view, module.scope, name).scopes]
    return holder in signs.used or any(
        holder in view.cached(names_in_reach, each) for each in callees
    )
