"""What becomes of a closure: is it used up where it is made, or does it live on?"""

import ast
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any, NamedTuple

from scope_ls.semantics.flow.confidence.conventions import ROUTE_DECORATORS, seems_to_keep
from scope_ls.semantics.flow.escape.waiting import is_waited_for
from scope_ls.semantics.modules.project import escape_state
from scope_ls.semantics.queries import Queries, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import (
    class_of_self,
    decorators,
    enclosing_statement_scope,
    header_of,
)
from scope_ls.semantics.scopes.occurrences import Place
from scope_ls.semantics.scopes.readers import readers
from scope_ls.semantics.scopes.referents import functions_run, resolve, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.signatures import positional_names
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.semantics.summaries.callees import Callee, describe_callee, is_imported
from scope_ls.semantics.summaries.summary import Change, Result, Use
from scope_ls.syntax.tree import ancestors, last_name


class State(IntEnum):
    """From harmless to kept."""

    USED_AT_ONCE = 0
    RETURNED = 1
    UNKNOWN = 2
    ESCAPES = 3


# The forms in which a value carries the closure.
CALLABLE = "callable"
FACTORY = "factory"  # a callable whose result carries it on
LAZY = "lazy"  # an iterator or a coroutine
HOLDER = "holder"  # a container or an object

_DEEPEST_CALL = 3
_MOST_VARIABLES = 20
_PASSES_THROUGH = (ast.IfExp, ast.BoolOp, ast.keyword)


class Escape(NamedTuple):
    state: State
    place: Place | None = None
    """Where it is decided. None for a closure that is never used."""


Uses = Callable[[Place, str], Iterable[Place | Escape] | None]
"""The reads that a variable's value gets to from a place, where a flow graph can tell."""


def _worst(escapes: Iterable[Escape]) -> Escape:
    return max(escapes, key=lambda escape: escape.state, default=Escape(State.USED_AT_ONCE))


