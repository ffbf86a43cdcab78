"""`break 2`, which is not Python.

Python's `break` takes no number, and leaves one loop. Here `break 2` is read as leaving two loops,
and `break 0` as leaving all those of its function. The fix sets a flag and tests it after each
loop, so that `else` blocks are skipped and `finally` blocks run, as they would for one `break`.

## Example

```python
for row in [[1, 2], [3, 4]]:
    for cell in row:
        if cell == 2:
            break 2
```

## Fixed

```python
done = False
for row in [[1, 2], [3, 4]]:
    for cell in row:
        if cell == 2:
            done = True
            break
    if done:
        break
```
"""

import ast
import re
from collections.abc import Iterator
from itertools import count, islice, pairwise
from typing import Any

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, SAFE, Finding, Fix, Related, safe_if
from scope_ls.rules.fixes.statements import insert_before
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.unit import Candidate, Unit
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.nodes import BreakLevels, FunctionNode
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import LOOPS, blocks

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(BreakLevels)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    unit, levels = context.unit, candidate.node.levels
    loops = [
        f.node
        for f in (candidate.frame.outward() if candidate.frame else ())
        if f.kind == s.IN_LOOP
    ]
    span, message = unit.span(candidate.node), f"'break {levels}' is not Python"
    if len(loops) < max(levels, 1):
        around = {0: "no loop", 1: "only 1 loop"}.get(len(loops), f"only {len(loops)} loops")
        yield RULE.finding(span, f"{message}, and it has {around} to leave")
        return
    loops = loops[: levels or None]
    line, column, *_ = unit.span(loops[-1])
    header = Span(line, column, line, len(unit.source.line(line)))
    related = [Related(header, "this is the outermost loop that it is meant to leave")]
    message += ": 'break' takes no number"
    yield RULE.finding(span, message, related, lambda: [_rewritten(candidate, loops)])


def _rewritten(candidate: Candidate, loops: list[Any]) -> Fix:
    unit = candidate.scope.unit
    span = unit.span(candidate.node)
    if len(loops) == 1:
        return Fix("Write 'break'", (Edit(span, "break"),), SAFE)
    flag = _fresh_name(candidate)
    before = unit.source.line(span.line)[: span.column]
    between = "; " if before.strip() else f"\n{before}"
    edits = [
        *insert_before(unit, loops[-1], f"{flag} = False"),
        Edit(span, f"{flag} = True{between}break"),
    ]
    for statement in _ways_to_stay(candidate, loops[-1]):
        edits += insert_before(unit, statement, f"{flag} = False")
    edits += _tests_after(unit, loops, flag)
    # Languages differ on `break 0`, and in a class body the flag would become an attribute.
    grade = safe_if(candidate.node.levels and candidate.scope.type != s.CLASS)
    return Fix(f"Leave the loops with the flag '{flag}'", tuple(edits), grade)


def _fresh_name(candidate: Candidate) -> str:
    """Each such `break` gets its own, so that their fixes can be applied together."""
    unit = candidate.scope.unit
    taken = set(re.findall(r"\bdone\w*", unit.source.text))
    names = (f"done_{number}" if number > 1 else "done" for number in count(1))
    index = [each.node for each in unit.candidates if type(each.node) is BreakLevels].index(
        candidate.node
    )
    return next(islice((name for name in names if name not in taken), index, None))


def _tests_after(unit: Unit, loops: list[Any], flag: str) -> list[Edit]:
    def margin(node: Any) -> str:
        line, column, *_ = unit.span(node)
        return unit.source.line(line)[:column]

    texts: dict[int, str] = {}
    for inner, outer in pairwise(loops):
        step = margin(outer.body[0]).removeprefix(margin(outer))
        test = f"\n{margin(inner)}if {flag}:\n{margin(inner)}{step}break"
        line = unit.span(inner).end_line
        texts[line] = texts.get(line, "") + test
    ends = {line: len(unit.source.line(line)) for line in texts}
    return [Edit(Span(line, ends[line], line, ends[line]), text) for line, text in texts.items()]


def _ways_to_stay(candidate: Candidate, outermost: ast.AST) -> Iterator[ast.stmt]:
    """The statements that may run when clean-up on the way out has called the `break` off."""
    may_raise = False
    for frame in candidate.frame.outward() if candidate.frame else ():
        if frame.node is outermost:
            return
        if frame.kind == s.BEFORE_FINALLY:
            yield from _jumps(frame.node.finalbody)
        elif frame.kind == s.IN_TRY and may_raise:
            yield from (handler.body[0] for handler in frame.node.handlers)
        may_raise |= frame.kind in (s.BEFORE_FINALLY, s.IN_WITH)


def _jumps(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Those that leave the block for a loop around it."""
    for statement in block:
        if isinstance(statement, ast.Break | ast.Continue):
            yield statement
        elif isinstance(statement, LOOPS):
            yield from _jumps(statement.orelse)
        elif not isinstance(statement, FunctionNode | ast.ClassDef):
            for inner in blocks(statement):
                yield from _jumps(inner)
