"""Summaries of this file's functions. Cheap tests keep most of them from needing a graph."""

import ast
from typing import Any

from scope_ls.semantics.dependencies import by_name
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import class_of_self, decorators, header_of
from scope_ls.semantics.scopes.referents import Referent, methods, qualified_name, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.summaries.summary import Summary
from scope_ls.syntax.nodes import Broken
from scope_ls.syntax.tree import dotted_name, last_name, own_statements, statement_call

_NEVER = ("NoReturn", "Never")
_MAY_STOP = (ast.Raise, ast.Assert, ast.While, Broken)
_LEAVES_BODY_ALONE = frozenset(
    {
        *("functools.cache", "functools.lru_cache", "functools.wraps"),
        *("builtins.staticmethod", "builtins.classmethod", "builtins.property"),
    }
)


def summarise(view: View, functions: list[Scope], depth: int, wants_proof: bool = False) -> Summary:
    """Of a call that runs one of these functions."""
    if len(functions) == 1:
        return view.cached(_summarise, functions[0], depth, wants_proof)
    each = [view.cached(_summarise, function, depth, False) for function in functions]
    return Summary(
        never_returns=bool(each) and all(summary.never_returns for summary in each),
        assigns=tuple(sorted({key for summary in each for key in summary.assigns})),
    )


@by_name
def _summarise(view: View, function: Scope, depth: int, wants_proof: bool) -> Summary:
    summary = Summary(assigns=view.memo(function, _assigned))
    if function.yields or function.type == s.CLASS:
        return summary
    returns = getattr(header_of(function), "returns", None)
    if returns and (last_name(returns) or getattr(returns, "value", None)) in _NEVER:
        return summary._replace(never_returns=True)
    may_prove = wants_proof and any(roles == s.PARAMETER for roles in function.bound.values())
    if not depth or (view.memo(function, _has_plain_return) and not may_prove):
        return summary
    if _is_abstract(function) or not _may_stop(view, function, depth - 1):
        return summary
    from scope_ls.semantics.summaries.returns import returns_of

    never_returns, proof = returns_of(view, function, depth - 1, may_prove)
    return summary._replace(never_returns=never_returns, proof=proof)


def _statements(function: Scope) -> list[Any]:
    body = function.node.body
    return [ast.Expr(body)] if function.type == s.LAMBDA else list(own_statements(body))


def _has_plain_return(function: Scope) -> bool:
    return any(
        type(each) is ast.Return and not statement_call(each) for each in _statements(function)
    )


def _may_stop(view: View, function: Scope, depth: int) -> bool:
    """Whether any statement may end the function by an exception that the text shows."""
    from scope_ls.semantics.summaries.callees import describe_callee

    statements = _statements(function)
    if any(type(each) in _MAY_STOP for each in statements):
        return True
    # `1 / 0` is a way to raise.
    return any(
        type(each) is ast.Expr and type(each.value) is ast.BinOp for each in statements
    ) or any(
        describe_callee(view, function, spelling(call.func), depth).summary.never_returns
        for call in filter(None, map(statement_call, statements))
    )


def _is_abstract(function: Scope) -> bool:
    body = function.node.body if function.type == s.FUNCTION else []
    raised: Any = getattr(body[-1], "exc", None) if 0 < len(body) <= 2 else None
    return bool(raised) and last_name(getattr(raised, "func", raised)) == "NotImplementedError"


def _assigned(function: Scope) -> tuple[str, ...]:
    changed = function.declared.keys() & function.bound
    if class_of_self(function, "self"):
        targets = [
            part
            for node in own_statements(function.node.body)
            if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Delete)
            for target in getattr(node, "targets", None) or [vars(node)["target"]]
            for part in getattr(target, "elts", [target])
        ]
        changed |= {name for name in map(dotted_name, targets) if name and name[:5] == "self."}
    return tuple(sorted(changed))


def runs_as_written(view: View, function: Scope) -> bool:
    """Whether no decorator may put something else in its place."""
    return not function.parent or all(
        qualified_name(view, function.parent, spelling(each)) in _LEAVES_BODY_ALONE
        for each in decorators(function)
    )


def swallows(view: View, manager: Referent) -> bool:
    """Whether a context manager of this file can stop an exception."""
    for method in (
        *methods(view, manager.classes, "__exit__"),
        *methods(view, manager.classes, "__aexit__"),
    ):
        results = [each.value for each in _statements(method) if type(each) is ast.Return]
        if any(_may_be_true(view, method, each) for each in results):
            return True
    for function in manager.scopes:
        has_handler = function.yields and any(
            getattr(each, "handlers", ()) for each in _statements(function)
        )
        if has_handler and decorators(function):
            from scope_ls.semantics.summaries.returns import goes_on_after_exception

            return view.cached(goes_on_after_exception, function)
    return False


def _may_be_true(view: View, scope: Scope, value: ast.expr | None) -> bool:
    if type(value) is ast.Call:
        name = qualified_name(view, scope, spelling(value.func))
        return name in ("builtins.issubclass", "builtins.isinstance")
    return bool(value.value) if type(value) is ast.Constant else value is not None
