"""Text that Python cannot parse.

The message is that of the parser of the Python that runs scope-ls. A function gets one such
finding, as does each stretch of code between two functions or cells. The line at fault is set
aside, and the rest of the file is still checked.

## Example

```python
def area(width, height)
    return width * height
```

## Fixed

```python
def area(width, height):
    return width * height
```
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, Finding, Fix, likely_if
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes.unit import Candidate, Unit
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.nodes import Broken
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import start_of

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")
_TESTS = ("if", "elif", "while", "assert")


@RULE.on(Broken)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    if candidate.node in context.query(_first_faults, context.unit):
        fault = candidate.node.fault.moved(context.unit.line(candidate.node))
        yield RULE.finding(fault.span, fault.message, propose_fixes=partial(_fixes, candidate))


def _fixes(candidate: Candidate) -> Iterator[Fix]:
    """A `=>` that cannot be an arrow function, as in `if age => 18:`."""
    unit = candidate.scope.unit
    span = unit.span(candidate.node)
    lines = unit.source.lines[span.line - 1 : span.end_line]
    if any("=>" in text for text in lines):
        from scope_ls.syntax.scanning import Scanner

        scanner = Scanner()
        for number, text in enumerate(lines, span.line):
            scanner.read(text, number)
        arrows = [(line, column) for text, line, column, _ in scanner.tokens if text == "=>"]
        edits = tuple(Edit(Span(line, at, line, at + len("=>")), ">=") for line, at in arrows)
        if edits:
            yield Fix("Write '>='", edits, likely_if(scanner.tokens[0].text in _TESTS))


def _first_faults(view: View, unit: Unit) -> frozenset[Broken]:
    """Those to report: a later one in the same stretch is often an effect of the first."""
    module = view.module
    nodes = sorted(unit.broken, key=start_of)
    if unit is not module.skeleton or len(nodes) == 1:
        return frozenset(nodes[:1])
    functions, cells = sorted(node.lineno for node in module.functions), module.source.cell_starts
    first: dict[int, dict[int, Broken]] = {}
    for node in nodes:
        in_cell = first.setdefault(bisect_right(cells, node.lineno), {})
        if not (in_cell and node.fault.is_knock_on):
            in_cell.setdefault(bisect_left(functions, node.lineno), node)
    return frozenset(node for in_cell in first.values() for node in in_cell.values())
