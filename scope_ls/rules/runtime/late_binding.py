"""A closure that outlives its pass of a loop and reads a variable that the loop rebinds.

A function, lambda, generator or coroutine looks the variable up when it runs, so those of all
passes see the last value. The severity is `warning` where the closure is seen to be stored, yielded
or deferred, and `info` where it goes to a function that we cannot see. The setting `calls-at-once`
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
from scope_ls.rules.findings import INFO, WARNING, Finding, Related
from scope_ls.rules.fixes.defaults import bind_as_default
from scope_ls.semantics.queries import Context
from scope_ls.semantics.verdicts import LateBinding

RULE = Rule(__name__, __doc__, WARNING, None)


@RULE.on(LateBinding)
def check(verdict: LateBinding, context: Context) -> Iterator[Finding]:
    read, closure, rebinding, handed_on, _ = verdict
    escapes = verdict.is_seen_to_escape
    name, what = read.node.id, closure.type
    if escapes:
        message = f"this {what} outlives its pass of the loop, and will see a later '{name}'"
    else:
        message = f"if this {what} is kept past its pass of the loop, it will see a later '{name}'"
    related = [
        Related(rebinding.span, f"each pass binds '{name}' anew"),
        Related(handed_on.span, "it lives on here" if escapes else "we cannot see what this does"),
    ]
    propose_fixes = partial(context.peek, bind_as_default, closure, read, handed_on)
    yield RULE.finding(
        read.span, message, related, propose_fixes, severity=WARNING if escapes else INFO
    )
