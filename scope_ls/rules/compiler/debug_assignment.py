"""`__debug__` is assigned, deleted, or used as a parameter, keyword or attribute to set.

It is a constant, which the compiler replaces with its value. `python -O` makes it false.

## Example

```python
__debug__ = False
```

## Fixed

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
from scope_ls.semantics import versions
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.collect.candidates import DebugName, Keywords
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.unit import Candidate
from scope_ls.semantics.versions import Version
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import ancestors

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")

_CANNOT_ASSIGN = "cannot assign to __debug__"


@RULE.on(DebugName)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    node, role = candidate.node
    if role == s.GUESSED or not _is_checked(candidate, context):
        return
    if context.target >= versions.CHECKS_WHILE_COLLECTING:
        is_overlooked = role == s.BARE_ANNOTATION and not _parent(candidate, node).simple
        is_overlooked = is_overlooked and type(node) is ast.Name
    else:
        is_overlooked = type(node) is ast.Attribute and role in (s.AUGMENT, s.DELETE)
    if not is_overlooked:
        message = "cannot delete __debug__" if role == s.DELETE else _CANNOT_ASSIGN
        yield RULE.finding(_place(candidate, context.target), message)


def _place(candidate: Candidate, target: Version) -> Span:
    (node, role), unit = candidate.node, candidate.scope.unit
    is_old = target < versions.CHECKS_WHILE_COLLECTING
    if type(node) is ast.Attribute:
        _, _, line, column = unit.span(node)
        span = Span(line, max(column - len(node.attr), 0), line, column)
        if is_old and target >= versions.ATTRIBUTE_ERROR_ON_LAST_LINE and role != s.BARE_ANNOTATION:
            return span
    else:
        span = Occurrence("__debug__", role, node, candidate.scope).span
    if is_old and role in (s.IMPORT, s.BARE_ANNOTATION):
        node = _parent(candidate, node)
    elif role == s.PARAMETER and target < versions.PRECISE_ERROR_LINES:
        node = candidate.scope.node
    elif role == s.MATCH_CAPTURE:
        node = blamed_after(node, target)
    return on_line_of(unit, node, span)


@RULE.on(Keywords)
def check_keywords(candidate: Candidate, context: Context) -> Iterator[Finding]:
    owner, unit = candidate.node.owner, context.unit
    for keyword in owner.keywords:
        if keyword.arg == "__debug__" and _is_checked(candidate, context):
            blamed = keyword if context.target >= versions.PRECISE_ERROR_LINES else owner
            yield RULE.finding(on_line_of(unit, blamed, unit.span(keyword)), _CANNOT_ASSIGN)


@RULE.on(ast.Match)
def check_class_patterns(candidate: Candidate, context: Context) -> Iterator[Finding]:
    for pattern in all_patterns(candidate.node):
        if type(pattern) is ast.MatchClass:
            for name, value in zip(pattern.kwd_attrs, pattern.kwd_patterns, strict=True):
                if name == "__debug__":
                    yield RULE.finding(context.unit.span(value), _CANNOT_ASSIGN)


def _is_checked(candidate: Candidate, context: Context) -> bool:
    return candidate.is_compiled or context.target >= versions.CHECKS_WHILE_COLLECTING


def _parent(candidate: Candidate, node: ast.AST) -> Any:
    return ancestors(candidate.scope.node, node)[0]
