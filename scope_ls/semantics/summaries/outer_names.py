"""Queries about the outer variables that a call reads and binds, through further calls too."""

import ast
from itertools import islice

from scope_ls.semantics.dependencies import by_name
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import definitions, sole_value
from scope_ls.semantics.scopes.occurrences import Occurrence, occurrences_within
from scope_ls.semantics.scopes.referents import functions_run, resolve, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.semantics.summaries.derived import runs_as_written
from scope_ls.semantics.summaries.summary import OuterRead, OuterUse

_MOST_FUNCTIONS_PER_CALL = 40
_MOST_FUNCTIONS_IN_GATE = 12


@by_name
def reads_by_call(
    view: View, scope: Scope, spelt: str, names: frozenset[str], consumed: bool
) -> tuple[Occurrence, ...]:
    """The reads of these variables of the calling host that a call makes, whatever its arguments.

    `consumed` says that a generator or a coroutine is run to its end.
    """
    host = scope.host
    functions = _run_by(view, scope, spelt, consumed)
    # Only a function that is defined within a function can read that one's variables.
    functions = [each for each in functions if not host.parent or each.unit is host.unit]
    found = view.cached(_reads_from, names, *functions) if functions else ()
    return tuple(
        each for function, reads in found for each in _of_host(view, function, reads, host, names)
    )


@by_name
def _reads_from(
    view: View, names: frozenset[str], *starts: Scope
) -> list[tuple[Scope, tuple[OuterRead, ...]]]:
    functions, found = list(starts), []
    for function in functions:
        if not _may_read(view, function, names):
            continue
        use = _outer_use(view, function)
        found.append((function, tuple(read for read in use.reads if read.name in names)))
        for callee, is_consumed in use.calls:
            for each in _run_by(view, function, callee, is_consumed):
                if each not in functions and len(functions) < _MOST_FUNCTIONS_PER_CALL:
                    functions.append(each)
        names = names.difference(function.declared.keys() & function.bound)
    # A lambda of the top level is a part of the skeleton, which the answer must not outlive.
    view.dependencies.update(function.unit for function in functions)
    return found


def reads_by_closure(
    view: View, closure: Scope | Unit, names: frozenset[str]
) -> tuple[Occurrence, ...]:
    """The reads of these variables of the enclosing host that the closure's own text may make."""
    scope = view.scope_of(closure)
    assert scope.parent
    return tuple(_of_host(view, scope, _outer_use(view, scope).reads, scope.parent.host, names))


def unguarded_read(view: View, function: Scope, name: str) -> Occurrence | None:
    """A read of a global that some arguments lead to, before any test of an outer variable."""
    from scope_ls.semantics.summaries.outer_use import unguarded_reads

    reads = view.cached(unguarded_reads, function)
    return next(iter(_of_host(view, function, reads, function.module, frozenset({name}))), None)


def _may_read(view: View, function: Scope, names: frozenset[str]) -> bool:
    """The gate of the graphs: whether it, or what it calls in any branch, mentions the names."""
    reach = view.cached(names_in_calls, function)
    return reach is None or not names.isdisjoint(reach)


@by_name
def names_in_calls(view: View, start: Scope) -> frozenset[str] | None:
    """None if the calls go too far to list."""
    functions = [start]
    for function in functions:
        functions += [each for each in _callees_in(view, function) if each not in functions]
        if len(functions) > _MOST_FUNCTIONS_IN_GATE:
            return None
    return frozenset().union(*(each.outer for each in functions))


def _callees_in(view: View, function: Scope) -> tuple[Scope, ...]:
    spellings = view.memo(function, _called)
    found = [each for spelt in spellings for each in _run_by(view, function, spelt, True)]
    return tuple(dict.fromkeys(found))


def _called(function: Scope) -> list[str]:
    calls = [each for each in ast.walk(function.node) if type(each) is ast.Call]
    decorators = [
        each
        for scope in function.walk()
        for each in getattr(scope.node, "decorator_list", ())
        if scope is not function
    ]
    return list(dict.fromkeys(map(spelling, [call.func for call in calls] + decorators)))


