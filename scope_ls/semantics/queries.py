"""How one unit learns about the rest of the file.

Every query is recorded with its answer and its dependencies. After an edit, a unit is looked at
again only if one of its answers changed.
"""

from collections.abc import Callable, Collection
from typing import Any, Protocol, TypeVar, TypeVarTuple

from scope_ls.semantics.dependencies import Change, Dependencies, Record
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")


class Queries(Protocol):
    def query(self, query: Callable[["View", *Arguments], Answer], *given: *Arguments) -> Answer:
        """What is given is hashable. Answers compare by value, and hold nodes, never positions."""


class View:
    """The file as a query sees it.

    The skeleton and `Module.global_roles` may be read freely: when they change, every query runs
    again, but for those that are `by_name`. What is inside a function must be reached through these
    methods.
    """

    __slots__ = ("dependencies", "module", "names")

    def __init__(self, module: Module) -> None:
        self.module = module
        self.dependencies: Dependencies = set()
        self.names: set[str] = set()
        """Those whose bindings in the skeleton were looked up."""

    def query(self, query: Callable[["View", *Arguments], Answer], *given: *Arguments) -> Answer:
        return query(self, *given)

    def depend_on(self, unit: Unit) -> Unit:
        if unit is not self.module.skeleton:
            self.dependencies.add(unit)
        return unit

    def depend_on_scope(self, scope: Scope) -> Scope:
        self.depend_on(scope.unit)
        return scope

    def scope_of(self, handle: Scope | Unit) -> Scope:
        """A function of another unit is given as that unit, since every edit replaces its scope."""
        return handle if isinstance(handle, Scope) else self.depend_on(handle).scope

    def functions_using(self, name: str) -> Collection[Unit]:
        """The functions that have the name as a local or take it from outside, in no order."""
        self.dependencies.add(name)
        return self.module.functions_using(name)

    def cached(self, query: Callable[["View", *Arguments], Answer], *given: *Arguments) -> Answer:
        """For a costly query that many units make. It is kept until a dependency changes."""
        cache, key = self.module.cache, (query, given)
        if key not in cache:
            cache[key] = _run(self.module, query, given)
        record = cache[key]
        self.dependencies |= record.dependencies
        self.names |= record.names
        answer: Answer = record.answer
        return answer

    def memo(self, scope: Scope, work: Callable[[Scope], Answer]) -> Answer:
        """Something that follows from a scope's own unit, kept until that is walked again."""
        memos = self.module.memos.setdefault(self.depend_on(scope.unit), {})
        if (scope, work) not in memos:
            memos[scope, work] = work(scope)
        result: Answer = memos[scope, work]
        return result


class Context:
    """A unit, and its only way to the rest of the file."""

    __slots__ = ("_answers", "_module", "dependencies", "options", "target", "unit")

    def __init__(self, unit: Unit, module: Module) -> None:
        self.unit = unit
        self.options = module.options
        self.target = module.options.target
        self.dependencies: Dependencies = set()
        self._module = module
        self._answers: dict[Any, Record] = {}

    def query(self, query: Callable[[View, *Arguments], Answer], *given: *Arguments) -> Answer:
        answer: Answer = (self._answers.get((query, given)) or self._put(query, given)).answer
        return answer

    def peek(self, query: Callable[[View, *Arguments], Answer], *given: *Arguments) -> Answer:
        """Query without a record. Only for a fix, which is worked out anew each time."""
        return query(View(self._module), *given)

    def _put(self, query: Callable[..., Any], given: Any) -> Record:
        record = self._answers[query, given] = _run(self._module, query, given)
        self.dependencies |= record.dependencies
        return record

    def is_current(self, change: Change) -> bool:
        """Whether the queries that the change touches get their old answers."""
        return all(
            not any(map(self._is_outdated, given))
            and self._put(query, given).answer == record.answer
            for (query, given), record in self._answers.items()
            if change.touches(query, record)
        )

    def _is_outdated(self, given: object) -> bool:
        """A variable's owner is known without a query, so no answer shows that it is replaced."""
        return (
            type(given) is Scope and given.unit is not self.unit and given not in given.unit.scopes
        )


def _run(module: Module, query: Callable[..., Any], given: Any) -> Record:
    view = View(module)
    return Record(query(view, *given), view.dependencies, view.names)
