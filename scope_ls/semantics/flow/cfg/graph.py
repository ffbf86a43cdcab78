"""The control-flow graph of one host scope, with its class bodies and comprehensions inlined."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import Any, NamedTuple

from scope_ls.semantics.flow.feasibility.claims import Claim, Samples
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.verdicts import Place

# Kinds of step, with what each has as `data`.
PASS = 0
READ = 1  # an Access
FAIL = 2  # an Access: the way that a read of an unbound name takes
BIND = 3  # an Access
UNBIND = 4  # an Access
ASSUME = 5  # facts that hold if control comes this way
ASSIGN = 6  # an Assignment
CLOSURE = 7  # the node of the function, lambda or generator expression that is created
UNLIKELY = 8  # possible, but no path through here is shown as a fault
NO_ITERATION = 9  # a loop ends before its first pass
NEXT_ITERATION = 10  # the loop's node
EXCEPTION = 11
MAY_RERAISE = 12  # a call of a function that sometimes raises its caller's exception again
OTHER_CODE = 13  # other functions and generators may run here; marked only on request

IS_TRUE, IS_FALSE = "this condition is true", "this condition is false"
OUTCOMES = {IS_TRUE: True, IS_FALSE: False}

Fact = tuple[str, Claim]
"""A subject, which is a stable expression as text, and a claim about its value."""


class Call(NamedTuple):
    """Where a function is called, or handed on, so that its reads happen."""

    place: Place
    is_sure: bool = True
    """False if the function went to code that we cannot see."""
    needs_unbinding: bool = False
    """It runs at some later time, so only a variable that is taken away is a fault."""


class Access(NamedTuple):
    name: str
    node: Any
    scope: Scope
    variables: int
    """One bit for each variable that is meant. A read in a class body can mean two."""
    role: int = 0
    call: Call | None = None

    @property
    def occurrence(self) -> Occurrence:
        return Occurrence(self.name, self.role, self.node, self.scope)

    @property
    def candidate(self) -> Any:
        """The node in the host's own text that causes the access."""
        return self.call.place.node if self.call else self.node


class Assignment(NamedTuple):
    """All that was known of `key` and of what depends on it gives way to `facts`."""

    key: str
    facts: tuple[Fact, ...] = ()
    copies: tuple[tuple[str, str], ...] = ()
    """Subjects that now have the value of another."""


class Note(NamedTuple):
    """What to tell the user about a step, if `within` has a bearing on the name."""

    node: ast.AST
    text: str
    within: ast.AST

    @property
    def outcome(self) -> bool | None:
        """None if the node is no condition."""
        return OUTCOMES.get(self.text)


class Step:
    __slots__ = ("after", "before", "bound", "data", "kind", "note", "unbound", "unbound_after")

    def __init__(self, kind: int, data: Any, note: Note | None) -> None:
        self.kind = kind
        self.data = data
        self.note = note
        self.before: list[Step] = []
        self.after: list[Step] = []
        self.bound = 0
        """The variables that may be bound on arrival."""
        self.unbound = 0
        self.unbound_after = 0

    def link(self, successor: Step) -> None:
        self.after.append(successor)
        successor.before.append(self)


class Graph:
    def __init__(self, host: Scope) -> None:
        self.host = host
        self.steps: list[Step] = []
        self.entry = self.step()
        self.variables: dict[tuple[Scope, str], int] = {}
        self.depends_on: dict[str, frozenset[str]] = {}
        """For each subject, the keys whose assignment can change it."""
        self.whole_numbers: set[str] = set()
        self._claims: dict[str, set[Claim]] = {}
        self._copied: dict[str, set[str]] = {}
        self._samples: dict[str, Samples] = {}
        self._steps_by_key: dict[str, list[Step]] = {}
        self._dependents: dict[str, list[str]] = {}

    def step(self, kind: int = PASS, data: Any = None, note: Note | None = None) -> Step:
        step = Step(kind, data, note)
        self.steps.append(step)
        if kind == ASSUME:
            self._mention(data)
            for subject, _ in data:
                self._steps_by_key.setdefault(subject, []).append(step)
        elif kind == ASSIGN:
            self._mention(data.facts)
            self._steps_by_key.setdefault(data.key, []).append(step)
            for pair in data.copies:
                self._copied.setdefault(pair[0], set()).add(pair[1])
                self._copied.setdefault(pair[1], set()).add(pair[0])
        return step

    def variable(self, owner: Scope, name: str) -> int:
        return self.variables.setdefault((owner, name), 1 << len(self.variables))

    def _mention(self, facts: Iterable[Fact]) -> None:
        for subject, claim in facts:
            self._claims.setdefault(subject, set()).add(claim)

    def changed_by(self, key: str) -> list[str]:
        """The subjects that assigning `key` changes. Ask only once the graph is complete."""
        if not self._dependents:
            for subject, keys in self.depends_on.items():
                for each in keys:
                    self._dependents.setdefault(each, []).append(subject)
        return self._dependents.get(key, [])

    def steps_about(self, subjects: set[str]) -> set[Step]:
        """All that test or change these subjects, and maybe more."""
        keys = {key for subject in subjects for key in self.depends_on[subject]}
        return {step for key in keys for step in self._steps_by_key.get(key, ())}

    def copied_with(self, subject: str) -> set[str]:
        """The subject, and those that it exchanges values with."""
        family, pending = {subject}, [subject]
        while pending:
            others = self._copied.get(pending.pop(), set()) - family
            family |= others
            pending += others
        return family

    def mask(self, subject: str, claim: Claim) -> int:
        if subject not in self._samples:
            family = self.copied_with(subject)
            claims = [each for member in family for each in self._claims.get(member, ())]
            self._samples |= dict.fromkeys(family, Samples(claims, family <= self.whole_numbers))
        return self._samples[subject].mask(claim)

    def release(self) -> None:
        """Break the cycles, for the checker runs without the cyclic collector."""
        for step in self.steps:
            step.before.clear()
            step.after.clear()