class EscapeAnalysis:
    """Follows one closure through the expressions and variables that carry it."""

    def __init__(
        self,
        queries: Queries,
        loop: Scope | None = None,
        uses: Uses | None = None,
        depth: int = 0,
        is_for_importer: bool = False,
    ) -> None:
        self.queries = queries
        self.loop = loop
        """The scope of the loop that the closure must not outlive an iteration of."""
        self.uses = uses
        self.depth = depth
        self.is_for_importer = is_for_importer
        self.seen: set[tuple[object, str]] = set()

    def _callee(self, node: ast.AST, scope: Scope) -> Callee:
        return self.queries.query(describe_callee, scope, spelling(node), 0)

    def of_closure(self, closure: Scope, captured: str = "") -> Escape:
        node, parent = header_of(closure), enclosing_statement_scope(closure)
        place = Place(node, parent)
        if closure.type == s.GENERATOR:
            return self.of_value(place, LAZY)
        is_factory = closure.type != s.CLASS and self.queries.query(
            _is_factory, handle_of(closure, parent), captured
        )
        form = HOLDER if closure.type == s.CLASS else FACTORY if is_factory else CALLABLE
        if closure.type == s.LAMBDA:
            return self.of_value(place, form)
        escapes = [self.of_variable(place, parent.mangle(node.name), form)]
        for decorator in decorators(closure):
            dotted = spelling(decorator)
            callee = self._callee(decorator, parent)
            is_plain = decorator in node.decorator_list
            state = self.queries.query(escape_in_callee, parent, dotted, 0, form, self.depth)
            if state is not None and is_plain:
                kept = State.USED_AT_ONCE if state == State.RETURNED else state
                escapes.append(Escape(kept, Place(decorator, parent)))
            elif callee.summary.use is Use.KEEPS or _is_registering(callee, decorator):
                escapes.append(Escape(State.ESCAPES, Place(decorator, parent)))
            elif callee.summary.use not in (Use.WRAPS, Use.CALLS):
                escapes.append(Escape(State.UNKNOWN, Place(decorator, parent)))
        return _worst(escapes)

    def of_variable(self, place: Place, name: str, form: str) -> Escape:
        """The closure is in this variable from `place` on."""
        scope = place.scope
        if (place.node, form) in self.seen or len(self.seen) > _MOST_VARIABLES:
            return Escape(State.USED_AT_ONCE)
        self.seen.add((place.node, form))
        if scope.type == s.CLASS:
            return self.of_closure(scope)
        owner = scope.owner(name)
        if owner.host is not scope.host:
            return Escape(State.ESCAPES, place)
        reached = self.uses(place, name) if self.uses else None
        direct, closures = readers(self.queries, owner, name)
        escapes = [
            use if isinstance(use, Escape) else self.of_value(use, form)
            for use in (direct if reached is None else reached)
        ]
        escapes += [self.of_closure(closure, name) for closure in closures]
        is_public = not owner.parent and not self.loop and not owner.bound.get(name, 0) & s.DELETE
        if is_public and (form == HOLDER or not escapes):
            return Escape(State.ESCAPES, place)
        return _worst(escapes)

    def of_value(self, place: Place, form: str) -> Escape:
        node, scope = place
        chain: list[Any] = ancestors(scope.unit.node, node)
        while chain and isinstance(chain[0], _PASSES_THROUGH):
            if getattr(chain[0], "test", None) is node:
                return Escape(State.USED_AT_ONCE, place)
            node = chain.pop(0)
        if not chain:
            return Escape(State.USED_AT_ONCE, place)
        parent, kind = chain[0], type(chain[0])
        around = Place(parent, scope)
        if kind is ast.Call:
            if parent.func is not node:
                return self._as_argument(around, node, form)
            if form == FACTORY or (form == HOLDER and type(node) is ast.Name):
                return self.of_value(around, LAZY if form == FACTORY else HOLDER)
        elif kind in (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.NamedExpr):
            targets = getattr(parent, "targets", None) or [parent.target]
            if node is parent.value and not (kind is ast.AugAssign and form == LAZY):
                escapes = [self._stored(Place(each, scope), parent, form) for each in targets]
                return _worst(escapes + [self.of_value(around, form)] * (kind is ast.NamedExpr))
        elif kind in (ast.List, ast.Tuple, ast.Set, ast.Dict) or kind is ast.BinOp:
            return self.of_value(around, HOLDER)
        elif kind in (ast.Starred, ast.Subscript, ast.Attribute):
            return self._taken_apart(around, chain[1], node, form)
        elif kind in (ast.For, ast.AsyncFor, ast.comprehension):
            return (
                self._iterated(around, chain, form)
                if node is parent.iter
                else Escape(State.USED_AT_ONCE)
            )
        elif hasattr(parent, "generators"):
            return self._collected(around, chain[1])
        elif kind is ast.Yield:
            return Escape(State.ESCAPES, around)
        elif kind in (ast.Return, ast.Lambda):
            return Escape(State.RETURNED, around)
        elif kind is ast.arguments:
            return Escape(State.UNKNOWN, place)
        return Escape(State.USED_AT_ONCE, around if hasattr(parent, "lineno") else place)

    def _taken_apart(self, around: Place, outer: Any, node: ast.AST, form: str) -> Escape:
        part: Any = around.node
        if form == LAZY and type(part) is ast.Starred:
            return Escape(State.USED_AT_ONCE, around)
        if form != HOLDER or part.value is not node or type(part.ctx) is not ast.Load:
            return Escape(State.USED_AT_ONCE)
        if type(part) is not ast.Attribute:
            return self.of_value(around, HOLDER if type(part) is ast.Starred else CALLABLE)
        if (
            self._callee(part, around.scope).summary.result is Result.VIEW
            and getattr(outer, "func", None) is part
        ):
            return self.of_value(Place(outer, around.scope), HOLDER)
        return Escape(State.USED_AT_ONCE)

    def _iterated(self, around: Place, chain: list[Any], form: str) -> Escape:
        loop, scope = around
        is_lazy = type(chain[1:] and chain[1]) is ast.GeneratorExp and type(loop) is not ast.For
        if is_lazy and chain[1].generators[0] is loop:
            return self.of_value(Place(chain[1], scope), LAZY)
        if form == HOLDER and type(loop) is ast.For and type(loop.target) is ast.Name:
            return self.of_variable(Place(loop.target, scope), loop.target.id, CALLABLE)
        return Escape(State.USED_AT_ONCE, Place(loop.iter, scope))

    def _collected(self, around: Place, outer: Any) -> Escape:
        """The closure is an element of a comprehension."""
        node, scope = around
        if scope is self.loop:
            is_lazy = type(node) is ast.GeneratorExp
            return Escape(self._drawn_by(outer, around) if is_lazy else State.ESCAPES, around)
        return self.of_value(Place(node, scope.parent or scope), HOLDER)

    def _drawn_by(self, outer: Any, generator: Place) -> State:
        """A generator's elements are safe as long as each is used up before the next is drawn."""
        if type(outer) is not ast.Call:
            is_iterated = getattr(outer, "iter", None) is generator.node
            return State.USED_AT_ONCE if is_iterated else State.ESCAPES
        use = self._callee(outer.func, generator.scope).summary.use
        return {Use.DRAWS: State.USED_AT_ONCE, Use.CONSUMES: State.ESCAPES}.get(use, State.UNKNOWN)

    def _stored(self, place: Place, statement: ast.AST, form: str) -> Escape:
        target, scope = place
        if type(target) is ast.Name:
            return self.of_variable(place, scope.mangle(target.id), form)
        if type(target) in (ast.Tuple, ast.List):
            parts = [] if form == LAZY else target.elts
            return _worst(self._stored(Place(each, scope), statement, CALLABLE) for each in parts)
        if type(target) is ast.Starred:
            return self._stored(Place(target.value, scope), statement, HOLDER)
        holder = target.value
        is_one_slot = type(target) is ast.Attribute or type(target.slice) is ast.Constant
        if not is_one_slot or not self.loop or type(statement) is ast.AugAssign:
            return self._put_into(holder, place)
        return self._put_in_slot(holder, place, self.loop)

    def _put_in_slot(self, holder: ast.expr, place: Place, loop: Scope) -> Escape:
        """The next iteration overwrites the slot, unless it belongs to another object by then."""
        scope = place.scope
        roots = [node.id for node in ast.walk(holder) if type(node) is ast.Name]
        if any(loop.bound.get(name, 0) & s.FOR_TARGET for name in roots):
            return Escape(State.ESCAPES, place)
        is_local = type(holder) is ast.Name and self._is_local(holder, scope)
        if (
            is_local
            and self.uses
            and not any(
                isinstance(use, Escape) for use in self.uses(Place(holder, scope), roots[0]) or ()
            )
        ):
            return _worst([Escape(State.UNKNOWN, place), self._put_into(holder, place)])
        return Escape(State.UNKNOWN, place)

    def _is_local(self, variable: ast.Name, scope: Scope) -> bool:
        roles = scope.bound.get(variable.id, 0)
        return bool(roles) and not roles & ~(s.ASSIGN | s.ANNOTATED_ASSIGN)

    def _put_into(self, holder: ast.expr, place: Place) -> Escape:
        if type(holder) is not ast.Name or not self._is_local(holder, place.scope) or not self.uses:
            return Escape(State.ESCAPES, place)
        state = self.of_variable(Place(holder, place.scope), holder.id, HOLDER).state
        return Escape(state, place)

    def _as_argument(self, place: Place, argument: Any, form: str) -> Escape:
        call, scope = place
        function: Any = call.func.func if type(call.func) is ast.Call else call.func
        callee = self._callee(function, scope)
        use, change = callee.summary.use, callee.summary.change
        keyword = argument.arg if type(argument) is ast.keyword else None
        slot = keyword or (call.args.index(argument) if argument in call.args else None)
        state = self.queries.query(
            escape_in_callee,
            scope,
            spelling(function),
            slot,
            form,
            self.depth,
            self.is_for_importer,
        )
        if state is not None:
            return self.of_value(place, form) if state == State.RETURNED else Escape(state, place)
        if (
            callee.name == "builtins.setattr"
            and self.loop
            and ast.Constant in map(type, call.args[:2])
        ):
            return self._put_in_slot(call.args[0], place, self.loop)
        seems_kept = not self.is_for_importer and _seems_to_keep(callee, function, keyword, form)
        if use is Use.KEEPS or seems_kept:
            is_over = is_waited_for(self.queries, place, self.loop, self._reads_in_iteration)
            return Escape(State.USED_AT_ONCE if is_over else State.ESCAPES, place)
        if change is Change.ADDS_ONE or (change is Change.ADDS_MANY and form != LAZY):
            return self._put_into(function.value, place)
        if use in (Use.WRAPS, Use.ITERATES) or callee.name == "itertools.chain.from_iterable":
            return self.of_value(place, form if use is Use.WRAPS or form == HOLDER else LAZY)
        if form != LAZY and callee.summary.result is Result.COLLECTION:
            return self.of_value(place, HOLDER)
        is_class = use is Use.UNKNOWN and (last_name(function) or "")[:1].isupper()
        if is_class and form != LAZY and keyword not in (None, "key"):
            # The new object likely keeps a callback, which matters if it is kept itself.
            held = self.of_value(place, HOLDER)
            return held if held.state is State.ESCAPES else Escape(State.UNKNOWN, place)
        is_used = keyword == "key" or use is not Use.UNKNOWN
        return Escape(State.USED_AT_ONCE if is_used else State.UNKNOWN, place)

    def _reads_in_iteration(self, variable: Place) -> list[Place]:
        name = variable.node.id
        owner = variable.scope.owner(name)
        if owner.host is not variable.scope.host:
            return []
        reached = self.uses(variable, name) if self.uses else None
        uses = list(readers(self.queries, owner, name)[0] if reached is None else reached)
        places = [use for use in uses if isinstance(use, Place)]
        return places if len(places) == len(uses) else []


