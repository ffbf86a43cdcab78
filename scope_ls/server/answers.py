"""An open file's queries to the index. None of them may keep the user waiting."""

from typing import Any

from scope_ls.project.index.index import Index
from scope_ls.project.index.modules import NotReady
from scope_ls.semantics.modules import project as queries

Query = tuple[Any, ...]

# In bytes of source to read, of which a millisecond parses about 3,000.
_AT_OPENING, _WHEN_IDLE = 100_000, 15_000
_NOT_ASKED = object()
_MOST_QUERIES = 2_000
_NEVER_KEPT = (queries.faults.name, *queries.FOR_FIXES)
"""The analysis keeps nothing that rests on these, and asks again each time."""


class LiveAnswers:
    """An `Options.project`. What is not ready gets no answer now, and its own in idle time."""

    def __init__(self, index: Index, path: str) -> None:
        self.index = index
        self.path = path
        self.revision: object = None
        """That of the file's text which the index has."""
        self.waiting: dict[Query, None] = {}
        self._answers: dict[Query, Any] = {}
        self._faults: object = _NOT_ASKED
        self._budget: float = _AT_OPENING
        self._idle_budget: float = _WHEN_IDLE

    def __call__(self, *query: Any) -> Any:
        if query[0] == queries.faults.name:
            self._faults = self._ask(query)
            return self._faults
        if query[0] in _NEVER_KEPT:
            return self._ask(query)
        if query not in self._answers:
            self._answers[query] = self._ask(query)
        return self._answers[query]

    def refresh(self, is_own_edit: bool = False) -> bool:
        """Whether the analysis has had an answer that no longer holds, and must start afresh."""
        is_stale = len(self._answers) > _MOST_QUERIES or any(
            (self._ask(query) or None) != (old or None) and query not in self.waiting
            for query, old in self._answers.items()
            # Each name that was typed has such a query, and only other files can change its answer.
            if not (is_own_edit and query[0] == queries.is_supplied.name)
        )
        if is_stale:
            self._answers.clear()
        return is_stale

    def has_new_faults(self) -> bool:
        query = (queries.faults.name,)
        if self._faults is _NOT_ASKED:
            return False
        return (self._ask(query) or None) != (self._faults or None) and query not in self.waiting

    def work(self) -> bool:
        """Read a little more. Returns whether the last waiting query now has its answer."""
        query = next(iter(self.waiting))
        try:
            with self.index.modules.limited_to(self._idle_budget):
                self.index.ask(self.path, *query)
        except NotReady:
            self._idle_budget *= 1.02  # so that it ends, even if what it reads is not all kept
            return False
        except Exception:
            del self.waiting[query]
            raise
        del self.waiting[query]
        if not self.waiting:
            self._budget = self._idle_budget = _WHEN_IDLE
        return not self.waiting

    def _ask(self, query: Query) -> Any:
        # Without its star imports a file's findings are all wrong, and a fix is asked for.
        if query[0] in (queries.starred.name, *queries.FOR_FIXES):
            return self.index.ask(self.path, *query)
        if query in self.waiting:
            return None
        modules = self.index.modules
        with modules.limited_to(self._budget):
            try:
                return self.index.ask(self.path, *query)
            except NotReady:
                self.waiting[query] = None
                return None
            finally:
                self._budget = 0 if self.waiting else max(modules.budget, _WHEN_IDLE)
