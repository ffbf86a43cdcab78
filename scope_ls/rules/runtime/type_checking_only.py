"""A name that exists only for type checkers, used at run time.

`TYPE_CHECKING` is false when the program runs, so nothing under it is bound. Such a name may stand
only in annotations that are quoted or not evaluated.

## Example

```python
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fractions import Fraction

def half():
    return Fraction(1, 2)
```

## Mended

```python
from fractions import Fraction

def half():
    return Fraction(1, 2)
```
"""

from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, Finding, Related
from scope_ls.rules.runtime._unbound import first_binding
from scope_ls.semantics.occurrences import Occurrence
from scope_ls.semantics.questions import Context, View
from scope_ls.semantics.verdicts import TypingOnlyName

RULE = Rule(__name__, __doc__, ERROR, "NameError")


@RULE.on(TypingOnlyName)
def check(verdict: TypingOnlyName, context: Context) -> Iterator[Finding]:
    read = verdict.read
    binding = context.ask(_binding, read.name)
    message = f"name '{read.name}' is not defined at run time: it is bound only under TYPE_CHECKING"
    related = [Related(binding.span, "this never runs")] if binding else []
    yield RULE.finding(read.span, message, related)


def _binding(view: View, name: str) -> Occurrence | None:
    return first_binding(view, view.module.scope, name)
