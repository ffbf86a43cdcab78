"""Code around a read which shows that the author knows that the name may be missing."""

import ast
from typing import Any

from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes.scope import Scope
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


def has_fallback(chain: list[Any]) -> bool:
    """Whether the read opens a `try` whose broad handler goes on without raising."""
    statement = next((each for each in chain if isinstance(each, ast.stmt)), None)
    outer = chain[chain.index(statement) + 1 :][:1] if statement else []
    if not outer or type(outer[0]) is not ast.Try or isinstance(statement, _FUNCTIONS):
        return False
    leading = [each for each in outer[0].body if not isinstance(each, ast.Import | ast.ImportFrom)]
    return leading[:1] == [statement] and any(
        (not handler.type or last_name(handler.type) in ("Exception", "BaseException"))
        and type(handler.body[-1]) is not ast.Raise
        for handler in outer[0].handlers
    )
