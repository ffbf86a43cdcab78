"""A function that runs after a variable that it reads has been unbound.

A closure holds the variable, not its value. `del`, and the end of an `except ... as` block, empty
the variable for the closure too. The severity is `info` if the closure goes to a function that we
cannot see.

## Example

```python
def convert(text, later):
    try:
        return int(text)
    except ValueError as failure:
        later.append(lambda: print(failure))
```

## Fixed

```python
def convert(text, later):
    try:
        return int(text)
    except ValueError as failure:
        later.append(lambda failure=failure: print(failure))
```
"""

from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import WARNING, Finding
from scope_ls.rules.fixes.defaults import bind_as_default
from scope_ls.rules.runtime._unbound_reads import report
from scope_ls.semantics.queries import Context
from scope_ls.semantics.triggers import UnboundRead

RULE = Rule(__name__, __doc__, WARNING, "NameError")


@RULE.on(UnboundRead)
def check(trigger: UnboundRead, context: Context) -> Iterator[Finding]:
    if not (trigger.call and trigger.unbinder):
        return
    finding = report(RULE, trigger, context, "is gone when the function runs")
    closure = trigger.read.scope.host
    if closure.parent is trigger.read.owner and closure.frame:
        finding = finding._replace(
            propose_fixes=partial(context.peek, bind_as_default, closure, trigger.read)
        )
    yield finding
