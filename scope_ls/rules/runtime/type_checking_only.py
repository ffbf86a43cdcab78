"""A name that exists only for type checkers, used at run time.

`TYPE_CHECKING` is false when the program runs, so nothing under it is bound. Such a name may stand
only in annotations that are quoted or not evaluated. Where four or more functions use such names,
the severity is `info`, for then another module most likely sets them.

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

from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, INFO, Finding, Related
from scope_ls.rules.runtime._unbound import first_binding
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import TYPING_ONLY
from scope_ls.semantics.verdicts import TypingOnlyName

RULE = Rule(__name__, __doc__, ERROR, "NameError")
_MOST_BROKEN_FUNCTIONS = 3


@RULE.on(TypingOnlyName)
def check(verdict: TypingOnlyName, context: Context) -> Iterator[Finding]:
    read = verdict.read
    binding = context.query(_binding, read.name)
    message = f"name '{read.name}' is not defined at run time: it is bound only under TYPE_CHECKING"
    related = [Related(binding.span, "this never runs")] if binding else []
    is_injected = context.unit.scope.parent and context.query(View.shared, _seems_injected)
    if is_injected:
        message += ", unless another module sets it"
    yield RULE.finding(read.span, message, related, severity=INFO if is_injected else ERROR)


def _seems_injected(view: View) -> bool:
    """Nobody overlooks that many broken functions: some projects fill these names in later."""
    module = view.module
    names = [name for name, roles in module.scope.bound.items() if roles == TYPING_ONLY]
    broken = {
        unit
        for name in names
        for unit in view.functions_using(name)
        if name in unit.scope.outer_now and unit.scope.evaluated
    }
    return len(broken) > _MOST_BROKEN_FUNCTIONS


def _binding(view: View, name: str) -> Occurrence | None:
    return first_binding(view, view.module.scope, name)
