"""Questions about what a call does: whether it returns, what it proves, what it changes."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import (
    callees,
    class_of_self,
    decorators,
    definitions,
    full_name,
    header_of,
    is_listed,
    methods,
)
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.summaries import library
from scope_ls.syntax.nodes import Broken
from scope_ls.syntax.tree import ancestors, dotted_name, last_name, own_nodes, own_statements

_LONGEST_CONSTANT = 64


class Effects(NamedTuple):
    """What a call of a dotted name does."""

    never_returns: bool = False
    is_ours: bool = False
    changes: tuple[str, ...] = ()
    """The outer variables, and the attributes of `self`, that the callee itself assigns."""
    proof: tuple[tuple[str, ...], str] | None = None
    """The callee's parameters, and the test that they have passed if it returns."""
    may_reraise: bool = False


def effects_of_call(view: View, scope: Scope, name: str) -> Effects:
    found, endings = callees(view, scope, name), _Endings(view)
    if endings.of_call(scope, name, found):
        return Effects(never_returns=True)
    changes = {key for each in found for key in view.memo(each, _changes)}
    proof = _proof(endings, found[0], name) if len(found) == 1 else None
    may_reraise = any(view.memo(each, _may_reraise) for each in found)
    return Effects(False, bool(found), tuple(sorted(changes)), proof, may_reraise)


def final_callee(body: list[ast.stmt]) -> str | None:
    """The dotted name that the last statement of a block calls, if it is just that call."""
    last: Any = body[-1] if body else None
    if type(last) not in (ast.Expr, ast.With):
        return None
    return _called_name(last.items[0].context_expr if type(last) is ast.With else last.value)


def _called_name(node: Any) -> str | None:
    call = node.value if type(node) is ast.Await else node
    return dotted_name(call.func) if type(call) is ast.Call else None


def is_named_like_an_exit(view: View, scope: Scope, name: str) -> bool:
    receiver, _, last = name.lower().rpartition(".")
    is_named = not library.WORDS_FOR_EXITS.isdisjoint(last.split("_")) and "log" not in receiver
    return is_named and not callees(view, scope, name)


