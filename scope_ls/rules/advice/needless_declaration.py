"""A `global` or `nonlocal` declaration that changes nothing.

Reading an outer variable needs no declaration, and neither does changing the object in it. Only
assigning or deleting the name does. At the top level, every name is global already.

## Example

```python
seen = []

def remember(item):
    global seen
    seen.append(item)
```

## Fixed

```python
seen = []

def remember(item):
    seen.append(item)
```
"""

import ast
from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._declarations import (
    declared_by,
    is_declared_both_ways,
    is_unreachable_nonlocal,
    obstacle,
    split_at,
)
from scope_ls.rules.findings import INFO, LIKELY, Finding, Fix
from scope_ls.rules.fixes.declarations import keyword_of, remove_declaration, spelling_of
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.unit import Candidate

RULE = Rule(__name__, __doc__, INFO, None, default=False)


@RULE.on(ast.Global, ast.Nonlocal)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    for declared in declared_by(candidate):
        is_refused = (
            obstacle(declared, context)
            or is_declared_both_ways(declared, context)
            or is_unreachable_nonlocal(declared)
        )
        if not is_refused and (reason := _reason(declared)):
            message = (
                f"'{keyword_of(candidate.node)} {spelling_of(declared)}' is needless: {reason}"
            )
            yield RULE.finding(declared.span, message, propose_fixes=partial(_fixes, declared))


def _reason(declared: Occurrence) -> str | None:
    scope, name = declared.scope, declared.name
    if scope.type == s.MODULE:
        return "at the top level, every name is global"
    if any(each.role == declared.role for each in split_at(declared)[0]):
        return "it is declared already"
    skips_outer_variable = (
        declared.role == s.GLOBAL and scope.enclosing_owner(name).type != s.MODULE
    )
    if name in scope.bound or skips_outer_variable:
        return None
    return f"'{scope.name}' never assigns to it"


def _fixes(declared: Occurrence) -> Iterator[Fix]:
    yield remove_declaration(declared, LIKELY)
