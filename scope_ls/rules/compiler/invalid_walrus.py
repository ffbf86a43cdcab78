"""A `:=` in a comprehension that has no variable it may bind.

In a comprehension, `:=` binds in the enclosing function or module. So it cannot take the name of
a loop variable, or be used where the enclosing scope is a class or a type definition. It is never
allowed in the iterable after `in`.

## Example

```python
doubled = [(n := n * 2) for n in range(3)]
```

## Fixed

```python
doubled = [(last := n * 2) for n in range(3)]
```
"""

import ast
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, Finding, Related
from scope_ls.semantics import versions
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.collect.candidates import Walrus
from scope_ls.semantics.scopes.occurrences import Occurrence, occurrences
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Candidate
from scope_ls.syntax.tree import ancestors, contains, start_of

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")

_CANNOT_BIND_IN = {
    s.CLASS: "in a class body",
    s.TYPE_ALIAS: "in a type alias",
    s.TYPE_VARIABLE: "in a TypeVar bound",
    s.TYPE_PARAMETERS: "within the definition of a generic",
}


@RULE.on(Walrus)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    walrus, scope, unit = candidate.node.node, candidate.scope, context.unit
    if scope.type in s.SEES_CLASS:
        return  # that is `invalid-annotation`
    if candidate.node.iterable:
        message = "assignment expression cannot be used in a comprehension iterable expression"
        yield RULE.finding(unit.span(walrus), message)
    elif scope.type in s.COMPREHENSIONS and (finding := _in_comprehension(walrus, scope)):
        yield finding


def _in_comprehension(walrus: ast.NamedExpr, scope: Scope) -> Finding | None:
    unit, name, home = scope.unit, walrus.target.id, scope.walrus_home
    span = unit.span(walrus.target)
    if variable := _earlier_variable(walrus, scope):
        message = f"assignment expression cannot rebind comprehension iteration variable '{name}'"
        return RULE.finding(span, message, [Related(variable.span, "the loop binds it here")])
    if place := _CANNOT_BIND_IN.get(home.type):
        message = f"assignment expression within a comprehension cannot be used {place}"
        return RULE.finding(span, message)
    for each in _in_targets(scope, scope.mangle(name)):
        if each.node is walrus.target or not _is_met_before(each, walrus):
            message = "comprehension inner loop cannot rebind assignment expression target"
            related = [Related(span, "':=' binds it here")]
            return RULE.finding(each.span, f"{message} '{each.node.id}'", related)
    return None


def _earlier_variable(walrus: ast.NamedExpr, scope: Scope) -> Occurrence | None:
    target, home, name = scope.unit.dialect.target, scope.walrus_home, walrus.target.id
    if target >= versions.WALRUS_LOOKUP_IS_MANGLED:
        name = scope.mangle(name)
    while scope is not home and scope.parent:
        for each in _in_targets(scope, name) if scope.type in s.COMPREHENSIONS else ():
            is_variable = each.role == s.FOR_TARGET or (
                each.role == s.READ and target < versions.WALRUS_MAY_REBIND_TARGET_OPERAND
            )
            if is_variable and _is_met_before(each, walrus):
                return each
        scope = scope.parent
    return None


def _in_targets(scope: Scope, name: str) -> list[Occurrence]:
    """Where the name stands between a `for` and its `in`."""
    nodes = {node for clause in scope.node.generators for node in ast.walk(clause.target)}
    return [each for each in occurrences(scope) if each.name == name and each.node in nodes]


def _is_met_before(variable: Occurrence, walrus: ast.NamedExpr) -> bool:
    """The compiler takes the clauses in order, and then the element, which is written first."""
    first_target = variable.scope.node.generators[0].target
    return not start_of(first_target) <= start_of(walrus) < start_of(variable.node) or any(
        hasattr(each, "generators") and contains(each.generators[0].iter, variable.node)
        for each in ancestors(variable.scope.node, walrus)
    )
