"""Syntax that the target version of Python cannot parse.

The file would fail on that version before any of it runs. Write it the older way, or raise
`target-version` or `requires-python`.

## Example

```python
# python: 3.10
try:
    print("working")
except* OSError:
    print("failed")
```

## Fixed

```python
# python: 3.10
try:
    print("working")
except OSError:
    print("failed")
```
"""

import ast
import re
from collections.abc import Iterator
from typing import Any

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._f_strings import newer_form
from scope_ls.rules.compiler._places import first_line
from scope_ls.rules.findings import ERROR, Finding
from scope_ls.semantics import versions
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.collect.candidates import Generic, NewSyntax
from scope_ls.semantics.scopes.unit import Candidate, Unit
from scope_ls.semantics.versions import Version
from scope_ls.syntax.source import Span

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")

_COMMENT = re.compile("#.*")


def _report(context: Context, node: Any, form: str, since: Version) -> Finding:
    needed, target = (".".join(map(str, version)) for version in (since, context.target))
    message = f"{form} needs Python {needed} or newer, and the target is {target}"
    return RULE.finding(first_line(context.unit, node), message)


@RULE.on(NewSyntax)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    yield _report(context, candidate.node.node, candidate.node.form, candidate.node.since)


@RULE.on(Generic)
def check_type_parameters(candidate: Candidate, context: Context) -> Iterator[Finding]:
    owner = candidate.node.owner
    if context.target < versions.TYPE_PARAMETER_LISTS and type(owner).__name__ != "TypeAlias":
        form = "a type parameter list"
        yield _report(context, owner.type_params[0], form, versions.TYPE_PARAMETER_LISTS)
    if context.target < versions.TYPE_PARAMETER_DEFAULTS:
        for parameter in owner.type_params:
            if default := getattr(parameter, "default_value", None):
                form = "a type parameter's default"
                yield _report(context, default, form, versions.TYPE_PARAMETER_DEFAULTS)


@RULE.on(ast.Import, ast.ImportFrom)
def check_import(candidate: Candidate, context: Context) -> Iterator[Finding]:
    if getattr(candidate.node, "is_lazy", False) and context.target < versions.LAZY_IMPORTS:
        yield _report(context, candidate.node, "a lazy import", versions.LAZY_IMPORTS)


@RULE.on(ast.Subscript)
def check_subscript(candidate: Candidate, context: Context) -> Iterator[Finding]:
    index = candidate.node.slice
    if context.target < versions.STAR_IN_SUBSCRIPT and not _is_parenthesised(index, context.unit):
        star = next(each for each in index.elts if type(each) is ast.Starred)
        yield _report(context, star, "a star in a subscript", versions.STAR_IN_SUBSCRIPT)


@RULE.on(ast.ExceptHandler)
def check_handler(candidate: Candidate, context: Context) -> Iterator[Finding]:
    types, since = candidate.node.type, versions.BARE_EXCEPTION_LISTS
    if types and context.target < since and not _is_parenthesised(types, context.unit):
        yield _report(context, types, "a list of exceptions without parentheses", since)


@RULE.on(ast.JoinedStr)
def check_f_string(candidate: Candidate, context: Context) -> Iterator[Finding]:
    if form := newer_form(context.unit.source.slice(context.unit.span(candidate.node))):
        yield _report(context, candidate.node, form, versions.TOKENISED_F_STRINGS)


@RULE.on(ast.Match)
def check_patterns(candidate: Candidate, context: Context) -> Iterator[Finding]:
    if versions.RUNNING >= versions.PLUS_IN_PATTERNS > context.target:
        for node in (node for case in candidate.node.cases for node in ast.walk(case.pattern)):
            if type(node) is ast.UnaryOp and type(node.op) is ast.UAdd:
                yield _report(context, node, "a plus sign in a pattern", versions.PLUS_IN_PATTERNS)


def _is_parenthesised(node: ast.Tuple, unit: Unit) -> bool:
    """Whether more parentheses open before the first element than close before its comma."""
    if not node.elts:
        return True
    whole, first = unit.span(node), unit.span(node.elts[0])
    before = _COMMENT.sub("", unit.source.slice(Span(*whole[:2], *first[:2])))
    after = _COMMENT.sub("", unit.source.slice(Span(*first[2:], *whole[2:])))
    return before.count("(") > after.partition(",")[0].count(")")
