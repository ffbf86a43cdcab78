"""`break` or `continue` with no loop around it.

The loop must be in the same function or class body. A loop's `else` block is outside the loop.

## Example

```python
for line in ["a", ""]:
    def check(text):
        if not text:
            break
    check(line)
```

## Fixed

```python
for line in ["a", ""]:
    if not line:
        break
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
from scope_ls.syntax.tree import LOOPS, ancestors

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.Break, ast.Continue)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    frames = candidate.frame.outward() if candidate.frame else ()
    if not any(frame.kind in (s.IN_LOOP, s.IN_STAR_HANDLER) for frame in frames):
        is_break = type(candidate.node) is ast.Break
        message = "'break' outside loop" if is_break else "'continue' not properly in loop"
        yield RULE.finding(context.unit.span(candidate.node), message, _loop_in_sight(candidate))


def _loop_in_sight(candidate: Candidate) -> list[Related]:
    """The loop that was probably meant, and why it does not count."""
    unit, why = candidate.scope.unit, "the 'else' block of this loop is not part of the loop"
    for node in ancestors(unit.node, candidate.node):
        if isinstance(node, LOOPS):
            return [Related(first_line(unit, node), why)]
        if node is candidate.scope.node:
            why = f"this loop is outside '{candidate.scope.name}'"
    return []
