"""A local variable that is assigned and never read.

Off by default, since linters have it. Names that start with an underscore, and names in a tuple of
targets, are left alone.

## Example

```python
def total(prices):
    count = len(prices)
    return sum(prices)
```

## Fixed

```python
def total(prices):
    return sum(prices)
```
"""

from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import INFO, Finding
from scope_ls.semantics.queries import Context
from scope_ls.semantics.triggers import UnreadLocal

RULE = Rule(__name__, __doc__, INFO, None, default=False)


@RULE.on(UnreadLocal)
def check(trigger: UnreadLocal, context: Context) -> Iterator[Finding]:
    binding = trigger.binding
    if not binding.name.startswith("_"):
        yield RULE.finding(binding.span, f"local variable '{binding.name}' is never read")
