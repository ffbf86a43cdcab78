"""A name in `__all__` that the module does not have.

`from module import *` raises `AttributeError` on it. Packages, where the name may be a submodule,
and modules with a `__getattr__` are left alone.

## Example

```python
__all__ = ["prase"]

def parse(text): ...
```

## Fixed

```python
__all__ = ["parse"]

def parse(text): ...
```
"""

from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import WARNING, Finding, Fix
from scope_ls.rules.fixes.spelling import respell
from scope_ls.semantics.queries import Context
from scope_ls.semantics.verdicts import UndefinedExport

RULE = Rule(__name__, __doc__, WARNING, None)


@RULE.on(UndefinedExport)
def check(verdict: UndefinedExport, context: Context) -> Iterator[Finding]:
    message = f"{verdict.name!r} is in __all__, but the module does not define it"
    yield RULE.finding(verdict.place.span, message, propose_fixes=partial(_fixes, verdict))


def _fixes(verdict: UndefinedExport) -> list[Fix]:
    name, place = verdict
    span = place.span
    if place.scope.unit.source.slice(span)[1:-1] != name:
        return []
    inside = span._replace(column=span.column + 1, end_column=span.end_column - 1)
    return respell(name, [inside], place.scope.bound)
