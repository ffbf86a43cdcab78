"""Code around a read which shows that the author knows that the name may be missing."""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.semantics.flow.feasibility.version_tests import fixed_outcome, is_platform_test
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.semantics.versions import Version
from scope_ls.syntax.tree import ancestors, last_name

_LOOKS = frozenset({"locals", "globals", "vars", "dir", "hasattr", "__builtins__"})
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def names_error(types: list[Any], raises: str) -> bool:
    """A broader handler is no guard: it hides the fault rather than expects it."""
    listed = [item for each in types if each for item in getattr(each, "elts", [each])]
    return any(last_name(each) in ("NameError", raises) for each in listed)


def is_caught(chain: list[Any], node: ast.AST, raises: str) -> bool:
    """Whether a handler around the read, given by its ancestors, asks for this error by name."""
    for parent in chain:
        if isinstance(parent, ast.Try | ast.TryStar) and node in parent.body:
            if names_error([handler.type for handler in parent.handlers], raises):
                return True
        elif isinstance(parent, ast.With) and node in parent.body:
            managers = [item.context_expr for item in parent.items]
            if any(type(each) is ast.Call and names_error(each.args, raises) for each in managers):
                return True
        elif isinstance(node, _FUNCTIONS):
            return type(parent) is ast.Call and names_error(parent.args, raises)
        node = parent
    return False


def is_looked_up(view: View, scope: Scope, name: str) -> bool:
    """Whether the scope asks for the name in `locals()`, `globals()` or the like."""
    return name in view.memo(scope.host, _looked_up)


def _looked_up(host: Scope) -> set[object]:
    found: set[object] = set()
    if _LOOKS.isdisjoint(host.outer):
        return found
    for scope in host.unit.scopes:
        for node, _ in scope.reads() if scope.host is host else ():
            if node.id in _LOOKS:
                for parent in ancestors(host.unit.node, node):
                    if isinstance(parent, ast.Compare | ast.Call):
                        operands = getattr(parent, "args", None) or [getattr(parent, "left", None)]
                        found.update(each.value for each in operands if type(each) is ast.Constant)
    return found


def conditions(chain: list[Any], node: ast.AST) -> Iterator[tuple[ast.expr, bool]]:
    """The tests that decide whether a node runs, each with the outcome that lets it."""
    for parent in chain:
        if isinstance(parent, ast.If | ast.IfExp) and node is not parent.test:
            is_body = node is parent.body or (type(parent.body) is list and node in parent.body)
            yield parent.test, is_body
        elif type(parent) is ast.BoolOp:
            for earlier in parent.values[: parent.values.index(node)]:  # type: ignore[arg-type]
                yield earlier, type(parent.op) is ast.And
        if isinstance(parent, _FUNCTIONS) and type(parent.body) is list:
            for statement in parent.body:
                if statement is node:
                    break
                if type(statement) is ast.If and type(statement.body[-1]) in (
                    ast.Return,
                    ast.Raise,
                ):
                    yield statement.test, False
        node = parent


def tests_around(view: View, unit: Unit) -> list[tuple[ast.expr, bool]]:
    """The `conditions` under which a function is defined."""
    tree = view.module.tree
    return [] if unit.node is tree else list(conditions(ancestors(tree, unit.header), unit.header))


def never_runs(tests: list[tuple[ast.expr, bool]], target: Version) -> bool:
    return any(fixed_outcome(test, target) is (not lets) for test, lets in tests)


def runs_on_some_platforms(tests: list[tuple[ast.expr, bool]]) -> bool:
    return any(is_platform_test(test) for test, _ in tests)
