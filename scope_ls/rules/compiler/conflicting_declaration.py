"""A `global` or `nonlocal` name that is also a parameter, annotated, or declared the other way.

A name has one meaning in a scope. A parameter is local, and so is a name with an annotation:
annotate an outer variable in the scope that owns it.

## Example

```python
limit = 10

def configure(limit):
    global limit
```

## Fixed

```python
limit = 10

def configure(new_limit):
    global limit
    limit = new_limit
```
"""

import ast
from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._declarations import (
    declared_by,
    is_declared_both_ways,
    is_unreachable_nonlocal,
    obstacle,
    split_at,
)
from scope_ls.rules.findings import ERROR, POSSIBLE, SAFE, Finding, Fix, Related
from scope_ls.rules.fixes.declarations import keyword_of, remove_declaration, spelling_of
from scope_ls.rules.fixes.statements import remove_annotation
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.unit import Candidate

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")

_DECLARES = s.GLOBAL | s.NONLOCAL


@RULE.on(ast.Global, ast.Nonlocal)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    for declared in declared_by(candidate):
        earlier = obstacle(declared, context)
        before, after = split_at(declared)
        if earlier and earlier.role & (s.PARAMETER | s.ANNOTATES):
            yield _after_local(declared, earlier)
        if any(each.role & _DECLARES for each in before):
            continue  # the first declaration of the name answers for the rest
        if not earlier and is_declared_both_ways(declared, context):
            yield _both_ways(declared, [each for each in after if each.role & _DECLARES])
        if candidate.scope.type != s.MODULE:
            yield from _later_annotations(declared, after)


def _after_local(declared: Occurrence, local: Occurrence) -> Finding:
    name, keyword = spelling_of(declared), keyword_of(declared.node)
    span = declared.scope.unit.span(declared.node)
    if local.role == s.PARAMETER:
        message, note = f"name '{name}' is parameter and {keyword}", f"'{name}' is a parameter"
    else:
        message, note = f"annotated name '{name}' can't be {keyword}", f"'{name}' is annotated here"
    return RULE.finding(
        span, message, [Related(local.span, note)], lambda: [remove_declaration(declared)]
    )


def _both_ways(first: Occurrence, later: list[Occurrence]) -> Finding:
    others = [each for each in later if each.role != first.role]
    related = [
        Related(each.span, f"'{each.name}' is declared {keyword_of(each.node)} here")
        for each in others
    ]

    def propose_fixes() -> list[Fix]:
        choices = [*others[:1], first]
        choices.sort(key=is_unreachable_nonlocal, reverse=True)
        return [
            remove_declaration(each, SAFE if is_unreachable_nonlocal(each) else POSSIBLE)
            for each in choices
        ]

    message = f"name '{first.name}' is nonlocal and global"
    return RULE.finding(first.scope.unit.span(first.node), message, related, propose_fixes)


def _later_annotations(declared: Occurrence, after: list[Occurrence]) -> Iterator[Finding]:
    for each in after:
        if each.role == s.GLOBAL != declared.role:
            declared = each
        elif each.role & s.ANNOTATES:
            name, keyword = each.node.id, keyword_of(declared.node)
            yield RULE.finding(
                each.span,
                f"annotated name '{name}' can't be {keyword}",
                [Related(declared.span, f"'{name}' is declared {keyword} here")],
                partial(_annotation_fixes, declared, each),
            )


def _annotation_fixes(declared: Occurrence, annotated: Occurrence) -> Iterator[Fix]:
    yield Fix("Remove the annotation", remove_annotation(annotated), SAFE)
    yield remove_declaration(declared)
