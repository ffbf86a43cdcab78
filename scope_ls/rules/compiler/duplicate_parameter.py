"""Two parameters of one function have the same name.

Each parameter is a local variable, so the second would overwrite the first.

## Example

```python
def area(side, side):
    return side * side
```

## Fixed

```python
def area(width, height):
    return width * height
```
"""

import ast
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, Finding, Related
from scope_ls.semantics import versions
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.collect.definitions import parameter_nodes
from scope_ls.semantics.scopes.unit import Candidate

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.arguments)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    noun = "parameter" if context.target >= versions.DUPLICATE_PARAMETER_REWORDED else "argument"
    seen: dict[str, ast.arg] = {}
    for node in parameter_nodes(candidate.node):
        first = seen.setdefault(candidate.scope.mangle(node.arg), node)
        if first is not node:
            yield RULE.finding(
                context.unit.span(node),
                f"duplicate {noun} '{node.arg}' in function definition",
                [Related(context.unit.span(first), f"'{first.arg}' is already a parameter")],
            )
