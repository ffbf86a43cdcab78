"""A `__future__` import that comes too late, or names no feature.

A future import changes how the whole file is compiled, so only the docstring, comments and other
future imports may come before it.

## Example

```python
import os
from __future__ import annotations
```

## Fixed

```python
from __future__ import annotations
import os
```
"""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._places import first_line, on_line_of
from scope_ls.rules.findings import ERROR, Finding, Related
from scope_ls.semantics import versions
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.unit import Candidate, Unit
from scope_ls.semantics.versions import Version
from scope_ls.syntax.nodes import Broken
from scope_ls.syntax.tree import start_of

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")

_FEATURES = frozenset(
    [
        "absolute_import",
        "annotations",
        "barry_as_FLUFL",
        "division",
        "generator_stop",
        "generators",
        "nested_scopes",
        "print_function",
        "unicode_literals",
        "with_statement",
    ]
)


@RULE.on(ast.ImportFrom)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    node, unit = candidate.node, context.unit
    if not _is_future(node, context.target):
        return
    earlier = _first_other_statement(unit, context.target)
    is_cell_start = context.options.is_notebook and candidate.scope.type == s.MODULE
    if earlier and start_of(earlier) < start_of(node) and not is_cell_start:
        yield RULE.finding(
            unit.span(node),
            "from __future__ imports must occur at the beginning of the file",
            [Related(first_line(unit, earlier), "this statement comes before it")],
        )
        return
    for alias in node.names:
        if alias.name not in _FEATURES:
            blamed = alias if context.target >= versions.PRECISE_ERROR_LINES else node
            unknown = f"future feature {alias.name[:100]} is not defined"
            message = "not a chance" if alias.name == "braces" else unknown
            yield RULE.finding(on_line_of(unit, blamed, unit.span(alias)), message)


def _is_future(node: ast.stmt, target: Version) -> bool:
    if type(node) is not ast.ImportFrom or node.module != "__future__":
        return False
    return not node.level or target < versions.RELATIVE_FUTURE_IS_ORDINARY


def _first_other_statement(unit: Unit, target: Version) -> Any:
    if unit.scope.type != s.MODULE:
        return unit.node
    statements = unit.node.body[ast.get_docstring(unit.node, clean=False) is not None :]
    others = (each for each in statements if type(each) is not Broken)
    return next((each for each in others if not _is_future(each, target)), None)
