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

## Mended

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
    ANNOTATES,
    declared_by,
    is_unreachable_nonlocal,
    obstacle,
    split_at,
)
from scope_ls.rules.findings import ERROR, Finding, Fix, Related
from scope_ls.rules.mending.declarations import (
    keyword_of,
    move_to_top,
    remove_declaration,
    spelling_of,
)
from scope_ls.semantics import scope as s
from scope_ls.semantics.occurrences import Occurrence
from scope_ls.semantics.questions import Context
from scope_ls.semantics.unit import Site

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.Global, ast.Nonlocal)
def check(site: Site, context: Context) -> Iterator[Finding]:
    for declared in declared_by(site):
        earlier = obstacle(declared, context)
        if earlier and not earlier.role & (s.PARAMETER | ANNOTATES):
            name, is_read = spelling_of(declared), earlier.role == s.READ
            fault = "used prior to" if is_read else "assigned to before"
            yield RULE.finding(
                context.unit.span(site.node),
                f"name '{name}' is {fault} {keyword_of(site.node)} declaration",
                [Related(earlier.span, f"'{name}' is {'used' if is_read else 'assigned'} here")],
                partial(_mend, declared),
            )


def _mend(declared: Occurrence) -> Iterator[Fix]:
    scope, name = declared.scope, declared.name
    is_repeat = any(each.role == declared.role for each in split_at(declared)[0])
    if is_repeat or scope.type == s.MODULE:
        yield remove_declaration(declared, automatic=True)
        return
    keyword = "global" if is_unreachable_nonlocal(declared) else keyword_of(declared.node)
    is_only_fault = (
        scope.declared[name] == declared.role and not scope.bound.get(name, 0) & ANNOTATES
    )
    yield move_to_top(declared, keyword, is_only_fault and keyword == keyword_of(declared.node))
    yield remove_declaration(declared)
