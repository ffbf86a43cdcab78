"""`await`, `async for`, `async with` or an async comprehension outside an `async def`.

Only a coroutine can be suspended. A `def`, a lambda or a class inside an `async def` is not one.
Notebooks allow these forms at the top level.

## Example

```python
def fetch(session):
    return await session.get()
```

## Mended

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
from scope_ls.semantics import scope as s
from scope_ls.semantics import versions
from scope_ls.semantics.collect.suspects import AsyncComprehension
from scope_ls.semantics.questions import Context
from scope_ls.semantics.unit import Site

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.AsyncFor, ast.AsyncWith)
def check_statement(site: Site, context: Context) -> Iterator[Finding]:
    keyword = "for" if type(site.node) is ast.AsyncFor else "with"
    yield from _report(site, context, site.node, f"'async {keyword}' outside async function")


@RULE.on(ast.Await)
def check_await(site: Site, context: Context) -> Iterator[Finding]:
    if site.scope.type in (s.MODULE, s.CLASS):
        yield from _report(site, context, site.node, "'await' outside function")
    elif site.scope.type in (s.FUNCTION, s.LAMBDA):
        yield from _report(site, context, site.node, "'await' outside async function")


@RULE.on(AsyncComprehension)
def check_comprehension(site: Site, context: Context) -> Iterator[Finding]:
    if context.target >= versions.NESTED_ASYNC_COMPREHENSIONS:
        is_allowed = site.scope.type in s.COMPREHENSIONS
    else:
        is_allowed = site.scope.awaits
    if not is_allowed:
        message = "asynchronous comprehension outside of an asynchronous function"
        yield from _report(site, context, site.node.node, message)


def _report(site: Site, context: Context, node: ast.AST, message: str) -> Iterator[Finding]:
    scope, unit = site.scope, context.unit
    if scope.type == s.MODULE and context.options.is_notebook:
        return
    if site.is_compiled or context.target >= versions.CHECKS_WHILE_COLLECTING:
        related = []
        if scope.type in (s.FUNCTION, s.LAMBDA):
            related.append(Related(first_line(unit, scope.node), f"this {scope.type} is not async"))
        yield RULE.finding(first_line(unit, node), message, related)
