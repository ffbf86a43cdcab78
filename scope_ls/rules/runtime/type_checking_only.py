"""A name that exists only for type checkers, used at run time.

`TYPE_CHECKING` is false when the program runs, so nothing under it is bound. Such a name may stand
only in annotations that are quoted or not evaluated. The severity is `info` if the name is only
declared there, by an annotation without a value or by a function without a body: that is how a name
which another module sets is made known to type checkers.

## Example

```python
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fractions import Fraction

def half():
    return Fraction(1, 2)
```

## Fixed

```python
from fractions import Fraction

def half():
    return Fraction(1, 2)
```
"""

import ast
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, Finding, Related
from scope_ls.rules.runtime._reasons import lowered
from scope_ls.rules.runtime._unbound_reads import first_binding
from scope_ls.rules.runtime._unresolved_reads import severity_of
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import BARE_ANNOTATION, DEF, TYPING_ONLY
from scope_ls.semantics.triggers import Reason, UnresolvedRead

RULE = Rule(__name__, __doc__, ERROR, "NameError")


@RULE.on(UnresolvedRead)
def check(trigger: UnresolvedRead, context: Context) -> Iterator[Finding]:
    read = trigger.read
    if not (binding := context.query(_binding, read.name)):
        return
    message = f"name '{read.name}' is not defined at run time: it is bound only under TYPE_CHECKING"
    finding = RULE.finding(
        read.span,
        message,
        [Related(binding.span, "this never runs")],
        severity=severity_of(trigger),
    )
    yield lowered(
        finding, Reason.DECLARED if context.query(_is_declaration, binding) else trigger.reason
    )


def _binding(view: View, name: str) -> Occurrence | None:
    module = view.module.scope
    return first_binding(view, module, name) if module.bound.get(name, 0) & TYPING_ONLY else None


def _is_declaration(view: View, binding: Occurrence) -> bool:
    if binding.role != DEF:
        return binding.role == BARE_ANNOTATION
    body = view.depend_on(view.module.functions[binding.node]).node.body
    return all(type(each) in (ast.Expr, ast.Pass) for each in body)
