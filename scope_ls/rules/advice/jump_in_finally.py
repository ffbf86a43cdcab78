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

## Fixed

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
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.scope import FUNCTION, IN_FINALLY, IN_LOOP
from scope_ls.semantics.scopes.unit import Candidate

RULE = Rule(__name__, __doc__, INFO, None)


@RULE.on(ast.Return, ast.Break, ast.Continue)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    kinds = [frame.kind for frame in candidate.frame.outward()] if candidate.frame else []
    if type(candidate.node) is ast.Return:
        left = kinds if candidate.scope.type == FUNCTION else []
    else:
        left = kinds[: kinds.index(IN_LOOP)] if IN_LOOP in kinds else []
    if IN_FINALLY in left:
        keyword = type(candidate.node).__name__.lower()
        message = f"'{keyword}' in a 'finally' block discards any exception on its way out"
        yield RULE.finding(context.unit.span(candidate.node), message)
