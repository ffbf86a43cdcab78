"""What a scope's trace shows of imports, other modules and globals, in the order of its run."""

import ast
import sys
from collections.abc import Container
from typing import Any, NamedTuple

from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.summary import Step
from scope_ls.semantics.modules.uses import Aliases, attributes_of
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.scope import Binding, Scope

_STANDARD = sys.stdlib_module_names
# Imports and definitions are taken from their statements. A handler's name does not outlive it.
_NO_EVENT = s.IMPORT | s.DEF | s.CLASS_DEF | s.EXCEPT_TARGET | (~s.GIVES_VALUE & ~s.DELETE)


class Event(NamedTuple):
    step: Step | None
    """None for an import statement, whose steps depend on its guard."""
    node: Any
    scope: Scope
    may_be_skipped: bool
    """A branch has opened before it in its scope."""


class Events:
    def __init__(self, aliases: Aliases, callable_names: Container[str], is_stub: bool) -> None:
        self._no_event = _NO_EVENT & ~s.BARE_ANNOTATION if is_stub else _NO_EVENT
        self._aliases = aliases
        self._callable = callable_names

    def of(self, scope: Scope, needed: Container[str]) -> list[Event]:
        """`needed` are the globals whose plain reads count."""
        found: list[Event] = []
        self._collect(scope, needed, set(scope.unit.calls), False, found)
        return found

    def _collect(
        self,
        scope: Scope,
        needed: Container[str],
        calls: set[ast.expr],
        has_branched: bool,
        found: list[Event],
    ) -> None:
        imported, defined = self._aliases.globals, self._callable
        has_own_imports = scope.unit.imports and scope.parent
        is_in_function = scope.unit.scope.parent is not None
        unevaluated = 0
        item: Any
        for item in scope.trace:
            kind = type(item)
            if kind is ast.Name:
                name = item.id
                if unevaluated or (has_branched and is_in_function):
                    continue
                if name in imported or name in defined or name in needed or has_own_imports:
                    whole = scope.chains.get(item, item)
                    if step := self._read(scope, name, whole, whole in calls, name in needed):
                        found.append(Event(step, whole, scope, has_branched))
            elif kind is int:
                if item >= s.UNEVALUATED:
                    unevaluated += 1 if item == s.UNEVALUATED else -1
                else:
                    has_branched = True
            elif kind is Binding:
                is_global = not scope.parent or item.name in scope.declared
                if is_global and not is_in_function and not item.role & self._no_event:
                    step = Step(k.DELETE if item.role == s.DELETE else k.BIND, target=item.name)
                    found.append(Event(step, item.node, scope, has_branched))
            elif kind is Scope:
                if item.type in s.RUNS_IN_PLACE and item.evaluated:
                    is_loop = item.type == s.COMPREHENSION
                    self._collect(item, needed, calls, has_branched or is_loop, found)
            elif isinstance(item, ast.stmt) and not (unevaluated and is_in_function):
                found.append(Event(None, item, scope, has_branched))

    def _read(
        self, scope: Scope, name: str, whole: ast.expr, is_called: bool, is_needed: bool
    ) -> Step | None:
        is_plain = type(whole) is ast.Name
        if is_plain and not is_called and not is_needed:
            return None
        alias = self._aliases.of(scope, name)
        if alias and (is_called or not is_plain):
            if alias[0].partition(".")[0] in _STANDARD:
                return None
            attributes = attributes_of(whole)
            if type(vars(whole)["ctx"]) is ast.Store:
                attributes = attributes.rpartition(".")[0]
            return Step(k.CALL if is_called else k.READ, *alias, attributes)
        if scope.owner(name).parent:
            return None
        if is_called and is_plain and (is_needed or name in self._callable):
            return Step(k.CALL, name=name)
        return Step(k.NEED, name=name) if is_needed else None
