"""What stands against a `global` or `nonlocal` statement. Each of its names gets one finding."""

import ast
from collections.abc import Iterator
from functools import lru_cache

from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence, occurrences
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Candidate
from scope_ls.semantics.versions import HANDLERS_COLLECTED_BEFORE_ELSE, LAZY_ANNOTATIONS
from scope_ls.syntax.tree import start_of

_HARMLESS = s.IMPORT | s.GUESSED | s.GLOBAL | s.NONLOCAL


def declared_by(candidate: Candidate) -> list[Occurrence]:
    role = s.GLOBAL if type(candidate.node) is ast.Global else s.NONLOCAL
    names = dict.fromkeys(map(candidate.scope.mangle, candidate.node.names))
    return [Occurrence(name, role, candidate.node, candidate.scope) for name in names]


def obstacle(declared: Occurrence, context: Context) -> Occurrence | None:
    """The earlier occurrence of the name for which the compiler refuses the declaration."""
    if declared.scope.type == s.MODULE and context.options.is_notebook:
        return None  # IPython compiles each statement alone
    return min(
        (each for each in split_at(declared)[0] if not each.role & _HARMLESS),
        key=lambda each: (
            each.role != s.PARAMETER,
            each.role != s.READ,
            not each.role & s.ANNOTATES,
        ),
        default=None,
    )


def split_at(declared: Occurrence) -> tuple[list[Occurrence], list[Occurrence]]:
    """The name's other occurrences in its scope: those that the compiler meets before and after."""
    found = _by_declared_name(declared.scope)[declared.name]
    index = found.index(declared)
    return found[:index], [each for each in found[index:] if each != declared]


@lru_cache(maxsize=4)
def _by_declared_name(scope: Scope) -> dict[str, list[Occurrence]]:
    """One pass serves every declaration of the scope, and every rule."""
    found: dict[str, list[Occurrence]] = {name: [] for name in scope.declared}
    for each in _collected(scope):
        if each.name in found and not hasattr(each.node, "guessed"):
            found[each.name].append(each)
    if scope.unit.dialect.target >= HANDLERS_COLLECTED_BEFORE_ELSE:
        for occurring in found.values():
            occurring.sort(key=lambda each: start_of(each.node))
    return found


def _collected(scope: Scope) -> Iterator[Occurrence]:
    """What the compiler records in the scope, unwritten uses included, as far as it may matter."""
    declared = scope.declared
    if scope.type == s.CLASS:
        for parameter in getattr(scope.node, "type_params", ()):
            yield Occurrence("__type_params__", s.ASSIGN, parameter, scope)
    for item in scope.trace:
        if type(item) is ast.Name:
            # A read of `__debug__` has become a constant by now.
            if (item.id in declared or item.id[0] == "_") and item.id != "__debug__":
                yield Occurrence(scope.mangle(item.id), s.READ, item, scope)
            if item.id == "super" and scope.type == s.FUNCTION:
                yield Occurrence("__class__", s.READ, item, scope)
        elif type(item) is s.Binding:
            if item.name in declared:
                yield Occurrence(*item, scope)
        elif type(item) is Scope:
            if scope.type == s.FUNCTION:
                yield from _escaping_walruses(item, scope)
            elif _is_conditional_annotation(item, scope):
                yield Occurrence("__conditional_annotations__", s.READ, item.node, scope)


def _escaping_walruses(inner: Scope, home: Scope) -> Iterator[Occurrence]:
    for scope in inner.walk():
        if scope.declared and scope.walrus_home is home:
            yield from (each for each in occurrences(scope) if each.role == s.WALRUS)


def _is_conditional_annotation(inner: Scope, scope: Scope) -> bool:
    is_lazy = type(inner.node) is ast.AnnAssign and scope.unit.dialect.target >= LAZY_ANNOTATIONS
    return is_lazy and (scope.type == s.MODULE or inner.node not in scope.node.body)


def is_declared_both_ways(declared: Occurrence, context: Context) -> bool:
    scope = declared.scope
    if {s.GLOBAL, s.NONLOCAL} <= {each.role for each in _by_declared_name(scope)[declared.name]}:
        return True
    # A `global` anywhere in the file also declares the name in the module's own scope.
    is_nonlocal_at_top = scope.type == s.MODULE and declared.role == s.NONLOCAL
    return is_nonlocal_at_top and context.query(_is_declared_global, declared.name)


def _is_declared_global(view: View, name: str) -> bool:
    scopes = (scope for scopes in view.module.declarers.values() for scope in scopes)
    return any(scope.declared.get(name, 0) & s.GLOBAL for scope in scopes)


def unopposed_nonlocals(candidate: Candidate, context: Context) -> Iterator[Occurrence]:
    """The names that the compiler goes on to look for in the enclosing scopes."""
    for declared in declared_by(candidate):
        if not obstacle(declared, context) and not is_declared_both_ways(declared, context):
            yield declared


def is_unreachable_nonlocal(declared: Occurrence) -> bool:
    owner = declared.scope.enclosing_owner(declared.name)
    return declared.role == s.NONLOCAL and owner.type == s.MODULE
