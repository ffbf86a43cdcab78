"""The control-flow graph of one host scope, with its class bodies and comprehensions inlined."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import Any, NamedTuple

from scope_ls.semantics.flow.feasibility.claims import Claim, Samples
from scope_ls.semantics.scopes.occurrences import Occurrence, Place
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.summaries.summary import Term
from scope_ls.semantics.triggers import Turn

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
NO_ITERATION = 9  # the node of a loop that ends before its first iteration
NEXT_ITERATION = 10  # the loop's node
EXCEPTION = 11
HANDLER = 12  # the exceptions that it names
AFTER_EXIT = 13  # taken only if a function that never returns has been replaced
NAMED_EXIT = 14  # a callee that is named like `abort` returns
LOOP_END = 15  # where `break` goes
# These are made only on request.
OTHER_CODE = 16  # other functions and generators may run here
CALL = 17  # the callee's spelling, and whether the result is iterated or awaited
STATEMENT = 18  # the statement that starts here, and the loops around it, innermost first
LEAVE = 19  # the Frame of a block that control leaves

IMPROBABLE = frozenset({UNLIKELY, AFTER_EXIT})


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
    def cause(self) -> Any:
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
    turn: Turn
    within: ast.AST

    @property
    def outcome(self) -> bool | None:
        """None if the node is no condition."""
        return {Turn.TRUE: True, Turn.FALSE: False}.get(self.turn)


class Detour(NamedTuple):
    """One way through a `finally` body."""

    statement: Any
    end: Step
    """Of the body."""
    resume: Step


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

    @property
    def may_fail(self) -> bool:
        """For a read, once the graph is solved."""
        variables: int = self.data.variables
        return self.unbound & variables == variables

    def link(self, successor: Step) -> None:
        self.after.append(successor)
        successor.before.append(self)


class Graph:
    def __init__(self, host: Scope) -> None:
        self.host = host
        self.steps: list[Step] = []
        self.entry = self.step()
        self.exit = self.step()
        self.stops: list[Step] = []
        """Where the text shows that an exception is raised."""
        self.detours: dict[Step, Detour] = {}
        """By the step that leads into the body. Its end gives the way on if nothing is waiting."""
        self.variables: dict[tuple[Scope, str], int] = {}
        self.depends_on: dict[str, frozenset[str]] = {}
        """For each subject, the keys whose assignment can change it."""
        self.parts: dict[str, tuple[str, tuple[str, ...]]] = {}
        """For a subject that is made of others: its format, and those."""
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

    def term(self, subject: str) -> Term:
        """The subject in a form that another graph can take over."""
        if subject not in self.parts:
            return subject
        template, parts = self.parts[subject]
        return template, tuple(map(self.term, parts))

    def _mention(self, facts: Iterable[Fact]) -> None:
        for subject, claim in facts:
            self._claims.setdefault(subject, set()).add(claim)

    def changed_by(self, key: str) -> list[str]:
        """The subjects that assigning `key` changes. Call it only once the graph is complete."""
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

    def __enter__(self) -> Graph:
        return self

    def __exit__(self, *_: object) -> None:
        """Break the cycles, for the checker runs without the cyclic collector."""
        for step in self.steps:
            step.before.clear()
            step.after.clear()
