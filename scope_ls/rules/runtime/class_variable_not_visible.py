"""A class variable read by its bare name from a method or a comprehension.

Scopes inside a class skip the class body when they look a name up. Of a comprehension, only the
first iterable is evaluated in the class body itself.

## Example

```python
class Ruler:
    spacing = 5

    def width(self, ticks):
        return spacing * ticks
```

## Fixed

```python
class Ruler:
    spacing = 5

    def width(self, ticks):
        return self.spacing * ticks
```
"""

import sys
from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, Finding, Fix, Related, likely_if
from scope_ls.rules.runtime._reasons import lowered
from scope_ls.rules.runtime._unbound_reads import first_binding
from scope_ls.rules.runtime._unresolved_reads import severity_of
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes.definitions import class_of_self, class_with
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.triggers import UnresolvedRead
from scope_ls.syntax.edits import Edit

RULE = Rule(__name__, __doc__, ERROR, "NameError")


@RULE.on(UnresolvedRead, rank=1)
def check(trigger: UnresolvedRead, context: Context) -> Iterator[Finding]:
    read = trigger.read
    if not (variable := context.query(_class_variable, read)):
        return
    message = f"name '{read.name}' is not defined: a {read.scope.type} cannot see its class's names"
    related = [Related(variable.span, f"a name of class {variable.scope.name}")]
    severity = severity_of(trigger)
    finding = RULE.finding(read.span, message, related, partial(_fixes, read), severity=severity)
    yield lowered(finding, trigger.reason)


def _class_variable(view: View, read: Occurrence) -> Occurrence | None:
    cls = class_with(read)
    return first_binding(view, cls, read.name) if cls else None


def _fixes(read: Occurrence) -> Iterator[Fix]:
    cls = class_with(read)
    # A method often wraps a module or a function of its own name.
    lacks_import = read.name in sys.stdlib_module_names or read.name == read.scope.host.name
    for receiver in ("self", "cls"):
        if cls and class_of_self(read.scope.owner(receiver), receiver) is cls:
            attribute = f"{receiver}.{read.node.id}"
            yield Fix(
                f"Use '{attribute}'", (Edit(read.span, attribute),), likely_if(not lacks_import)
            )
