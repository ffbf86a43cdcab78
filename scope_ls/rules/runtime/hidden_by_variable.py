"""A variable hides a builtin, an import or a function, and is then used as what it hides.

Hiding a name is no fault. The finding needs a use that suits the hidden object, and a sign that
the variable does not hold one:

- its value is a literal, the result of arithmetic or of a builtin, or is annotated as such;
- it is used as data elsewhere, or has the default `None` and is called without a test;
- it is called as only the builtin is, as in `type(x).__name__` and `for i in range(n)`;
- the attribute that is read is one of the hidden standard module's, as `time.sleep` is.

Each variable is reported once, at its first such use.

## Example

```python
def report(rows, prices):
    sum = 0
    for row in rows:
        sum += row
    return sum, sum(prices)
```

## Fixed

```python
def report(rows, prices):
    total = 0
    for row in rows:
        total += row
    return total, sum(prices)
```
"""

import ast
from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import LIKELY, POSSIBLE, WARNING, Finding, Fix, Related
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence, occurrences_within
from scope_ls.semantics.triggers import HidingVariable

RULE = Rule(__name__, __doc__, WARNING, "TypeError")


@RULE.on(HidingVariable)
def check(trigger: HidingVariable, context: Context) -> Iterator[Finding]:
    from scope_ls.semantics.flow.misuse import misuses

    for read, binding, hidden, raises in context.query(misuses, context.unit.scope, *trigger):
        name = read.node.id
        what = "parameter" if binding.role == s.PARAMETER else "variable"
        outer = f"the '{name}' from line {hidden.span.line}" if hidden else "the builtin"
        related = [Related(binding.span, f"this {what} hides it")]
        related += [Related(hidden.span, f"the '{name}' that is hidden")] if hidden else []
        finding = RULE.finding(
            read.span,
            f"'{name}' here is the {what} from line {binding.span.line}, not {outer}",
            related,
            partial(context.peek, _fixes, read, binding),
            raises=raises,
        )
        yield finding._replace(once_per=name if not trigger.owner.parent else "")


def _fixes(view: View, read: Occurrence, binding: Occurrence) -> Iterator[Fix]:
    from scope_ls.rules.fixes.renaming import rename_some
    from scope_ls.rules.fixes.top_level import reach_hidden
    from scope_ls.semantics.flow.misuse import own_uses

    own = own_uses(view, read.owner, read.name)
    kept = set(own)
    uses = occurrences_within(read.owner, read.name)
    hidden = [each for each in uses if each.role == s.READ and each not in kept]
    is_parameter = any(each.role == s.PARAMETER for each in own)
    if is_parameter:
        # Its name is a part of the function's interface.
        yield from reach_hidden(view, hidden, LIKELY)
    if not (is_parameter and _is_passed_by_name(view, read.name)):
        yield from rename_some(view, [binding, *own], f"{read.name}_value", not is_parameter)
    if not is_parameter:
        yield from reach_hidden(view, hidden, POSSIBLE)


def _is_passed_by_name(view: View, name: str) -> bool:
    nodes = (node for unit in view.module.units for node in ast.walk(unit.node))
    return any(type(each) is ast.keyword and each.arg == name for each in nodes)
