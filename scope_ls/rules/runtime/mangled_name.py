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

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, WARNING, Finding, Related
from scope_ls.rules.runtime._unbound import first_binding
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.verdicts import MismangledName

RULE = Rule(__name__, __doc__, ERROR, "NameError")


@RULE.on(MismangledName)
def check(verdict: MismangledName, context: Context) -> Iterator[Finding]:
    read, is_evaluated = verdict
    written, meant = read.node.id, context.query(_meant, read)
    message = f"name '{read.name}' is not defined: class {read.scope.private} mangles '{written}'"
    related = [Related(meant.span, f"'{written}' is not mangled here")] if meant else []
    yield RULE.finding(read.span, message, related, severity=ERROR if is_evaluated else WARNING)


def _meant(view: View, read: Occurrence) -> Occurrence | None:
    return first_binding(view, read.scope.owner(read.node.id), read.node.id)
