"""An expression that an annotation, a type alias or a generic's header cannot hold.

These are evaluated later, or in a hidden function of their own, so `yield`, `await` and `:=` could
not act on the scope in which they are written. Ordinary annotations follow this rule from Python
3.14, or under `from __future__ import annotations`. Inside a class, Python 3.12 also refuses a
lambda or a comprehension in a type alias or a generic's header.

## Example

```python
from __future__ import annotations

def scale(factor: (Number := float)) -> Number:
    return factor * 2
```

## Fixed

```python
from __future__ import annotations

Number = float

def scale(factor: Number) -> Number:
    return factor * 2
```
"""

import ast
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, Finding
from scope_ls.semantics import versions
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.collect.candidates import ScopeInAnnotation, Walrus
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Candidate
from scope_ls.semantics.versions import Version

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")

_FORMS = {ast.NamedExpr: "named", ast.Yield: "yield", ast.YieldFrom: "yield", ast.Await: "await"}
_PLACES = {
    s.ANNOTATION: "an annotation",
    s.TYPE_ALIAS: "a type alias",
    s.TYPE_VARIABLE: "a TypeVar bound",
    s.TYPE_PARAMETERS: "the definition of a generic",
}


@RULE.on(Walrus, ast.Yield, ast.YieldFrom, ast.Await)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    if candidate.scope.type not in s.SEES_CLASS:
        return
    node = candidate.node.node if type(candidate.node) is Walrus else candidate.node
    form, place = f"{_FORMS[type(node)]} expression", _place(candidate.scope, context.target)
    message = f"{form} cannot be used within {place}"
    if context.target < versions.ANNOTATION_ERRORS_REWORDED:
        message = f"'{form}' can not be used within {place}"
    yield RULE.finding(context.unit.span(node), message)


def _place(scope: Scope, target: Version) -> str:
    if scope.type != s.TYPE_VARIABLE or target < versions.TYPE_VARIABLE_PART_NAMED:
        return _PLACES[scope.type]
    assert scope.parent
    for parameter in scope.parent.node.type_params:
        if parameter.default_value is scope.node:
            return f"a {type(parameter).__name__} default"
    return "a TypeVar constraint" if type(scope.node) is ast.Tuple else _PLACES[scope.type]


@RULE.on(ScopeInAnnotation)
def check_inner_scope(candidate: Candidate, context: Context) -> Iterator[Finding]:
    refuses = (
        versions.TYPE_PARAMETER_LISTS <= context.target < versions.SCOPES_IN_CLASS_ANNOTATION_SCOPES
    )
    if refuses and candidate.scope.type != s.ANNOTATION and candidate.scope.visible_class:
        node = candidate.node.node
        form = "lambda" if isinstance(node, ast.Lambda) else "comprehension"
        message = f"Cannot use {form} in annotation scope within class scope"
        yield RULE.finding(context.unit.span(node), message)
