"""A type parameter that is repeated, out of order, reserved, or declared `nonlocal`.

Type parameters follow the rules of ordinary ones: distinct names, and those with defaults last.
They are constants, so inner functions may read them but not rebind them.

## Example

```python
# python: 3.12
def pair[T, T](left: T, right: T):
    return left, right
```

## Fixed

```python
# python: 3.12
def pair[T, U](left: T, right: U):
    return left, right
```
"""

import ast
from collections.abc import Iterator
from functools import partial
from typing import Any

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._declarations import unopposed_nonlocals
from scope_ls.rules.findings import ERROR, POSSIBLE, SAFE, Finding, Fix, Related
from scope_ls.rules.fixes.declarations import remove_declaration
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.collect.candidates import Generic
from scope_ls.semantics.scopes.occurrences import Occurrence, bindings_of
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Candidate

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(Generic)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    seen: dict[str, Any] = {}
    defaulted, unit = None, context.unit
    for node in candidate.node.owner.type_params:
        name, span = node.name, unit.span(node)
        if (first := seen.setdefault(candidate.scope.mangle(name), node)) is not node:
            related = Related(unit.span(first), f"'{first.name}' is already a type parameter")
            yield RULE.finding(span, f"duplicate type parameter '{name}'", [related])
        if name == "__classdict__":
            yield RULE.finding(span, f"reserved name '{name}' cannot be used for type parameter")
        if getattr(node, "default_value", None):
            defaulted = node
        elif defaulted:
            message = f"non-default type parameter '{name}' follows default type parameter"
            related = Related(unit.span(defaulted), f"'{defaulted.name}' has a default")
            yield RULE.finding(span, message, [related])


@RULE.on(ast.Nonlocal)
def check_nonlocal(candidate: Candidate, context: Context) -> Iterator[Finding]:
    for declared in unopposed_nonlocals(candidate, context):
        name = declared.name
        # A class's implicit cell does not hide a type parameter from this check.
        if candidate.scope.enclosing_owner(name).type not in (s.TYPE_PARAMETERS, s.CLASS):
            continue
        if parameter := context.query(_type_parameter, candidate.scope, name):
            yield RULE.finding(
                context.unit.span(candidate.node),
                f"nonlocal binding not allowed for type parameter '{name}'",
                [Related(parameter.span, f"'{name}' is a type parameter")],
                partial(_fixes, declared),
            )


def _type_parameter(view: View, scope: Scope, name: str) -> Occurrence | None:
    """A class variable of the same name on the way makes the compiler overlook the parameter."""
    while scope.parent and (name not in scope.bound or name in scope.declared):
        scope = scope.parent
    return next((each for each in bindings_of(scope, name) if each.role == s.TYPE_PARAMETER), None)


def _fixes(declared: Occurrence) -> Iterator[Fix]:
    yield remove_declaration(declared, POSSIBLE if declared.name in declared.scope.bound else SAFE)
