"""A read or `del` of a variable that is unbound on every path.

An assignment, an import or a `del` anywhere in a function makes the name local in all of it, so an
outer variable of that name is out of reach even on earlier lines. `del`, and the end of an
`except ... as` block, unbind a name again.

## Example

```python
count = 0

def bump():
    count += 1
```

## Fixed

```python
count = 0

def bump():
    global count
    count += 1
```
"""

from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, Finding
from scope_ls.rules.runtime._unbound_reads import report
from scope_ls.semantics.queries import Context
from scope_ls.semantics.triggers import UnboundRead

RULE = Rule(__name__, __doc__, ERROR, "UnboundLocalError")


@RULE.on(UnboundRead)
def check(trigger: UnboundRead, context: Context) -> Iterator[Finding]:
    if trigger.always_fails:
        yield report(RULE, trigger, context, "is unbound here")
