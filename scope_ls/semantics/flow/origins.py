"""Where the values of a function's variables come from, whatever the order of its statements."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from scope_ls.semantics.queries import Queries, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.summaries import library
from scope_ls.syntax.tree import last_name, own_nodes


class Origin(NamedTuple):
    """A value that a variable is given, or that goes into it."""

    target: ast.Name
    value: ast.expr


class Origins:
    def __init__(self, queries: Queries, host: Scope) -> None:
        self.queries = queries
        self.host = host

    def of(self, name: str) -> list[Origin]:
        return self.queries.query(_origins, self.host, name)

    def variables_in(self, nodes: list[Any]) -> set[str]:
        names = {each.id for node in nodes for each in ast.walk(node) if type(each) is ast.Name}
        return {name for name in names if self.host.bound.get(name, 0) & ~(s.IMPORT | s.DEF)}

    def with_sources(self, names: set[str]) -> set[str]:
        """These variables, and all that they are computed from."""
        found, pending = set(names), list(names)
        while pending:
            new = self.variables_in([each.value for each in self.of(pending.pop())]) - found
            found |= new
            pending += new
        return found

    def parameters_behind(self, node: ast.AST) -> set[str]:
        return set(filter(self._is_parameter, self.with_sources(self.variables_in([node]))))

    def is_input(self, test: Any) -> bool:
        """Whether a test looks at an argument itself, or at a local cut from one or read in.

        An argument's members are that object's own state, and what an unknown function makes of it
        is the project's own value.
        """
        return any(self._is_input(name, test) for name in _plain_operands(test, into_calls=True))

    def _is_input(self, name: str, test: Any) -> bool:
        values = [each.value for each in self.of(name) if each.target.lineno < test.lineno]
        if self._is_given(name):
            return not values or not all(map(_is_opaque, values))
        if type(test) is ast.Call or not self.host.bound.get(name, 0) & (s.ASSIGN | s.WALRUS):
            return False
        return any(self._is_given(part) for each in values for part in _plain_operands(each))

    def _is_parameter(self, name: str) -> bool:
        return bool(self.host.bound.get(name, 0) & s.PARAMETER)

    def _is_given(self, name: str) -> bool:
        return name == "input" or (name not in ("self", "cls") and self._is_parameter(name))


def _origins(view: View, host: Scope, name: str) -> list[Origin]:
    return view.memo(host, _all_origins).get(name, [])


def _all_origins(host: Scope) -> dict[str, list[Origin]]:
    found: dict[str, list[Origin]] = {}
    for node in own_nodes(ast.iter_child_nodes(host.node)):
        for target, value in _flows(node):
            for each in ast.walk(target):
                if type(each) is ast.Name and (each is target or type(each.ctx) is ast.Store):
                    found.setdefault(each.id, []).append(Origin(each, value))
    return found


def _flows(node: Any) -> Iterator[tuple[ast.expr, ast.expr]]:
    if type(node) is ast.Assign:
        yield from ((target, node.value) for target in node.targets)
    elif isinstance(node, ast.For | ast.AsyncFor):
        yield node.target, node.iter
    elif isinstance(node, ast.AnnAssign | ast.AugAssign | ast.NamedExpr) and node.value:
        yield node.target, node.value
    elif type(node) is ast.Call and getattr(node.func, "attr", "") in library.CHANGES_ITEMS:
        yield vars(node.func)["value"], node


def _is_opaque(node: ast.AST) -> bool:
    return type(node) is ast.Call and last_name(node.func) not in library.CUTS_FROM_VALUE


def _is_member(node: ast.AST) -> bool:
    if type(node) is ast.Subscript:
        return type(node.slice) is ast.Constant and type(node.slice.value) is str
    return type(node) is ast.Attribute and node.attr not in library.METHODS_OF_VALUES


def _plain_operands(node: ast.AST, into_calls: bool = False) -> Iterator[str]:
    if type(node) is ast.Name:
        yield node.id
    elif not _is_member(node) and (into_calls or not _is_opaque(node)):
        for child in ast.iter_child_nodes(node):
            yield from _plain_operands(child, into_calls)
