"""A pattern that matches everything, with other patterns after it.

A bare name in a pattern does not compare with the variable of that name: it captures whatever is
there. To compare, use a dotted name or a guard.

## Example

```python
RED = 1

match 2:
    case RED:
        print("red")
    case _:
        print("other")
```

## Fixed

```python
RED = 1

match 2:
    case colour if colour == RED:
        print("red")
    case _:
        print("other")
```
"""

import ast
from collections.abc import Iterator
from itertools import pairwise

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._patterns import all_patterns
from scope_ls.rules.findings import ERROR, Finding, Related
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.unit import Candidate

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.Match)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    pairs = [
        (case.pattern, after.pattern)
        for case, after in pairwise(candidate.node.cases)
        if not case.guard
    ]
    for each in all_patterns(candidate.node):
        if type(each) is ast.MatchOr:
            pairs += pairwise(each.patterns)
    for pattern, following in pairs:
        if catch_all := _catch_all(pattern):
            culprit = f"name capture {catch_all.name!r}" if catch_all.name else "wildcard"
            yield RULE.finding(
                context.unit.span(catch_all),
                f"{culprit} makes remaining patterns unreachable",
                [Related(context.unit.span(following), "this pattern could never match")],
            )


def _catch_all(pattern: ast.pattern) -> ast.MatchAs | None:
    if type(pattern) is ast.MatchOr:
        return _catch_all(pattern.patterns[-1])
    if type(pattern) is ast.MatchAs:
        return _catch_all(pattern.pattern) if pattern.pattern else pattern
    return None
