"""A `return`, `break` or `continue` that leaves a `finally` block.

It throws away the exception, or the `return`, that was on its way out. Python 3.14 warns of it.

## Example

```python
def load(read):
    try:
        data = read()
    finally:
        return None
```

## Mended

```python
def load(read):
    try:
        return read()
    except OSError:
        return None
```
"""

import ast
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import INFO, Finding
from scope_ls.semantics.questions import Context
from scope_ls.semantics.scope import FUNCTION, IN_FINALLY, IN_LOOP
from scope_ls.semantics.unit import Site

RULE = Rule(__name__, __doc__, INFO, None)


@RULE.on(ast.Return, ast.Break, ast.Continue)
def check(site: Site, context: Context) -> Iterator[Finding]:
    kinds = [frame.kind for frame in site.frame.outward()] if site.frame else []
    if type(site.node) is ast.Return:
        left = kinds if site.scope.type == FUNCTION else []
    else:
        left = kinds[: kinds.index(IN_LOOP)] if IN_LOOP in kinds else []
    if IN_FINALLY in left:
        keyword = type(site.node).__name__.lower()
        message = f"'{keyword}' in a 'finally' block discards any exception on its way out"
        yield RULE.finding(context.unit.span(site.node), message)
