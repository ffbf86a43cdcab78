"""Who reads a variable."""

from scope_ls.semantics.queries import Queries, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Place
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.tree import start_of


def readers(queries: Queries, owner: Scope, name: str) -> tuple[list[Place], list[Scope]]:
    """The reads of a variable that run with its owner, and the closures that capture it."""
    direct, closures = queries.query(_readers_in_unit, owner, name)
    if not owner.parent:
        closures = closures + [unit.scope for unit in queries.query(functions_reading, name)]
    return direct, closures


def _readers_in_unit(view: View, owner: Scope, name: str) -> tuple[list[Place], list[Scope]]:
    reads, closures = view.memo(owner, _index_readers)
    return reads.get(name, []), closures.get(name, [])


def _index_readers(owner: Scope) -> tuple[dict[str, list[Place]], dict[str, list[Scope]]]:
    reads: dict[str, list[Place]] = {}
    closures: dict[str, list[Scope]] = {}
    pending = [owner]
    while pending:
        scope = pending.pop()
        for node, _ in scope.reads():
            if scope.owner(name := scope.mangle(node.id)) is owner:
                reads.setdefault(name, []).append(Place(node, scope))
        for child in scope.children:
            if child.type in s.RUNS_IN_PLACE:
                pending.append(child)
            elif child.unit is owner.unit and child.type in (s.FUNCTION, s.LAMBDA, s.GENERATOR):
                for name in child.outer:
                    closures.setdefault(name, []).append(child)
    return reads, closures


def functions_reading(view: View, *names: str) -> list[Unit]:
    """In the order of the text."""
    found = {u for name in names for u in view.functions_using(name) if name in u.scope.outer}
    return sorted(found, key=lambda unit: start_of(unit.header))


def reads_of_global(view: View, name: str) -> list[Place]:
    """All in the file."""
    return [
        Place(node, scope)
        for unit in (view.module.skeleton, *functions_reading(view, name))
        for scope in view.depend_on(unit).scopes
        if not scope.owner(name).parent
        for node, _ in scope.reads()
        if node.id == name
    ]
