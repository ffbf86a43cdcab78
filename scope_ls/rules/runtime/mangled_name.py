"""A private name that, once mangled, misses the variable that was meant.

Anywhere inside `class Store`, the compiler turns `__limit` into `_Store__limit`, even where the
variable is outside the class.

## Example

```python
__limit = 10

class Store:
    def is_full(self, size):
        return size >= __limit
```

## Fixed

```python
_limit = 10

class Store:
    def is_full(self, size):
        return size >= _limit
```
"""

from collections.abc import Iterator
from typing import Literal

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, Finding, Related
from scope_ls.rules.runtime._reasons import lowered
from scope_ls.rules.runtime._unbound_reads import first_binding
from scope_ls.rules.runtime._unresolved_reads import severity_of
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.triggers import UnresolvedRead

RULE = Rule(__name__, __doc__, ERROR, "NameError")


@RULE.on(UnresolvedRead, rank=2)
def check(trigger: UnresolvedRead, context: Context) -> Iterator[Finding]:
    read = trigger.read
    written = read.node.id
    if written == read.name or not (meant := context.query(_unmangled, read)):
        return
    message = f"name '{read.name}' is not defined: class {read.scope.private} mangles '{written}'"
    related = [] if meant is True else [Related(meant.span, f"'{written}' is not mangled here")]
    finding = RULE.finding(read.span, message, related, severity=severity_of(trigger))
    yield lowered(finding, trigger.reason)


def _unmangled(view: View, read: Occurrence) -> Occurrence | Literal[True] | None:
    """The variable that has the name as it is written. True if no statement shows it."""
    written = read.node.id
    return (
        first_binding(view, read.scope.owner(written), written) or view.module.has(written) or None
    )
