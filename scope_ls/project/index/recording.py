"""One file's queries, kept with their answers, so that we can tell when to look at it again."""

from collections.abc import Callable, Iterable
from typing import Any

from scope_ls.project.files.contents import digest
from scope_ls.semantics.modules.project import builtins_setting, escape_state

Ask = Callable[..., Any]
Recorded = list[Any]
"""A query's name and arguments, then the digest of its answer."""

ANSWERED_EARLY = (escape_state.name, builtins_setting.name)
"""These need one other file and mostly get an answer, so a second check would cost more."""


class Recording:
    """An `Options.project`. Each query is asked once."""

    def __init__(self, ask: Ask) -> None:
        self.answers: dict[tuple[Any, ...], Any] = {}
        self._ask = ask

    def __call__(self, *query: Any) -> Any:
        if query not in self.answers:
            self.answers[query] = self._ask(*query)
        return self.answers[query]

    def recorded(self) -> list[Recorded]:
        return [[*query, _digest(answer)] for query, answer in self.answers.items()]


def still_hold(recorded: Iterable[Recorded], ask: Ask) -> bool:
    return all(_digest(ask(*query)) == old for *query, old in recorded)


def _digest(answer: object) -> str:
    return digest(ascii(answer).encode()) if answer else ""
