"""`return` outside a function, or with a value in an async generator.

A module or class body has no caller to return to. An `async def` that yields is read with
`async for`, which has no place for a result.

## Example

```python
async def numbers():
    yield 1
    return 2
```

## Fixed

```python
async def numbers():
    yield 1
    yield 2
```
"""

import ast
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, Finding, Related
from scope_ls.semantics import versions
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.collect.candidates import AsyncGenerator
from scope_ls.semantics.scopes.unit import Candidate
from scope_ls.syntax.tree import own_nodes, own_statements, start_of

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")
_YIELDS = (ast.Yield, ast.YieldFrom)


@RULE.on(ast.Return)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    if candidate.scope.type != s.FUNCTION:
        yield RULE.finding(context.unit.span(candidate.node), "'return' outside function")


@RULE.on(AsyncGenerator)
def check_async_generator(candidate: Candidate, context: Context) -> Iterator[Finding]:
    if not candidate.scope.is_async_function and context.target >= versions.CHECKS_WHILE_COLLECTING:
        return  # the compiler stops at the `await`
    unit, function = context.unit, candidate.node.node
    for node in own_statements(function.body):
        if type(node) is ast.Return and node.value:
            yields = sorted(
                (each for each in own_nodes(function.body) if isinstance(each, _YIELDS)),
                key=start_of,
            )
            related = [Related(unit.span(each), "this makes it a generator") for each in yields]
            message = "'return' with value in async generator"
            yield RULE.finding(unit.span(node), message, related[:1])
