"""A name that nothing binds, in a namespace that gets names which we cannot list.

A star import that we cannot resolve opens the module's namespace, and so does a write through
`globals()`, `builtins` or `sys.modules[__name__]` whose name is not a constant. Reading a namespace
opens nothing. Each unknown name is reported once. The severity is `warning` if it is a near miss of
a name in scope, and otherwise `info`.

## Example

```python
def register(names):
    globals().update(names)

def area(radius):
    return 3.14 * raduis**2
```

## Fixed

```python
def register(names):
    globals().update(names)

def area(radius):
    return 3.14 * radius**2
```
"""

import ast
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import INFO, WARNING, Finding, Related
from scope_ls.rules.fixes.spelling import near_miss, respell
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.scope import QUOTED
from scope_ls.semantics.triggers import OpenRead

RULE = Rule(__name__, __doc__, WARNING, "NameError")


@RULE.on(OpenRead)
def check(trigger: OpenRead, context: Context) -> Iterator[Finding]:
    read, opener = trigger
    cause = "star import" if type(opener.node) is ast.ImportFrom else "write"
    message = (
        f"name '{read.name}' is not defined, unless the {cause} on line {opener.span.line} binds it"
    )
    meant = context.query(near_miss, read)
    if meant:
        message += f": did you mean '{meant}'?"
    is_placed = read.scope.type != QUOTED or read.scope.node.exact
    finding = RULE.finding(
        read.span,
        message,
        [Related(opener.span, "we cannot list the names that this binds")],
        lambda: respell(read.node.id, [read.span], [meant] if meant and is_placed else []),
        severity=WARNING if meant else INFO,
    )
    yield finding._replace(once_per=read.name)
