"""A `nonlocal` statement outside every function and class.

At the top level there is no enclosing function, and each name is already the module's.

## Example

```python
nonlocal total
total = 0
```

## Mended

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
from scope_ls.rules.mending.statements import remove_statement
from scope_ls.semantics import scope as s
from scope_ls.semantics.questions import Context
from scope_ls.semantics.unit import Site

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.Nonlocal)
def check(site: Site, context: Context) -> Iterator[Finding]:
    if site.scope.type == s.MODULE and any(unopposed_nonlocals(site, context)):
        message = "nonlocal declaration not allowed at module level"
        yield RULE.finding(context.unit.span(site.node), message, mend=partial(_mend, site))


def _mend(site: Site) -> Iterator[Fix]:
    yield Fix("Remove the declaration", remove_statement(site.scope.unit, site.node), SAFE)
