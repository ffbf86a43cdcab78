"""Code around a read which shows that the author knows that the name may be missing."""

import ast
from typing import Any

from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.tree import ancestors, last_name

_LOOKS = frozenset({"locals", "globals", "vars", "dir", "hasattr", "__builtins__"})
_BROAD = ("Exception", "BaseException")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def names_any(types: list[Any], wanted: tuple[str, ...]) -> bool:
    listed = [item for each in types if each for item in getattr(each, "elts", [each])]
    return any(last_name(each) in wanted for each in listed)


def is_caught(chain: list[Any], node: ast.AST, raises: str, or_name_error: bool = True) -> bool:
    """Whether a handler around the read, given by its ancestors, asks for this error by name."""
    wanted = ("NameError", raises) if or_name_error else (raises,)
    for parent in chain:
        if isinstance(parent, ast.Try | ast.TryStar) and node in parent.body:
            if names_any([handler.type for handler in parent.handlers], wanted):
                return True
        elif isinstance(parent, ast.With) and node in parent.body:
            managers = [item.context_expr for item in parent.items]
            if any(type(each) is ast.Call and names_any(each.args, wanted) for each in managers):
                return True
        elif isinstance(node, _FUNCTIONS):
            return type(parent) is ast.Call and names_any(parent.args, wanted)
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


def fallback_around(chain: list[Any], node: ast.AST) -> Any:
    """The statement around a read whose broad handler goes on without raising, if there is one."""
    for parent in chain:
        if isinstance(node, _FUNCTIONS):
            break
        if type(parent) is ast.Try and node in parent.body:
            going_on = [each for each in parent.handlers if type(each.body[-1]) is not ast.Raise]
            if any(not each.type or names_any([each.type], _BROAD) for each in going_on):
                return parent
        elif type(parent) is ast.With and node in parent.body:
            managers = [item.context_expr for item in parent.items]
            if any(type(each) is ast.Call and names_any(each.args, _BROAD) for each in managers):
                return parent
        node = parent
    return None


def opens(statement: Any, chain: list[Any]) -> bool:
    """Whether the read with these ancestors is in the block's first statement, imports aside."""
    leading = [each for each in statement.body if not isinstance(each, ast.Import | ast.ImportFrom)]
    return next(each for each in chain if isinstance(each, ast.stmt)) in leading[:1]
