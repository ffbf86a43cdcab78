"""`yield` outside a function or inside a comprehension, or `yield from` in an `async def`.

`yield` suspends the function that it is written in. A comprehension is a scope of its own, apart
from its first iterable. An async generator passes on another's values with a loop.

## Example

```python
def lines(rows):
    [(yield row) for row in rows]
```

## Fixed

```python
def lines(rows):
    for row in rows:
        yield row
```
"""

import ast
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, Finding
from scope_ls.semantics import versions
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.unit import Candidate

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")

_COMPREHENSIONS = {
    ast.ListComp: "list comprehension",
    ast.SetComp: "set comprehension",
    ast.DictComp: "dict comprehension",
    ast.GeneratorExp: "generator expression",
}


@RULE.on(ast.Yield, ast.YieldFrom)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    scope, span = candidate.scope, context.unit.span(candidate.node)
    delegates = type(candidate.node) is ast.YieldFrom
    if scope.type in s.COMPREHENSIONS:
        yield RULE.finding(span, f"'yield' inside {_COMPREHENSIONS[type(scope.node)]}")
    elif scope.type in (s.MODULE, s.CLASS):
        is_named = delegates and context.target >= versions.YIELD_FROM_NAMED
        yield RULE.finding(span, f"'{'yield from' if is_named else 'yield'}' outside function")
    elif delegates and scope.is_async_function and candidate.is_compiled:
        yield RULE.finding(span, "'yield from' inside async function")
