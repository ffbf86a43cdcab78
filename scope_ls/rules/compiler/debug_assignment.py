"""`__debug__` is assigned, deleted, or used as a parameter, keyword or attribute to set.

It is a constant, which the compiler replaces with its value. `python -O` makes it false.

## Example

```python
__debug__ = False
```

## Mended

```python
debug = False
```
"""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._patterns import all_patterns, blamed_after
from scope_ls.rules.compiler._places import on_line_of
from scope_ls.rules.findings import ERROR, Finding
from scope_ls.semantics import scope as s
from scope_ls.semantics import versions
from scope_ls.semantics.collect.suspects import DebugName, Keywords
from scope_ls.semantics.occurrences import Occurrence
from scope_ls.semantics.questions import Context
from scope_ls.semantics.unit import Site
from scope_ls.semantics.versions import Version
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import ancestors

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")

_CANNOT_ASSIGN = "cannot assign to __debug__"


@RULE.on(DebugName)
def check(site: Site, context: Context) -> Iterator[Finding]:
    node, role = site.node
    if role == s.GUESSED or not _is_checked(site, context):
        return
    if context.target >= versions.CHECKS_WHILE_COLLECTING:
        is_overlooked = role == s.BARE_ANNOTATION and not _parent(site, node).simple
        is_overlooked = is_overlooked and type(node) is ast.Name
    else:
        is_overlooked = type(node) is ast.Attribute and role in (s.AUGMENT, s.DELETE)
    if not is_overlooked:
        message = "cannot delete __debug__" if role == s.DELETE else _CANNOT_ASSIGN
        yield RULE.finding(_place(site, context.target), message)


def _place(site: Site, target: Version) -> Span:
    (node, role), unit = site.node, site.scope.unit
    is_old = target < versions.CHECKS_WHILE_COLLECTING
    if type(node) is ast.Attribute:
        _, _, line, column = unit.span(node)
        span = Span(line, max(column - len(node.attr), 0), line, column)
        if is_old and target >= versions.ATTRIBUTE_ERROR_ON_LAST_LINE and role != s.BARE_ANNOTATION:
            return span
    else:
        span = Occurrence("__debug__", role, node, site.scope).span
    if is_old and role in (s.IMPORT, s.BARE_ANNOTATION):
        node = _parent(site, node)
    elif role == s.PARAMETER and target < versions.PRECISE_ERROR_LINES:
        node = site.scope.node
    elif role == s.MATCH_CAPTURE:
        node = blamed_after(node, target)
    return on_line_of(unit, node, span)


@RULE.on(Keywords)
def check_keywords(site: Site, context: Context) -> Iterator[Finding]:
    owner, unit = site.node.owner, context.unit
    for keyword in owner.keywords:
        if keyword.arg == "__debug__" and _is_checked(site, context):
            blamed = keyword if context.target >= versions.PRECISE_ERROR_LINES else owner
            yield RULE.finding(on_line_of(unit, blamed, unit.span(keyword)), _CANNOT_ASSIGN)


@RULE.on(ast.Match)
def check_class_patterns(site: Site, context: Context) -> Iterator[Finding]:
    for pattern in all_patterns(site.node):
        if type(pattern) is ast.MatchClass:
            for name, value in zip(pattern.kwd_attrs, pattern.kwd_patterns, strict=True):
                if name == "__debug__":
                    yield RULE.finding(context.unit.span(value), _CANNOT_ASSIGN)


def _is_checked(site: Site, context: Context) -> bool:
    return site.is_compiled or context.target >= versions.CHECKS_WHILE_COLLECTING


def _parent(site: Site, node: ast.AST) -> Any:
    return ancestors(site.scope.node, node)[0]
