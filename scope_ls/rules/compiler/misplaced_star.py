"""A `*` with nothing to unpack into, or a second one among the targets of an assignment.

A starred expression spreads its items over a list, tuple, set or call. A starred target takes
the items that the other targets leave, so there can be only one.

## Example

```python
def items(rest):
    return *rest
```

## Mended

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
from scope_ls.semantics.collect.walker import MOST_TARGETS_BEFORE_STAR
from scope_ls.semantics.questions import Context
from scope_ls.semantics.unit import Site
from scope_ls.semantics.versions import TOKENISED_F_STRINGS
from scope_ls.syntax.tree import ancestors

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.Starred)
def check(site: Site, context: Context) -> Iterator[Finding]:
    if site.is_compiled or _is_refused_by_parser(site, context):
        message = "can't use starred expression here"
        if type(site.node.ctx) is ast.Store:
            message = "starred assignment target must be in a list or tuple"
        yield RULE.finding(context.unit.span(site.node), message)


def _is_refused_by_parser(site: Site, context: Context) -> bool:
    parents = map(type, ancestors(context.unit.node, site.node)[:1])
    return ast.FormattedValue in parents and context.target < TOKENISED_F_STRINGS


@RULE.on(ast.Tuple, ast.List)
def check_targets(site: Site, context: Context) -> Iterator[Finding]:
    if not site.is_compiled:
        return
    unit, targets = context.unit, site.node.elts
    first, *others = [each for each in targets if type(each) is ast.Starred]
    if targets.index(first) > MOST_TARGETS_BEFORE_STAR:
        yield RULE.finding(
            unit.span(site.node), "too many expressions in star-unpacking assignment"
        )
    elif others:
        yield RULE.finding(
            on_line_of(unit, site.node, unit.span(others[0])),
            "multiple starred expressions in assignment",
            [Related(unit.span(first), "this one already takes the rest")],
        )
