"""Queries about the outer variables that a call reads and binds, through further calls too."""

from itertools import islice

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


def reads_by_call(
    view: View, scope: Scope, spelt: str, names: frozenset[str], consumed: bool
) -> tuple[Occurrence, ...]:
    """The reads of these variables of the calling host that a call makes, whatever its arguments.

    `consumed` says that a generator or a coroutine is run to its end.
    """
    host, reads = scope.host, []
    functions = _run_by(view, scope, spelt, consumed)
    for function in functions:
        is_out_of_reach = host.parent and function.unit is not host.unit
        if is_out_of_reach or names.isdisjoint(view.cached(names_in_reach, function)):
            continue
        use = _outer_use(view, function)
        reads += _of_host(view, function, use.reads, host, names)
        for callee, is_consumed in use.calls:
            for each in _run_by(view, function, callee, is_consumed):
                if each not in functions and len(functions) < _MOST_FUNCTIONS_PER_CALL:
                    functions.append(each)
        names = names.difference(function.declared.keys() & function.bound)
    return tuple(reads)


def reads_by_closure(
    view: View, closure: Scope | Unit, names: frozenset[str]
) -> tuple[Occurrence, ...]:
    """The reads of these variables of the enclosing host that the closure's own text may make."""
    scope = closure if isinstance(closure, Scope) else view.depend_on(closure).scope
    assert scope.parent
    return tuple(_of_host(view, scope, _outer_use(view, scope).reads, scope.parent.host, names))


def unguarded_read(view: View, function: Scope, name: str) -> Occurrence | None:
    """A read of a global that some arguments lead to, before any test of an outer variable."""
    from scope_ls.semantics.summaries.outer_use import unguarded_reads

    reads = view.cached(unguarded_reads, function)
    return next(iter(_of_host(view, function, reads, function.module, frozenset({name}))), None)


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


def binders_of(view: View, host: Scope, names: frozenset[str]) -> tuple[tuple[str, str], ...]:
    """Pairs of a variable that inner functions bind, and a definition that can lead to one."""
    pairs: list[tuple[str, str]] = []
    for name in sorted(names if host.parent else names & view.module.global_roles.keys()):
        definitions: set[str] = set()
        pending = [name]
        while pending:
            used = pending.pop()
            for scope in _users(view, host, used):
                outermost = _outermost(scope, host)
                if outermost not in definitions and (used != name or _binds(scope, host, name)):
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


def _binds(function: Scope, host: Scope, name: str) -> bool:
    return function.type != s.COMPREHENSION and any(
        name in scope.declared
        and scope.bound.get(name, 0) & s.GIVES_VALUE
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
