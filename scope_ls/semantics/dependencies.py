"""What an answer rests on, and whether an edit has touched that."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from scope_ls.semantics.scopes.unit import Unit

Query = TypeVar("Query", bound=Callable[..., Any])
Dependencies = set[Unit | str]
"""Functions that were looked into, and names whose users were listed."""

_BY_NAME: set[Callable[..., Any]] = set()


def by_name(query: Query) -> Query:
    """Marks a query that an edit of the skeleton touches only through the names that it rebinds.

    It must read the skeleton only by looking names up, and its answer must hold no part of it.
    """
    _BY_NAME.add(query)
    return query


class Record(NamedTuple):
    answer: Any
    dependencies: Dependencies
    names: set[str]


class Change(NamedTuple):
    dependencies: Dependencies
    rebound: set[str] | None = None
    """If the skeleton has changed, the names whose bindings have."""

    def touches(self, query: Callable[..., Any], record: Record) -> bool:
        if not self.dependencies.isdisjoint(record.dependencies):
            return True
        if self.rebound is None:
            return False
        return query not in _BY_NAME or not self.rebound.isdisjoint(record.names)
