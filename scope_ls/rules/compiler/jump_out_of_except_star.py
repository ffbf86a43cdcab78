"""`break`, `continue` or `return` that would leave an `except*` block.

Several `except*` blocks can run for one exception group, so none of them may skip the others.

## Example

```python
# python: 3.11
def succeeds(job):
    try:
        job()
    except* OSError:
        return False
    return True
```

## Fixed

```python
# python: 3.11
def succeeds(job):
    done = True
    try:
        job()
    except* OSError:
        done = False
    return done
```
"""

import ast
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._places import first_line
from scope_ls.rules.findings import ERROR, Finding, Related
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.unit import Candidate

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.Break, ast.Continue, ast.Return)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    is_return = type(candidate.node) is ast.Return
    if not candidate.frame or (is_return and candidate.scope.type != s.FUNCTION):
        return
    for frame in candidate.frame.outward():
        if frame.kind == s.IN_LOOP and not is_return:
            return
        if frame.kind == s.IN_STAR_HANDLER:
            yield RULE.finding(
                context.unit.span(candidate.node),
                "'break', 'continue' and 'return' cannot appear in an except* block",
                [Related(first_line(context.unit, frame.node), "it would leave this block")],
            )
            return
