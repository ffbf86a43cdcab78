"""A pattern captures a name twice, or its alternatives capture different names.

After a match, each name of the pattern must have exactly one value. Repeating a name does not ask
for equal values: use a guard for that.

## Example

```python
match (1, 1):
    case (x, x):
        print("on the diagonal")
```

## Fixed

```python
match (1, 1):
    case (x, y) if x == y:
        print("on the diagonal")
```
"""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._patterns import blamed_after, subpatterns
from scope_ls.rules.compiler._places import on_line_of
from scope_ls.rules.findings import ERROR, Finding, Related
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Candidate
from scope_ls.syntax.source import Span

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.Match)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    for case in candidate.node.cases:
        yield from _capture(case.pattern, {}, candidate.scope)


def _capture(pattern: Any, captured: dict[str, Any], scope: Scope) -> Iterator[Finding]:
    """Add the pattern's names to `captured`, each with the node that captures it."""
    own: dict[str, Any] = {}
    if type(pattern) is ast.MatchOr:
        yield from _alternatives(pattern, own, scope)
    else:
        for child in subpatterns(pattern):
            yield from _capture(child, captured, scope)
        if name := getattr(pattern, "name", None) or getattr(pattern, "rest", None):
            own[name] = pattern
    for name, node in own.items():
        if (first := captured.setdefault(name, node)) is not node:
            blamed = blamed_after(pattern, scope.unit.dialect.target)
            yield RULE.finding(
                on_line_of(scope.unit, blamed, _span(name, node, scope)),
                f"multiple assignments to name {name!r} in pattern",
                [Related(_span(name, first, scope), f"'{name}' is first captured here")],
            )


def _alternatives(
    pattern: ast.MatchOr, captured: dict[str, Any], scope: Scope
) -> Iterator[Finding]:
    unit = scope.unit
    yield from _capture(pattern.patterns[0], captured, scope)
    for alternative in pattern.patterns[1:]:
        names: dict[str, Any] = {}
        yield from _capture(alternative, names, scope)
        if uneven := sorted(names.keys() ^ captured.keys()):
            blamed, nodes = (
                blamed_after(pattern, unit.dialect.target, alternative),
                names | captured,
            )
            yield RULE.finding(
                on_line_of(unit, blamed, unit.span(alternative)),
                "alternative patterns bind different names",
                [
                    Related(
                        _span(name, nodes[name], scope), f"not every alternative binds '{name}'"
                    )
                    for name in uneven
                ],
            )


def _span(name: str, node: ast.pattern, scope: Scope) -> Span:
    return Occurrence(scope.mangle(name), s.MATCH_CAPTURE, node, scope).span
