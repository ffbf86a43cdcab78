"""The definite-assignment pass: cheap, sound, and run on everything.

It follows a scope's trace with the names that are surely bound. A read of any other name is
either of an outer variable or of a suspect name, which the graph then settles.
"""

from ast import Name
from collections.abc import Iterator
from itertools import islice
from typing import Any

from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.scope import END_MAYBE, MAYBE, STOP, Binding, Scope
from scope_ls.semantics.scopes.unit import Unit

_SPECIAL = ~s.GIVES_VALUE | s.EXCEPT_TARGET


def find_definite_assignments(unit: Unit) -> None:
    """Set the unit's `suspects` and `sure`, and `outer` and `outer_now` on its scopes."""
    unit.suspects = {}
    for scope in reversed(unit.scopes):
        state = _State(scope)
        state.follow()
        _conclude(scope, state.now, state.later)
    unit.sure = state.sure
    if unit.candidates and len(unit.scopes) > 1:
        # `global` reaches past the enclosing functions, even those that have the name.
        scope.outer = scope.outer.union(
            name
            for inner in unit.scopes
            for name, declared in inner.declared.items()
            if declared & s.GLOBAL
        )


class _State:
    """`sure` keeps the order of insertion, so that a branch is undone by popping."""

    __slots__ = ("caught", "dead", "forks", "later", "now", "scope", "sizes", "sure", "trace")

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.trace: Iterator[Any] = iter(scope.trace)
        self.sure: dict[str, None] = {}
        self.now: set[str] = set()
        self.later: set[str] = set()
        # For each open branch: its mark, the size of `sure` before it, and what its arms added.
        self.forks: list[tuple[int, int, list[list[str]]]] = []
        self.sizes: list[int] = []
        """The size of `sure` before each open MAYBE."""
        self.caught: list[str] = []
        self.dead = False

    def follow(self) -> None:
        sure, now, sizes = self.sure, self.now, self.sizes
        for item in self.trace:
            kind = type(item)
            if kind is Name:
                if item.id not in sure:
                    now.add(item.id)
                    if self.dead:
                        self.scope.unit.has_dead_code = True
            elif kind is Binding:
                if item.role & _SPECIAL:
                    self._special(item.name, item.role)
                else:
                    sure[item.name] = None
            elif kind is not int:
                if kind is Scope:
                    self._inner(item)
            elif item == MAYBE:
                sizes.append(len(sure))
                if self.dead:
                    self.scope.unit.has_dead_code = True
            elif item == END_MAYBE:
                size = sizes.pop()
                while len(sure) > size:
                    sure.popitem()
                self.dead = False
            elif item == STOP:
                self.dead = True
            else:
                self._mark(item)

    def _special(self, name: str, role: int) -> None:
        if role == s.EXCEPT_TARGET:
            self.caught.append(name)
            self.sure[name] = None
            if self.scope.bound[name] != role or self.caught.count(name) > 1:
                self.now.add(name)
        elif role == s.DELETE and name in self.sure and not self.forks and not self.sizes:
            # Inside a branch this will not do: undoing the branch would need the name back.
            del self.sure[name]
        elif role == s.DELETE or (role == s.AUGMENT and name not in self.sure):
            self.now.add(name)

    def _inner(self, inner: Scope) -> None:
        if self.scope.type == s.CLASS and inner.type not in s.SEES_CLASS:
            return  # `_conclude` passes these names over the class
        sure, bound = self.sure, self.scope.bound
        for name in inner.outer:
            if name in sure and not bound[name] & s.UNBINDS:
                continue
            if inner.type in s.RUNS_IN_PLACE and name in inner.outer_now and name not in sure:
                self.now.add(name)
            elif name in self.scope.declared or not _is_own_name(inner, name, bound):
                self.later.add(name)

    def _mark(self, mark: int) -> None:
        sure, forks = self.sure, self.forks
        if mark == s.FORK or mark == s.LOOP:
            forks.append((mark, len(sure), []))
        elif mark == s.ARM:
            self._end_arm()
        elif mark == s.JOIN:
            self._end_arm()
            arms = forks.pop()[2]
            self.dead = not arms
            if arms and arms[0]:
                sure.update(dict.fromkeys(set(arms[0]).intersection(*arms[1:])))
        elif mark == s.LOOP_ELSE:
            self.dead = True
            self._end_arm()
            forks[-1] = (s.FORK, *forks[-1][1:])
        elif mark == s.BREAK:
            for opened, size, arms in reversed(forks):
                if opened == s.LOOP:
                    arms.append(list(islice(reversed(sure), len(sure) - size)))
                    break
            self.dead = True
        elif mark == s.FINALLY:
            self._end_arm()
        elif mark == s.END_FINALLY:
            arms = forks.pop()[2]
            sure.update(dict.fromkeys(arms[0] if arms else ()))
            self.dead = self.dead or not arms
        elif mark == s.END_HANDLER:
            self._end_handler(self.caught.pop())
        else:
            self._skip_unevaluated()

    def _end_arm(self) -> None:
        _, size, arms = self.forks[-1]
        added = [self.sure.popitem()[0] for _ in range(len(self.sure) - size)]
        if not self.dead:
            arms.append(added)
        self.dead = False

    def _end_handler(self, name: str) -> None:
        if name in islice(reversed(self.sure), len(self.sure) - self.forks[-1][1]):
            del self.sure[name]
        # A `break` out of the handler has already counted the name as sure.
        for _, _, arms in self.forks:
            for arm in arms:
                if name in arm:
                    arm.remove(name)

    def _skip_unevaluated(self) -> None:
        depth, bound = 1, self.scope.bound
        for item in self.trace:
            if type(item) is Name:
                if item.id not in bound:
                    self.later.add(item.id)
            elif type(item) is Scope:
                self._inner(item)
            elif type(item) is int and item >= s.UNEVALUATED:
                depth += 1 if item == s.UNEVALUATED else -1
                if not depth:
                    return


