"""A variable that hides a builtin.

Off by default, since linters have it. Class variables are left alone: methods do not see them.

## Example

```python
def largest(list):
    return max(list)
```

## Fixed

```python
def largest(items):
    return max(items)
```
"""

from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import INFO, Finding
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.builtins import builtin_names
from scope_ls.semantics.scopes.occurrences import bindings_of
from scope_ls.semantics.scopes.scope import CLASS, GIVES_VALUE
from scope_ls.semantics.scopes.unit import Unit

RULE = Rule(__name__, __doc__, INFO, None, default=False)


@RULE.on(Unit)
def check(unit: Unit, context: Context) -> Iterator[Finding]:
    for scope in unit.scopes:
        names = builtin_names(context.target).intersection(scope.bound)
        for name in names if scope.type != CLASS else ():
            bindings = [each for each in bindings_of(scope, name) if each.role & GIVES_VALUE]
            if bindings and not name.startswith("_"):
                yield RULE.finding(bindings[0].span, f"'{name}' hides a builtin")