def _outer_use(view: View, function: Scope) -> OuterUse:
    from scope_ls.semantics.summaries.outer_use import outer_use

    return view.cached(outer_use, function)


def _run_by(view: View, scope: Scope, spelt: str, consumed: bool) -> list[Scope]:
    found = functions_run(view, resolve(view, scope, spelt))
    has_variants = len(found) > 1 and found[0].name == found[-1].name
    return [
        each
        for each in ([] if has_variants else found)
        if (consumed or not (each.yields or each.is_async_function)) and runs_as_written(view, each)
    ]


def _of_host(
    view: View, function: Scope, reads: tuple[OuterRead, ...], host: Scope, names: frozenset[str]
) -> list[Occurrence]:
    found: list[Occurrence] = []
    for name, ordinal in reads:
        view.names.add(name)
        owner = function.owner(name)
        is_set_by_another = name in view.module.global_roles and name not in function.bound
        is_hosts = owner.host is host and owner.type != s.CLASS
        if name in names and is_hosts and (name in owner.bound or is_set_by_another):
            found += islice(occurrences_within(function, name), ordinal, ordinal + 1)
    return found


def names_in_reach(view: View, function: Scope) -> frozenset[str]:
    """All outer names in a function, and in the functions and classes that those lead to."""
    scopes, names = {function}, set[str]()
    pending = [function]
    while pending:
        scope = view.depend_on_scope(pending.pop())
        parent = scope.parent
        related = [parent] if parent and parent.type == s.CLASS else []
        if scope.type == s.CLASS:
            related += scope.children
        mentioned = scope.outer.union(spelling(each) for each in getattr(scope.node, "bases", ()))
        for name in mentioned - names:
            owner = scope.owner(name)
            related += definitions(view, owner, name)
            if sole_value(view, owner, name):
                related += resolve(view, scope, name).scopes
        names |= mentioned
        pending += [each for each in related if each not in scopes]
        scopes.update(related)
    return frozenset(names)


def binders_of(
    view: View, host: Scope, names: frozenset[str], roles: int = s.GIVES_VALUE
) -> tuple[tuple[str, str], ...]:
    """Pairs of a variable that inner functions bind, and a definition that can lead to one."""
    pairs: list[tuple[str, str]] = []
    for name in sorted(names if host.parent else names & view.module.global_roles.keys()):
        definitions: set[str] = set()
        pending = [name]
        while pending:
            used = pending.pop()
            for scope in _users(view, host, used):
                outermost = _outermost(scope, host)
                if outermost not in definitions and (
                    used != name or _binds(scope, host, name, roles)
                ):
                    definitions.add(outermost)
                    pending.append(outermost)
        pairs += [(name, definition) for definition in sorted(definitions)]
    return tuple(pairs)


def _users(view: View, host: Scope, name: str) -> list[Scope]:
    scopes = view.memo(host, _deferred_scopes)
    if not host.parent:
        scopes = scopes + [unit.scope for unit in view.functions_using(name)]
    return [scope for scope in scopes if name in scope.outer]


def _deferred_scopes(host: Scope) -> list[Scope]:
    scopes = host.unit.scopes if host.parent and len(host.unit.scopes) > 1 else []
    declares = any(scope.declared for scope in scopes)
    return [each for each in scopes if each.parent and each.parent.host is host and declares]


def _binds(function: Scope, host: Scope, name: str, roles: int) -> bool:
    return function.type != s.COMPREHENSION and any(
        name in scope.declared
        and scope.bound.get(name, 0) & roles
        and scope.owner(name) is host.owner(name)
        for scope in function.walk()
    )


def _outermost(scope: Scope, host: Scope) -> str:
    """The name of the definition in the host that holds this scope."""
    name = scope.name
    while scope.parent and scope is not host:
        if scope.type in (s.FUNCTION, s.CLASS):
            name = scope.name
        scope = scope.parent
    return name
