"""A bare `except:` with another handler after it.

It catches everything, so the handlers below it could never run.

## Example

```python
try:
    number = int("x")
except:
    raise
except ValueError:
    number = 0
```

## Fixed

```python
try:
    number = int("x")
except ValueError:
    number = 0
except:
    raise
```
"""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._places import first_line
from scope_ls.rules.findings import ERROR, Finding, Related
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.unit import Candidate
from scope_ls.syntax.tree import ancestors

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.ExceptHandler)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    handler, unit = candidate.node, context.unit
    if handler.type is None:
        statement: Any = ancestors(candidate.scope.node, handler)[0]
        following = statement.handlers[statement.handlers.index(handler) + 1]
        related = [Related(first_line(unit, following), "this handler could never run")]
        yield RULE.finding(first_line(unit, handler), "default 'except:' must be last", related)
