"""A closure that may run after its loop has changed a variable that it reads.

A function, lambda, generator or coroutine looks the variable up when it runs, so those of all
iterations see the last value. The severity is `warning` where the closure is stored, yielded or
deferred, and `info` where it goes to a function that we cannot see. The setting `calls-at-once`
names functions that do not keep it.

## Example

```python
def scalers(factors):
    return [lambda size: size * factor for factor in factors]
```

## Fixed

```python
def scalers(factors):
    return [lambda size, factor=factor: size * factor for factor in factors]
```
"""

from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import WARNING, Finding, Related
from scope_ls.rules.fixes.defaults import bind_as_default
from scope_ls.rules.runtime._reasons import lowered
from scope_ls.semantics.queries import Context
from scope_ls.semantics.triggers import LateBinding

RULE = Rule(__name__, __doc__, WARNING, None)


@RULE.on(LateBinding)
def check(trigger: LateBinding, context: Context) -> Iterator[Finding]:
    read, closure, rebinding, handed_on, reason = trigger
    name = read.node.id
    message = (
        f"this {closure.type} may run after the loop has changed '{name}'"
        ", and will see the new value"
    )
    related = [
        Related(rebinding.span, f"each iteration changes '{name}'"),
        Related(handed_on.span, "we cannot see what this does" if reason else "it is kept here"),
    ]
    propose_fixes = partial(context.peek, bind_as_default, closure, read, handed_on)
    yield lowered(RULE.finding(read.span, message, related, propose_fixes), reason)
