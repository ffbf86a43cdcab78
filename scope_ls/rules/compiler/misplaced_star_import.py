"""`from module import *` inside a function or class.

The compiler must know every name of a function or class body, and a star hides them.

## Example

```python
def hypotenuse(a, b):
    from math import *
    return hypot(a, b)
```

## Mended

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
from scope_ls.semantics import scope as s
from scope_ls.semantics.questions import Context
from scope_ls.semantics.unit import Site

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.ImportFrom)
def check(site: Site, context: Context) -> Iterator[Finding]:
    alias = site.node.names[0]
    if alias.name == "*" and site.scope.type != s.MODULE:
        yield RULE.finding(context.unit.span(alias), "import * only allowed at module level")
