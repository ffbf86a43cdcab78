"""Text that Python cannot parse.

The message is that of the parser of the Python that runs scope-ls. A function gets one such
finding, as does each stretch of code between two functions. The line at fault is set aside, and
the rest of the file is still checked.

## Example

```python
def area(width, height)
    return width * height
```

## Mended

```python
def area(width, height):
    return width * height
```
"""

from bisect import bisect_right
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, Finding
from scope_ls.semantics.questions import Context, View
from scope_ls.semantics.unit import Site, Unit
from scope_ls.syntax.nodes import Broken, Fault
from scope_ls.syntax.tree import start_of

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(Broken)
def _check(site: Site, context: Context) -> Iterator[Finding]:
    if site.node in context.ask(_first_faults, context.unit):
        fault = _fault(site.node, context.unit)
        yield RULE.finding(fault.span, fault.message)


def _fault(node: Broken, unit: Unit) -> Fault:
    return node.fault.moved(unit.line(node))


def _first_faults(view: View, unit: Unit) -> frozenset[Broken]:
    """Those to report: a later one in the same stretch is often an effect of the first."""
    module = view.module
    starts = sorted(node.lineno for node in module.functions) if unit is module.skeleton else []
    nodes = [site.node for site in unit.sites if type(site.node) is Broken]
    first: dict[int, Broken] = {}
    for node in sorted(nodes, key=start_of):
        if not (first and node.fault.is_knock_on):
            first.setdefault(bisect_right(starts, node.lineno - 1), node)
    return frozenset(first.values())
