"""A call or a class header gives the same keyword twice.

A parameter takes one value, and Python does not choose between two.

## Example

```python
print("a", end="", end="!")
```

## Fixed

```python
print("a", end="!")
```
"""

import ast
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, Finding, Related
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.collect.candidates import Keywords
from scope_ls.semantics.scopes.unit import Candidate

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(Keywords)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    seen: dict[str, ast.keyword] = {}
    for keyword in candidate.node.owner.keywords if candidate.is_compiled else ():
        if keyword.arg and (first := seen.setdefault(keyword.arg, keyword)) is not keyword:
            yield RULE.finding(
                context.unit.span(keyword),
                f"keyword argument repeated: {keyword.arg}",
                [Related(context.unit.span(first), f"'{keyword.arg}' is first given here")],
            )
