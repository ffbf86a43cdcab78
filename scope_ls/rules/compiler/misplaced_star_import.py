"""`from module import *` inside a function or class.

The compiler must know every name of a function or class body, and a star hides them.

## Example

```python
def hypotenuse(a, b):
    from math import *
    return hypot(a, b)
```

## Fixed

```python
def hypotenuse(a, b):
    from math import hypot
    return hypot(a, b)
```
"""

import ast
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, Finding
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.unit import Candidate

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.ImportFrom)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    alias = candidate.node.names[0]
    if alias.name == "*" and candidate.scope.type != s.MODULE:
        yield RULE.finding(context.unit.span(alias), "import * only allowed at module level")