def _is_own_name(definition: Scope, name: str, bound: dict[str, int]) -> bool:
    """A function, or a class's method, cannot run before its own name is bound."""
    return name == definition.name and bound.get(name) in (s.DEF, s.CLASS_DEF)


def _conclude(scope: Scope, now: set[str], later: set[str]) -> None:
    """Sort the names that were not sure into suspects and outer names."""
    if scope.private and (later or "__" in " ".join(now)):
        for names in (now, later):
            for name in [name for name in names if name[:2] == "__"]:
                if not any(name in child.outer for child in scope.own_children):
                    names.remove(name)
                names.add(scope.mangle(name))
    own = scope.bound.keys() - scope.declared if scope.declared else scope.bound.keys()
    if scope.type == s.MODULE:
        scope.outer = now | later
        scope.outer_now = now
        suspects = (now & own) | {name for name in later & own if scope.bound[name] & s.UNBINDS}
    elif scope.type == s.CLASS:
        # A class body that lacks a name looks in the module, so its suspects are outer names too.
        suspects = now & own if scope.host.parent else set()
        scope.outer = now | (later - own)
        for inner in scope.own_children:
            scope.outer |= inner.outer - own if inner.type in s.SEES_CLASS else inner.outer
            if inner.type in s.RUNS_IN_PLACE and inner.type not in s.SEES_CLASS:
                now |= inner.outer_now
        scope.outer_now = now
    else:
        scope.outer = scope.outer_now = now
        if later:
            scope.outer = now | later
        suspects = set()
        if not own.isdisjoint(scope.outer):
            suspects = scope.outer & own
            scope.outer_now, scope.outer = now - suspects, scope.outer - suspects
    for name in scope.declared:
        scope.outer.add(name)
        if scope.bound.get(name, 0) & s.UNBINDS:
            suspects.add(name)
    if suspects and scope.evaluated:
        scope.unit.suspects.setdefault(scope.host, set()).update(suspects)
