"""A read that is unbound only if a loop runs no times, or in its first iteration.

Whether that can happen depends on the data. The first iteration counts here only if a test of state
that the loop changes guards the read, or starts a group, as `if key != last:` does. Without such a
test the finding is `possibly-unbound`. Loops that cannot be empty are understood.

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
from scope_ls.rules.runtime._unbound_reads import report
from scope_ls.semantics.queries import Context
from scope_ls.semantics.triggers import Reason, UnboundRead

RULE = Rule(__name__, __doc__, INFO, "UnboundLocalError")


@RULE.on(UnboundRead, rank=1)
def check(trigger: UnboundRead, context: Context) -> Iterator[Finding]:
    if trigger.reason in (Reason.EMPTY_LOOP, Reason.FIRST_ITERATION):
        yield report(RULE, trigger, context, "may be unbound")
