"""A read that is unbound only if a loop never ran, or if no earlier pass bound it.

That includes the variable of a loop that raises before its first pass. Whether it can happen
depends on the data. Loops that cannot be empty and tests for the first pass are understood.

## Example

```python
def last(items):
    for item in items:
        pass
    return item
```

## Fixed

```python
def last(items):
    item = None
    for item in items:
        pass
    return item
```
"""

from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import INFO, Finding
from scope_ls.rules.runtime._unbound import report
from scope_ls.semantics.queries import Context
from scope_ls.semantics.verdicts import UnboundByLoop

RULE = Rule(__name__, __doc__, INFO, "UnboundLocalError")


@RULE.on(UnboundByLoop)
def check(verdict: UnboundByLoop, context: Context) -> Iterator[Finding]:
    yield report(RULE, verdict, context, "may be unbound")
