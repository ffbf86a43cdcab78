"""An assignment to a local that is never read, while an outer variable has that name.

The assignment makes a new local variable, and the outer one keeps its value.

## Example

```python
theme = "light"

def go_dark():
    theme = "dark"
```

## Mended

```python
theme = "light"

def go_dark():
    global theme
    theme = "dark"
```
"""

from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import INFO, Finding, Related
from scope_ls.rules.mending.hiding import add_declaration
from scope_ls.rules.runtime._unbound import describe_hidden, hidden_by
from scope_ls.semantics.occurrences import Occurrence
from scope_ls.semantics.questions import Context
from scope_ls.semantics.verdicts import ShadowingLocal

RULE = Rule(__name__, __doc__, INFO, None)


@RULE.on(ShadowingLocal)
def check(verdict: ShadowingLocal, context: Context) -> Iterator[Finding]:
    name, _, node, scope = binding = verdict.binding
    hidden = context.ask(hidden_by, scope, name)
    if isinstance(hidden, Occurrence):
        outer = describe_hidden(hidden, name)
        yield RULE.finding(
            binding.span,
            f"this sets a local '{name}' that is never read, not {outer}",
            [Related(hidden.span, f"this '{name}' keeps its value")],
            lambda: filter(None, [add_declaration(scope, node.id)]),
        )
