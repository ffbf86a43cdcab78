"""Which argument of a call goes to which parameter."""

import ast
from collections.abc import Sequence

from scope_ls.semantics.scopes.scope import Scope


def positional_names(function: Scope) -> tuple[str, ...]:
    arguments = function.node.args
    return tuple(each.arg for each in arguments.posonlyargs + arguments.args)


def defaults_of(function: Scope) -> dict[str, ast.expr]:
    arguments = function.node.args
    pairs = [
        *zip(reversed(positional_names(function)), reversed(arguments.defaults), strict=False),
        *zip([each.arg for each in arguments.kwonlyargs], arguments.kw_defaults, strict=True),
    ]
    return {name: default for name, default in pairs if default}


def passed_by(
    call: ast.Call, positional: Sequence[str], is_plain: bool = False
) -> dict[str, ast.expr]:
    """By parameter. `self` gets the receiver or the new object, unless the function `is_plain`."""
    given: list[ast.expr] = list(call.args)
    if tuple(positional[:1]) in (("self",), ("cls",)) and not is_plain:
        given.insert(0, call.func.value if type(call.func) is ast.Attribute else call)
    passed = dict(zip(positional, given, strict=False))
    return passed | {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