def _seems_to_keep(callee: Callee, node: ast.AST, keyword: str | None, form: str) -> bool:
    is_unknown = callee.summary.use is Use.UNKNOWN and not callee.is_ours
    return is_unknown and seems_to_keep(
        last_name(node) or "", keyword, form == LAZY and not keyword
    )


def _is_registering(callee: Callee, decorator: ast.AST) -> bool:
    is_route = not callee.is_ours and last_name(decorator) in ROUTE_DECORATORS
    return is_route or _seems_to_keep(callee, decorator, None, CALLABLE)


def handle_of(closure: Scope, parent: Scope) -> Scope | Unit:
    """What stands for a closure in a query. A unit's scope is replaced by every edit."""
    return closure if closure.unit is parent.unit else closure.unit


def _is_factory(view: View, handle: Scope | Unit, captured: str) -> bool:
    """Whether calling the function leaves the read of the captured name still to come."""
    function = view.scope_of(handle)
    if function.yields or function.is_async_function:
        return True
    return any(
        captured in inner.outer
        and EscapeAnalysis(view).of_closure(inner, captured).state == State.RETURNED
        for inner in function.children
        if inner.type in (s.FUNCTION, s.LAMBDA, s.GENERATOR)
    )


def escape_in_callee(
    view: View,
    scope: Scope,
    callee: str,
    slot: str | int | None,
    form: str,
    depth: int,
    is_for_importer: bool = False,
) -> State | None:
    """What a function of the project, or of the settings, does with an argument."""
    use = describe_callee(view, scope, callee, 0).summary.use
    if use is Use.CALLS:
        return State.USED_AT_ONCE
    referent = resolve(view, scope, callee)
    if is_imported(referent) and use is Use.UNKNOWN and slot is not None and depth < _DEEPEST_CALL:
        answer = escape_state(view.module.options.project, referent.name, slot, form, depth + 1)
        return State(answer[0]) if answer else None
    found = functions_run(view, referent)
    if not found:
        # A class without a constructor of its own, such as a dataclass, keeps what it is given.
        may_inherit = is_for_importer and any(each.node.bases for each in referent.classes)
        return State.RETURNED if referent.classes and form != LAZY and not may_inherit else None
    if depth == _DEEPEST_CALL:
        # A recursive call does nothing that the function does not do itself.
        return State.USED_AT_ONCE if scope.host in found else State.UNKNOWN
    function = found[-1]
    positional = positional_names(function)
    is_constructor = function.name in ("__init__", "__new__") and "." not in callee
    if positional and class_of_self(function, positional[0]):
        positional = positional[1:]
    name = positional[slot] if isinstance(slot, int) and slot < len(positional) else slot
    if not isinstance(name, str) or not function.bound.get(name, 0) & s.PARAMETER:
        return State.UNKNOWN
    place = Place(function.bindings(name)[0].node, function)
    escape = EscapeAnalysis(view, None, None, depth + 1, is_for_importer).of_variable(
        place, name, form
    )
    state = escape.state
    if is_for_importer and (state is State.UNKNOWN or _is_doubtful(escape, form)):
        return State.UNKNOWN
    if is_constructor and state != State.USED_AT_ONCE:
        return State.RETURNED
    is_lazy = function.yields or function.is_async_function
    return max(state, State.RETURNED) if is_lazy else state


def _is_doubtful(escape: Escape, form: str) -> bool:
    """A library passes objects around, and fills its own variables, for the length of a call."""
    if escape.state is not State.ESCAPES or not escape.place:
        return False
    node, scope = escape.place
    holder = getattr(getattr(node, "func", node), "value", None)
    while type(holder) in (ast.Attribute, ast.Subscript):
        holder = vars(holder)["value"]
    is_lasting = holder is None or (
        type(holder) is ast.Name and scope.bound.get(holder.id, s.PARAMETER) == s.PARAMETER
    )
    return not is_lasting or form == HOLDER
