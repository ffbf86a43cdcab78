"""Questions about the outer variables that a function reads and binds when it is called."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from scope_ls.semantics.flow.guards import names_error
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import callees, decorators
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.semantics.summaries import library
from scope_ls.syntax.tree import dotted_name, last_name, own_statements

_MOST_FUNCTIONS_PER_CALL = 40
_TRANSPARENT = {"cache", "lru_cache", "wraps", "staticmethod", "classmethod"}


class OuterRead(NamedTuple):
    name: str
    node: ast.Name
    scope: Scope


def reads_by_call(
    view: View, scope: Scope, callee: str, names: frozenset[str] | None, consumed: bool
) -> tuple[OuterRead, ...]:
    """The reads of the calling host's variables that a call makes, through other calls too.

    `consumed` says that a generator or a coroutine is run to its end.
    """
    return _reads(view, _run_by(view, scope, callee, consumed), scope.host, names)


def _run_by(view: View, scope: Scope, callee: str, consumed: bool) -> list[Scope]:
    found = callees(view, scope, callee)
    has_variants = len(found) > 1 and found[0].name == found[-1].name
    return [] if has_variants else [each for each in found if _runs(each, consumed)]


def reads_by_closure(
    view: View, closure: Scope | Unit, names: frozenset[str]
) -> tuple[OuterRead, ...]:
    """The reads of the enclosing host's variables in a closure's own text."""
    scope = closure if isinstance(closure, Scope) else view.depend_on(closure).scope
    assert scope.parent
    return tuple(_own_reads(view, scope, scope.parent.host, names))


def _runs(function: Scope, consumed: bool) -> bool:
    if any(last_name(each) not in _TRANSPARENT for each in decorators(function)):
        return False
    return consumed or not (function.yields or function.is_async_function)


def _reads(
    view: View, functions: list[Scope], host: Scope, names: frozenset[str] | None
) -> tuple[OuterRead, ...]:
    reads: list[OuterRead] = []
    seen, bound = set(functions), set[str]()
    for function in functions:
        if host.parent and function.unit is not host.unit:
            continue
        reads += [
            each for each in _own_reads(view, function, host, names) if each.name not in bound
        ]
        for callee, is_consumed in view.memo(function, _Run).calls:
            for each in _run_by(view, function, callee, is_consumed):
                if each not in seen and len(seen) < _MOST_FUNCTIONS_PER_CALL:
                    seen.add(each)
                    functions.append(each)
        bound.update(function.declared)
    return tuple(reads)


def _own_reads(
    view: View, function: Scope, host: Scope, names: frozenset[str] | None
) -> Iterator[OuterRead]:
    global_roles = view.module.global_roles
    for read in view.memo(function, _Run).reads:
        if names is None or read.name in names:
            owner = read.scope.owner(read.name)
            is_set_by_another = read.name in global_roles and read.name not in function.bound
            is_bound = read.name in owner.bound or is_set_by_another
            if owner.host is host and owner.type != s.CLASS and is_bound:
                yield read


class _Run:
    """The outer reads and the calls that a function makes whatever its caller has set up.

    A branch counts only if its test depends on no parameter and no outer variable.
    """

    def __init__(self, function: Scope) -> None:
        self.reads: list[OuterRead] = []
        self.calls: list[tuple[str, bool]] = []
        self._function = function
        self._has_parameters = any(
            roles & s.PARAMETER and name != "self" for name, roles in function.bound.items()
        )
        self._scopes = {
            item.node if type(item) is s.Binding else item: inner
            for inner in function.walk()
            for item in inner.trace
            if type(item) is ast.Name or (type(item) is s.Binding and item.role == s.AUGMENT)
        }
        self._seen: set[str] = set()
        node = function.node
        if function.type == s.GENERATOR:
            self._comprehension(node)
        else:
            self._all(node.body if function.type == s.FUNCTION else [node.body])

    def _all(self, nodes: list[Any]) -> None:
        for node in nodes:
            self._visit(node)
            if type(node) is ast.If and not self._is_free(node.test) and _may_leave(node):
                return

    def _is_free(self, test: ast.expr) -> bool:
        return not self._has_parameters and not self._reads_state(test)

    def _reads_state(self, node: ast.expr) -> bool:
        called = {each.func for each in ast.walk(node) if type(each) is ast.Call}
        return any(
            type(each) is ast.Name
            and each not in called
            and (each.id in self._function.outer or each.id == "self")
            for each in ast.walk(node)
        )

    def _visit(self, node: Any, is_consumed: bool = False) -> None:
        kind = type(node)
        if kind is ast.Name:
            self._name(node)
        elif kind in (ast.If, ast.IfExp, ast.While):
            self._visit(node.test)
            if self._is_free(node.test):
                for branch in (node.body, node.orelse):
                    self._all(branch if type(branch) is list else [branch])
        elif kind is ast.Try and names_error([each.type for each in node.handlers], "NameError"):
            self._all(node.finalbody)
        elif kind is ast.BoolOp:
            self._all(node.values if self._is_free(node.values[0]) else node.values[:1])
        elif kind in (ast.For, ast.AsyncFor):
            self._visit(node.iter)
            self._all([] if self._reads_state(node.iter) else [node.target, *node.body])
        elif kind in (ast.Assign, ast.AnnAssign, ast.NamedExpr):
            self._all([node.value, *getattr(node, "targets", ()), getattr(node, "target", None)])
        elif kind is ast.Call:
            if name := dotted_name(node.func):
                self.calls.append((name, is_consumed))
            self._visit(node.func)
            for argument in (*node.args, *node.keywords):
                self._visit(argument, last_name(node.func) in library.CONSUMES)
        elif hasattr(node, "generators"):
            self._visit(node.generators[0].iter)
            if kind is not ast.GeneratorExp or is_consumed:
                self._comprehension(node)
        elif kind not in _NOT_RUN and isinstance(node, ast.AST):
            for child in ast.iter_child_nodes(node):
                self._visit(child, kind is ast.Await)

    def _comprehension(self, node: Any) -> None:
        first = node.generators[0]
        if self._function.node is node or not self._reads_state(first.iter):
            self._all(first.ifs[:1] + [each.iter for each in node.generators[1:2]])
            self._all([getattr(node, field, None) for field in ("elt", "key", "value")])

    def _name(self, node: ast.Name) -> None:
        scope = self._scopes.get(node, self._function)
        name = scope.mangle(node.id)
        if name in self._function.outer and name not in self._seen:
            self._seen.add(name)
            is_sure = node in self._scopes and not hasattr(node, "guessed")
            if is_sure and not self._is_bound_before(name, node):
                self.reads.append(OuterRead(name, node, scope))

    def _is_bound_before(self, name: str, read: ast.Name) -> bool:
        function = self._function
        return name in function.declared and any(
            role & s.GIVES_VALUE and node.lineno < read.lineno
            for _, role, node in function.bindings(name)
        )


_NOT_RUN = (
    *(ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef),
    *(ast.ExceptHandler, ast.match_case, ast.Assert),
)


def _may_leave(node: ast.If) -> bool:
    return any(
        isinstance(each, ast.Return | ast.Continue | ast.Break) for each in own_statements([node])
    )


def binders_of(view: View, host: Scope, names: frozenset[str]) -> tuple[tuple[str, str], ...]:
    """Pairs of a variable that inner functions bind, and a definition that can lead to one."""
    pairs: list[tuple[str, str]] = []
    for name in sorted(names if host.parent else names & view.module.global_roles.keys()):
        definitions: set[str] = set()
        pending = [name]
        while pending:
            used = pending.pop()
            for scope in _users(view, host, used):
                outermost = _outermost(scope, host)
                if outermost not in definitions and (used != name or _binds(scope, host, name)):
                    definitions.add(outermost)
                    pending.append(outermost)
        pairs += [(name, definition) for definition in sorted(definitions)]
    return tuple(pairs)


def _users(view: View, host: Scope, name: str) -> list[Scope]:
    scopes = view.memo(host, _deferred_scopes)
    if not host.parent:
        scopes = scopes + [unit.scope for unit in view.functions_using(name)]
    return [scope for scope in scopes if name in scope.outer]


def _deferred_scopes(host: Scope) -> list[Scope]:
    scopes = host.unit.scopes if host.parent and len(host.unit.scopes) > 1 else []
    declares = any(scope.declared for scope in scopes)
    return [each for each in scopes if each.parent and each.parent.host is host and declares]


def _binds(function: Scope, host: Scope, name: str) -> bool:
    return function.type != s.COMPREHENSION and any(
        name in scope.declared
        and scope.bound.get(name, 0) & s.GIVES_VALUE
        and scope.owner(name) is host.owner(name)
        for scope in function.walk()
    )


def _outermost(scope: Scope, host: Scope) -> str:
    """The name of the definition in the host that holds this scope."""
    name = scope.name
    while scope.parent and scope is not host:
        if scope.type in (s.FUNCTION, s.CLASS):
            name = scope.name
        scope = scope.parent
    return name
