"""A bare name in a `case` captures, where a comparison with the variable of that name was meant.

A capture matches anything, and assigns it. It is reported if its name is that of a constant in
capitals or of a class, or if it is the name of a variable and nothing reads what it captures. To
compare, use a guard or a dotted name. With other cases below it, the rule is `unreachable-pattern`.

## Example

```python
STOP = "stop"

def should_halt(command):
    match command:
        case STOP:
            return True
    return False
```

## Fixed

```python
STOP = "stop"

def should_halt(command):
    match command:
        case value if value == STOP:
            return True
    return False
```
"""

import ast
import re
from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import LIKELY, WARNING, Finding, Fix, Related
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import own_bindings
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Candidate
from scope_ls.semantics.scopes.uses import uses_of
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import start_of

RULE = Rule(__name__, __doc__, WARNING, None)
_CLASSES = frozenset("bool bytes complex dict float frozenset int list set str tuple".split())  # noqa: SIM905


@RULE.on(ast.Match, rank=1)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    match, scope = candidate.node, candidate.scope
    for case, pattern in ((c, each) for c in match.cases for each in ast.walk(c.pattern)):
        if type(pattern) is not ast.MatchAs or pattern.pattern or not pattern.name:
            continue
        capture = Occurrence(scope.mangle(pattern.name), s.MATCH_CAPTURE, pattern, scope)
        if meant := context.query(_meant, capture, case):
            namesake, is_class = meant
            other = (
                f"the '{pattern.name}' from line {namesake.span.line}"
                if namesake
                else "the builtin"
            )
            yield RULE.finding(
                capture.span,
                f"this captures any value as '{pattern.name}', and does not compare with {other}",
                [Related(namesake.span, "the pattern does not read this")] if namesake else [],
                partial(_fixes, capture, case, is_class),
            )


def _meant(
    view: View, capture: Occurrence, case: ast.match_case
) -> tuple[Occurrence | None, bool] | None:
    """What has the same name, unless that is a builtin, and whether it is a class."""
    name, scope = capture.name, capture.scope
    owner, outer = capture.owner, scope.enclosing_owner(name)
    namesake = view.cached(_first_value, owner, name)
    if not namesake or (owner is scope and start_of(namesake.node) > start_of(capture.node)):
        namesake = view.cached(_first_value, outer, name) if outer is not scope else None
    if not namesake and name not in _CLASSES:
        return None
    reads = (e for e in reversed(uses_of(view, scope, name)) if e.role in (s.READ, s.AUGMENT))
    last_read = next(reads, None)
    is_read = last_read is not None and start_of(last_read.node) > start_of(capture.node)
    if not namesake:
        return (None, True) if not is_read and case.pattern is capture.node else None
    if name.isupper() and (len(name) > 1 or not is_read):
        return namesake, namesake.role == s.CLASS_DEF
    if name.lstrip("_")[:1].isupper() and namesake.role & (s.CLASS_DEF | s.IMPORT):
        return namesake, True
    # In `case (kind, size)`, a name may only hold a place. An unused parameter is a second sign.
    is_telling = case.pattern is capture.node or (namesake.role == s.PARAMETER and not last_read)
    is_variable = namesake.role & s.VARIABLE and name[0] != "_"
    return (namesake, False) if is_telling and is_variable and not is_read else None


def _first_value(view: View, owner: Scope, name: str) -> Occurrence | None:
    bindings = own_bindings(view, owner, name)
    found = (each for each in bindings if each.role & s.GIVES_VALUE & ~s.MATCH_CAPTURE)
    return next((Occurrence(*each, owner) for each in found), None)


def _fixes(capture: Occurrence, case: ast.match_case, is_class: bool) -> Iterator[Fix]:
    from scope_ls.rules.fixes.renaming import unused_name

    name, unit, rebinds = capture.node.name, capture.scope.unit, (capture.name,)
    if is_class:
        title = f"Match instances of the class: '{name}()'"
        yield Fix(title, (Edit(capture.span, f"{name}()"),), LIKELY, rebinds)
        return
    new = unused_name(capture.scope, "value")
    line, column = unit.span(case.guard or case.pattern)[2:]
    # The pattern or the guard may stand in brackets.
    if colon := re.match(r"[\s)]*(?=:)", unit.source.line(line)[column:]):
        end = Span(line, column + colon.end(), line, column + colon.end())
        edits = [
            Edit(capture.span, new),
            Edit(end, f" {'and' if case.guard else 'if'} {new} == {name}"),
        ]
        if not isinstance(case.guard, ast.BoolOp | ast.IfExp | ast.NamedExpr | ast.Lambda):
            yield Fix(f"Compare in a guard: '{new} == {name}'", tuple(edits), LIKELY, rebinds)
