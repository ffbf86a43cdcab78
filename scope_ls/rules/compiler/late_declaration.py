"""A name is used or assigned before its `global` or `nonlocal` declaration.

A declaration holds for the whole function, wherever it stands. Python wants it before the first
use, so that nobody reads the earlier lines as being about a local variable.

## Example

```python
ticket = 1

def take():
    mine = ticket
    global ticket
    ticket += 1
    return mine
```

## Fixed

```python
ticket = 1

def take():
    global ticket
    mine = ticket
    ticket += 1
    return mine
```
"""

import ast
from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._declarations import (
    declared_by,
    is_unreachable_nonlocal,
    obstacle,
    split_at,
)
from scope_ls.rules.findings import ERROR, SAFE, Finding, Fix, Related, likely_if, safe_if
from scope_ls.rules.fixes.declarations import (
    is_module_variable,
    keyword_of,
    move_to_top,
    remove_declaration,
    spelling_of,
)
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.unit import Candidate

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.Global, ast.Nonlocal)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    for declared in declared_by(candidate):
        earlier = obstacle(declared, context)
        if earlier and not earlier.role & (s.PARAMETER | s.ANNOTATES):
            name, is_read = spelling_of(declared), earlier.role == s.READ
            fault = "used prior to" if is_read else "assigned to before"
            yield RULE.finding(
                context.unit.span(candidate.node),
                f"name '{name}' is {fault} {keyword_of(candidate.node)} declaration",
                [Related(earlier.span, f"'{name}' is {'used' if is_read else 'assigned'} here")],
                partial(_fixes, declared, context),
            )


def _fixes(declared: Occurrence, context: Context) -> Iterator[Fix]:
    scope, name = declared.scope, declared.name
    before, after = split_at(declared)
    is_repeat = any(each.role == declared.role for each in before)
    if is_repeat or scope.type == s.MODULE:
        yield remove_declaration(declared, SAFE)
        return
    if is_unreachable_nonlocal(declared):
        yield move_to_top(declared, "global", likely_if(context.peek(is_module_variable, name)))
        yield remove_declaration(declared)
        return
    is_only_fault = (
        scope.declared[name] == declared.role and not scope.bound.get(name, 0) & s.ANNOTATES
    )
    # Bound on both sides, it may be meant as a local above and as the outer variable below.
    may_be_two = all(any(each.role & s.STORES for each in side) for side in (before, after))
    yield move_to_top(
        declared, keyword_of(declared.node), safe_if(is_only_fault and not may_be_two)
    )
    yield remove_declaration(declared)
