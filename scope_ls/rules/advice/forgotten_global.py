"""An assignment to a local that is never read, while an outer variable has that name.

The assignment makes a new local variable, and the outer one keeps its value.

## Example

```python
theme = "light"

def go_dark():
    theme = "dark"
```

## Fixed

```python
theme = "light"

def go_dark():
    global theme
    theme = "dark"
```
"""

from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import INFO, Finding, Fix, Related, likely_if
from scope_ls.rules.fixes.declarations import add_declaration
from scope_ls.rules.runtime._unbound_reads import describe_hidden, hidden_by
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.triggers import ShadowingLocal

RULE = Rule(__name__, __doc__, INFO, None)


@RULE.on(ShadowingLocal)
def check(trigger: ShadowingLocal, context: Context) -> Iterator[Finding]:
    name, _, _, scope = binding = trigger.binding
    hidden = context.query(hidden_by, scope, name)
    if isinstance(hidden, Occurrence):
        outer = describe_hidden(hidden, name)
        yield RULE.finding(
            binding.span,
            f"this sets a local '{name}' that is never read, not {outer}",
            [Related(hidden.span, f"this '{name}' keeps its value")],
            partial(_fixes, binding, hidden),
        )


def _fixes(binding: Occurrence, hidden: Occurrence) -> Iterator[Fix]:
    """A variable that is shared is set up above its users, and only a local is annotated."""
    is_shared = hidden.role & s.VARIABLE and hidden.span < binding.span
    grade = likely_if(is_shared and binding.role == s.ASSIGN)
    return add_declaration(binding.scope, binding.node.id, grade)
