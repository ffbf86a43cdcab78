"""`await`, `async for`, `async with` or an async comprehension outside an `async def`.

Only a coroutine can be suspended. A `def`, a lambda or a class inside an `async def` is not one.
Notebooks allow these forms at the top level.

## Example

```python
def fetch(session):
    return await session.get()
```

## Fixed

```python
async def fetch(session):
    return await session.get()
```
"""

import ast
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._places import first_line
from scope_ls.rules.findings import ERROR, Finding, Related
from scope_ls.semantics import versions
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.collect.candidates import AsyncComprehension
from scope_ls.semantics.scopes.unit import Candidate

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.AsyncFor, ast.AsyncWith)
def check_statement(candidate: Candidate, context: Context) -> Iterator[Finding]:
    keyword = "for" if type(candidate.node) is ast.AsyncFor else "with"
    yield from _report(
        candidate, context, candidate.node, f"'async {keyword}' outside async function"
    )


@RULE.on(ast.Await)
def check_await(candidate: Candidate, context: Context) -> Iterator[Finding]:
    if candidate.scope.type in (s.MODULE, s.CLASS):
        yield from _report(candidate, context, candidate.node, "'await' outside function")
    elif candidate.scope.type in (s.FUNCTION, s.LAMBDA):
        yield from _report(candidate, context, candidate.node, "'await' outside async function")


@RULE.on(AsyncComprehension)
def check_comprehension(candidate: Candidate, context: Context) -> Iterator[Finding]:
    if context.target >= versions.NESTED_ASYNC_COMPREHENSIONS:
        is_allowed = candidate.scope.type in s.COMPREHENSIONS
    else:
        is_allowed = candidate.scope.awaits
    if not is_allowed:
        message = "asynchronous comprehension outside of an asynchronous function"
        yield from _report(candidate, context, candidate.node.node, message)


def _report(
    candidate: Candidate, context: Context, node: ast.AST, message: str
) -> Iterator[Finding]:
    scope, unit = candidate.scope, context.unit
    if scope.type == s.MODULE and context.options.is_notebook:
        return
    if candidate.is_compiled or context.target >= versions.CHECKS_WHILE_COLLECTING:
        related = []
        if scope.type in (s.FUNCTION, s.LAMBDA):
            related.append(Related(first_line(unit, scope.node), f"this {scope.type} is not async"))
        yield RULE.finding(first_line(unit, node), message, related)
