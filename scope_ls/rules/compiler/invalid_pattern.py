"""A pattern repeats a key, an attribute or a star, or compares with an f-string.

A pattern tests each key and attribute once, has one star to take the rest, and compares only with
literals and dotted names.

## Example

```python
match {"kind": "a"}:
    case {"kind": "a", "kind": "b"}:
        print("known")
```

## Fixed

```python
match {"kind": "a"}:
    case {"kind": "a" | "b"}:
        print("known")
```
"""

import ast
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._patterns import all_patterns
from scope_ls.rules.compiler._places import on_line_of
from scope_ls.rules.findings import ERROR, Finding, Related
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.collect.walker import MOST_TARGETS_BEFORE_STAR
from scope_ls.semantics.scopes.unit import Candidate, Unit

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")

_ONLY_LITERALS = "may only match literals and attribute lookups"


@RULE.on(ast.Match)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    unit = context.unit
    for pattern in all_patterns(candidate.node):
        if type(pattern) is ast.MatchValue and _is_interpolated(pattern.value):
            yield RULE.finding(unit.span(pattern), f"patterns {_ONLY_LITERALS}")
        elif type(pattern) is ast.MatchMapping:
            yield from _mapping(pattern, unit)
        elif type(pattern) is ast.MatchClass:
            yield from _class(pattern, unit)
        elif type(pattern) is ast.MatchSequence:
            yield from _sequence(pattern, unit)


def _is_interpolated(node: ast.expr) -> bool:
    return type(node).__name__ in ("JoinedStr", "TemplateStr")


def _mapping(pattern: ast.MatchMapping, unit: Unit) -> Iterator[Finding]:
    seen: dict[object, ast.expr] = {}
    for key in pattern.keys:
        if type(key) is ast.Attribute:
            continue
        span = on_line_of(unit, pattern, unit.span(key))
        if _is_interpolated(key):
            yield RULE.finding(span, f"mapping pattern keys {_ONLY_LITERALS}")
        elif (first := seen.setdefault(value := ast.literal_eval(key), key)) is not key:
            related = [Related(unit.span(first), "the key is first checked here")]
            yield RULE.finding(span, f"mapping pattern checks duplicate key ({value!r})", related)


def _class(pattern: ast.MatchClass, unit: Unit) -> Iterator[Finding]:
    seen: dict[str, ast.pattern] = {}
    for name, value in zip(pattern.kwd_attrs, pattern.kwd_patterns, strict=True):
        if (first := seen.setdefault(name, value)) is not value:
            message = f"attribute name repeated in class pattern: {name}"
            related = [Related(unit.span(first), f"'{name}' is first matched here")]
            yield RULE.finding(unit.span(value), message, related)


def _sequence(pattern: ast.MatchSequence, unit: Unit) -> Iterator[Finding]:
    stars = [each for each in pattern.patterns if type(each) is ast.MatchStar]
    if len(stars) > 1:
        yield RULE.finding(
            on_line_of(unit, pattern, unit.span(stars[1])),
            "multiple starred names in sequence pattern",
            [Related(unit.span(stars[0]), "this one already takes the rest")],
        )
    elif stars and stars[0].name and pattern.patterns.index(stars[0]) > MOST_TARGETS_BEFORE_STAR:
        message = "too many expressions in star-unpacking sequence pattern"
        yield RULE.finding(unit.span(pattern), message)
