"""A `nonlocal` statement outside every function and class.

At the top level there is no enclosing function, and each name is already the module's.

## Example

```python
nonlocal total
total = 0
```

## Fixed

```python
total = 0
```
"""

import ast
from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._declarations import unopposed_nonlocals
from scope_ls.rules.findings import ERROR, SAFE, Finding, Fix
from scope_ls.rules.fixes.statements import remove_statement
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.unit import Candidate

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.Nonlocal)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    if candidate.scope.type == s.MODULE and any(unopposed_nonlocals(candidate, context)):
        message = "nonlocal declaration not allowed at module level"
        yield RULE.finding(
            context.unit.span(candidate.node), message, propose_fixes=partial(_fixes, candidate)
        )


def _fixes(candidate: Candidate) -> Iterator[Fix]:
    yield Fix(
        "Remove the declaration", remove_statement(candidate.scope.unit, candidate.node), SAFE
    )
