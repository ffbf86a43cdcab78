"""A `lazy` import in a function, a class or a `try` statement, or with a star.

A lazy import binds module variables now and imports at their first use. By then a `try` has ended
and cannot catch the failure, and a star would need the module at once to know its names.

## Example

```python
# python: 3.15
def load(text):
    lazy import json
    return json.loads(text)
```

## Fixed

```python
# python: 3.15
lazy import json

def load(text):
    return json.loads(text)
```
"""

import ast
from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._places import first_line
from scope_ls.rules.findings import ERROR, LIKELY, Finding, Fix
from scope_ls.semantics import versions
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.unit import Candidate
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.tree import ancestors

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.Import, ast.ImportFrom)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    node = candidate.node
    if not getattr(node, "is_lazy", False) or context.target < versions.LAZY_IMPORTS:
        return
    form = "lazy import" if type(node) is ast.Import else "lazy from ... import"
    if any(
        isinstance(each, ast.Try | ast.TryStar) for each in ancestors(candidate.scope.node, node)
    ):
        message = f"{form} not allowed inside try/except blocks"
    elif candidate.scope.type != s.MODULE:
        inside = "classes" if candidate.scope.type == s.CLASS else "functions"
        message = f"{form} not allowed inside {inside}"
    elif node.names[0].name == "*":
        message = f"{form} * is not allowed"
    else:
        return
    yield RULE.finding(context.unit.span(node), message, propose_fixes=partial(_fixes, candidate))


def _fixes(candidate: Candidate) -> Iterator[Fix]:
    unit = candidate.scope.unit
    span = first_line(unit, candidate.node)
    width = len(unit.source.slice(span)) - len(unit.source.slice(span)[len("lazy") :].lstrip())
    yield Fix("Remove 'lazy'", (Edit(span._replace(end_column=span.column + width), ""),), LIKELY)
