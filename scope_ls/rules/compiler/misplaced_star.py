"""A `*` with nothing to unpack into, or a second one among the targets of an assignment.

A starred expression spreads its items over a list, tuple, set or call. A starred target takes
the items that the other targets leave, so there can be only one.

## Example

```python
def items(rest):
    return *rest
```

## Fixed

```python
def items(rest):
    return (*rest,)
```
"""

import ast
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._places import on_line_of
from scope_ls.rules.findings import ERROR, Finding, Related
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.collect.walker import MOST_TARGETS_BEFORE_STAR
from scope_ls.semantics.scopes.unit import Candidate
from scope_ls.semantics.versions import TOKENISED_F_STRINGS
from scope_ls.syntax.tree import ancestors

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.Starred)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    if candidate.is_compiled or _is_refused_by_parser(candidate, context):
        message = "can't use starred expression here"
        if type(candidate.node.ctx) is ast.Store:
            message = "starred assignment target must be in a list or tuple"
        yield RULE.finding(context.unit.span(candidate.node), message)


def _is_refused_by_parser(candidate: Candidate, context: Context) -> bool:
    parents = map(type, ancestors(context.unit.node, candidate.node)[:1])
    return ast.FormattedValue in parents and context.target < TOKENISED_F_STRINGS


@RULE.on(ast.Tuple, ast.List)
def check_targets(candidate: Candidate, context: Context) -> Iterator[Finding]:
    if not candidate.is_compiled:
        return
    unit, targets = context.unit, candidate.node.elts
    first, *others = [each for each in targets if type(each) is ast.Starred]
    if targets.index(first) > MOST_TARGETS_BEFORE_STAR:
        yield RULE.finding(
            unit.span(candidate.node), "too many expressions in star-unpacking assignment"
        )
    elif others:
        yield RULE.finding(
            on_line_of(unit, candidate.node, unit.span(others[0])),
            "multiple starred expressions in assignment",
            [Related(unit.span(first), "this one already takes the rest")],
        )