class _Endings:
    """The least fixed point: a function is taken to return until it is shown not to."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.known: dict[Scope, bool] = {}

    def of_call(self, scope: Scope, name: str, found: list[Scope]) -> bool:
        view = self.view
        if is_listed(view, scope, name, view.module.options.never_returns):
            return True
        if found:
            return all(map(self._of_function, found))
        receiver, _, method = name.rpartition(".")
        if method in ("error", "exit") and _is_argument_parser(scope, receiver):
            return True
        known = full_name(view, scope, name) in library.NEVER_RETURN
        return known or method in library.NEVER_RETURNING_METHODS

    def _of_function(self, function: Scope) -> bool:
        if function not in self.known:
            self.known[function] = False
            self.known[function] = not function.yields and self._ends(function)
        return self.known[function]

    def _ends(self, function: Scope) -> bool:
        if function.type == s.LAMBDA:
            return self._is_final_call(function, function.node.body)
        returns = header_of(function).returns
        written = last_name(returns) or getattr(returns, "value", None) if returns else None
        if written in ("NoReturn", "Never"):
            return True
        body = function.node.body
        if _is_abstract(body) or not self.block_ends(function, body[-1:]):
            return False
        return all(
            self._is_final_call(function, node.value)
            for node in own_statements(body)
            if type(node) is ast.Return
        )

    def _is_final_call(self, scope: Scope, node: Any) -> bool:
        name = _called_name(node)
        return name is not None and self.of_call(scope, name, callees(self.view, scope, name))

    def block_ends(self, scope: Scope, body: list[ast.stmt]) -> bool:
        return any(self._statement_ends(scope, statement) for statement in reversed(body))

    def _statement_ends(self, scope: Scope, node: Any) -> bool:
        kind = type(node)
        if kind in (ast.Expr, ast.Return):
            return divides_by_zero(node.value) or self._is_final_call(scope, node.value)
        if kind is ast.Assert:
            return type(node.test) is ast.Constant and not node.test.value
        if kind is ast.While:
            is_endless = type(node.test) is ast.Constant and bool(node.test.value)
            return is_endless and not any(
                isinstance(n, ast.Break) for n in own_statements(node.body)
            )
        if kind is ast.If:
            branches = [node.orelse, node.body]
        elif kind in (ast.With, ast.AsyncWith):
            branches = [node.body]
        elif kind in (ast.Try, ast.TryStar):
            if self.block_ends(scope, node.finalbody):
                return True
            branches = [node.body + node.orelse, *(handler.body for handler in node.handlers)]
        elif kind is ast.Match and type(node.cases[-1].pattern) is ast.MatchAs:
            branches = [case.body for case in node.cases]
        else:
            return kind in (ast.Raise, Broken)
        return all(self.block_ends(scope, branch) for branch in branches)


def _is_argument_parser(scope: Scope, receiver: str) -> bool:
    cls = class_of_self(scope.owner(receiver), receiver)
    bases = map(last_name, cls.node.bases) if cls else ()
    return "parser" in receiver.lower() or not library.ARGUMENT_PARSERS.isdisjoint(bases)


def divides_by_zero(node: Any) -> bool:
    return (
        type(node) is ast.BinOp
        and type(node.op) in (ast.Div, ast.FloorDiv)
        and type(node.left) is type(node.right) is ast.Constant
        and node.right.value == 0
    )


def _is_abstract(body: list[ast.stmt]) -> bool:
    raised: Any = getattr(body[-1], "exc", None)
    name = raised and last_name(getattr(raised, "func", raised))
    return name == "NotImplementedError" and len(body) <= 2


def _proof(endings: _Endings, function: Scope, name: str) -> tuple[tuple[str, ...], str] | None:
    """Only the checks that a function opens with count."""
    if function.type != s.FUNCTION or function.yields:
        return None
    tests: list[ast.expr] = []
    for node in function.node.body:
        if type(node) is ast.Assert:
            tests.append(node.test)
        elif type(node) is ast.If and not node.orelse and endings.block_ends(function, node.body):
            tests.append(ast.UnaryOp(ast.Not(), node.test))
        elif type(node) not in (ast.Expr, ast.Assign):
            break
    is_stable = {name: roles == s.PARAMETER for name, roles in function.bound.items()}
    tests = [
        test
        for test in tests
        if all(is_stable.get(getattr(node, "id", ""), True) for node in ast.walk(test))
    ]
    if not tests:
        return None
    arguments = function.node.args
    parameters = tuple(each.arg for each in arguments.posonlyargs + arguments.args)
    if parameters and class_of_self(function, parameters[0]) and "." not in name:
        parameters = parameters[1:]
    return parameters, " and ".join(f"({ast.unparse(test)})" for test in tests)


def _may_reraise(function: Scope) -> bool:
    last = function.node.body[-1] if function.type == s.FUNCTION else None
    return type(last) is ast.Raise and (last.exc is None or last_name(last.exc) in function.bound)


def _changes(function: Scope) -> set[str]:
    changed = function.declared.keys() & function.bound
    if function.type == s.FUNCTION and class_of_self(function, "self"):
        targets = [
            part
            for node in own_statements(function.node.body)
            if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Delete)
            for target in getattr(node, "targets", None) or [vars(node)["target"]]
            for part in getattr(target, "elts", [target])
        ]
        changed |= {name for name in map(dotted_name, targets) if name and name[:5] == "self."}
    return changed


def swallows(view: View, scope: Scope, name: str) -> bool:
    """Whether the context manager that this call makes can stop an exception."""
    if full_name(view, scope, name).rpartition(".")[2] in library.SUPPRESSES:
        return True
    return any(_swallowers(view, definitions(view, scope.owner(name), name)))


def _swallowers(view: View, managers: list[Scope]) -> Iterator[bool]:
    for manager in managers:
        if manager.type == s.CLASS:
            for method in methods(view, manager, "__exit__") + methods(view, manager, "__aexit__"):
                yield any(
                    type(node) is ast.Return and _may_be_true(node.value)
                    for node in own_statements(getattr(method.node, "body", ()))
                    if method.type == s.FUNCTION
                )
        elif manager.yields and decorators(manager):
            endings = _Endings(view)
            for node in own_statements(manager.node.body):
                if type(node) is ast.Try and ast.Yield in map(type, own_nodes(node.body)):
                    yield not all(
                        endings.block_ends(manager, handler.body)
                        or is_named_like_an_exit(view, manager, final_callee(handler.body) or "")
                        for handler in node.handlers
                    )


def _may_be_true(value: ast.expr | None) -> bool:
    if type(value) is ast.Call:
        return last_name(value.func) in ("issubclass", "isinstance")
    return bool(value.value) if type(value) is ast.Constant else value is not None


def module_constant(view: View, scope: Scope, name: str) -> str | None:
    """The source of a number or a literal collection that the module binds once."""
    module = view.module
    roles = module.scope.bound.get(name)
    if roles not in (s.ASSIGN, s.ANNOTATED_ASSIGN) or scope.owner(name).parent:
        return None
    bindings = module.scope.bindings(name)
    statement: Any = ancestors(module.tree, bindings[0][2])[0]
    if len(bindings) > 1 or name in module.global_roles or not isinstance(statement, ast.stmt):
        return None
    value: Any = vars(statement)["value"]
    if type(value) is ast.Constant:
        return hex(value.value) if type(value.value) is int else None
    # Only a name in capitals says that a list or a dictionary is left as it is.
    inner = value.args[0] if type(value) is ast.Call and len(value.args) == 1 else value
    items: Any = inner.keys if type(inner) is ast.Dict else getattr(inner, "elts", None)
    if not items or not (name.isupper() or type(value) is ast.Tuple):
        return None
    if len(items) > _LONGEST_CONSTANT or not all(map(_is_plain, items)):
        return "(_, _)" if inner is value and type(items[0]) is not ast.Starred else None
    return ast.unparse(ast.Tuple(items) if inner is value else value)


def _is_plain(node: ast.AST | None) -> bool:
    return type(node) is ast.Constant or bool(node and dotted_name(node))


def values_of_parameter(view: View, function: Scope, name: str) -> str | None:
    """The source of a tuple of all that its annotation allows: a `Literal`, a bool or an enum."""
    arguments = header_of(function).args
    for each in arguments.posonlyargs + arguments.args + arguments.kwonlyargs:
        if each.arg == name and each.annotation and function.parent:
            values = _values_of_type(view, function.parent, each.annotation, depth=3)
            return (values and f"({', '.join(values)},)") or None
    return None


def _values_of_type(view: View, scope: Scope, node: ast.expr, depth: int) -> list[str]:
    if type(node) is ast.Subscript and last_name(node.value) == "Literal":
        return [ast.unparse(item) for item in getattr(node.slice, "elts", [node.slice])]
    if type(node) is not ast.Name or not depth:
        return []
    if node.id == "bool":
        return ["True", "False"]
    owner = scope.owner(node.id)
    for cls in definitions(view, owner, node.id):
        if cls.type == s.CLASS and any("Enum" in (last_name(b) or "") for b in cls.node.bases):
            members = [name for name, roles in cls.bound.items() if roles == s.ASSIGN]
            return [f"{node.id}.{name}" for name in members if name[0] != "_"]
    bindings = owner.bindings(node.id)
    if len(bindings) == 1 and bindings[0][1] & (s.ASSIGN | s.ANNOTATED_ASSIGN | s.ALIAS_DEF):
        alias = getattr(ancestors(owner.node, bindings[0][2])[0], "value", None)
        return _values_of_type(view, owner, alias, depth - 1) if alias else []
    return []
