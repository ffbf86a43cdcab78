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

## Mended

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
from scope_ls.semantics import scope as s
from scope_ls.semantics.questions import Context
from scope_ls.semantics.unit import Site
from scope_ls.syntax.tree import LOOPS, ancestors

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.Break, ast.Continue)
def check(site: Site, context: Context) -> Iterator[Finding]:
    frames = site.frame.outward() if site.frame else ()
    if not any(frame.kind in (s.IN_LOOP, s.IN_STAR_HANDLER) for frame in frames):
        is_break = type(site.node) is ast.Break
        message = "'break' outside loop" if is_break else "'continue' not properly in loop"
        yield RULE.finding(context.unit.span(site.node), message, _loop_in_sight(site))


def _loop_in_sight(site: Site) -> list[Related]:
    """The loop that was probably meant, and why it does not count."""
    unit, why = site.scope.unit, "the 'else' block of this loop is not part of the loop"
    for node in ancestors(unit.node, site.node):
        if isinstance(node, LOOPS):
            return [Related(first_line(unit, node), why)]
        if node is site.scope.node:
            why = f"this loop is outside '{site.scope.name}'"
    return []
