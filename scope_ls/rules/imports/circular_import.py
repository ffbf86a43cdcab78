"""An import cycle that fails.

Most cycles work. One fails when a module takes a name from another that is still being imported,
and has not bound the name yet. We replay the imports as Python would, with each module of the
cycle imported first, and report the line that raises. The finding shows the chain of imports and
the line that would have bound the name. In JSON, `entry` is the module to import to see it fail.

The severity is `error` if the module cannot be imported in any order, and `warning` if that depends
on what is imported first. Nothing is reported under a handler for the exception, or where the chain
depends on a test that we cannot decide.

Each fix is checked by replaying again. It moves the import into the functions that use it, puts it
under `TYPE_CHECKING` if only annotations do, or imports the module in place of the name. If the
failing line cannot change, as with a base class, the fix is to an earlier import of the chain.

## Example

```python
# orders.py
from customers import Customer


class Order:
    def buyer(self):
        return Customer()


# customers.py
from orders import Order


class Customer:
    def order(self):
        return Order()
```

## Fixed

```python
# orders.py
from customers import Customer


class Order:
    def buyer(self):
        return Customer()


# customers.py
class Customer:
    def order(self):
        from orders import Order

        return Order()
```
"""

import ast
from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, LIKELY, POSSIBLE, WARNING, Finding, Fix
from scope_ls.rules.imports._places import name_span, note
from scope_ls.semantics.modules.places import ProjectFault
from scope_ls.semantics.modules.project import ImportCycle, cycle_fixes
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.occurrences import Place
from scope_ls.syntax.source import Span

RULE = Rule(__name__, __doc__, ERROR, "ImportError")


@RULE.on(ImportCycle)
def check(trigger: ProjectFault, context: Context) -> Iterator[Finding]:
    cycle: ImportCycle = trigger.fault
    name, module = cycle.name, cycle.module
    if cycle.raises == "NameError":
        fact = f"name '{name}' is not defined yet"
    else:
        fact = f"module '{module}' has no '{name}' yet"
    when = "in any order" if cycle.always_fails else f"when '{cycle.entry}' is imported first"
    related = [
        note(link.location, f"'{link.importer}' {verb} '{link.imported}'")
        for link in cycle.chain
        for verb in ["calls" if link.is_call else "imports"]
    ]
    if cycle.binding:
        related.append(note(cycle.binding, f"'{name}' would be bound here, later"))
    yield RULE.finding(
        _span(trigger.place, name),
        f"{fact}: the imports form a cycle, which fails {when}",
        related,
        partial(_fixes, cycle, context),
        severity=ERROR if cycle.always_fails else WARNING,
        raises=cycle.raises,
    )._replace(entry=cycle.entry)


def _span(place: Place, name: str) -> Span:
    """Python blames the first line of an import statement."""
    if type(place.node) is ast.Name:
        return place.span
    span, whole = name_span(place, name), place.span
    if isinstance(place.node, ast.stmt) and span.line != whole.line:
        end = len(place.scope.unit.source.line(whole.line).partition("(")[0].rstrip(" \t\\"))
        return Span(whole.line, whole.column, whole.line, end)
    return span


def _fixes(cycle: ImportCycle, context: Context) -> Iterator[Fix]:
    found = cycle_fixes(context.options.project, cycle.function, cycle.number) or ()
    for number, (title, edits, rebinds, file) in enumerate(found):
        yield Fix(title, edits, POSSIBLE if number or file else LIKELY, rebinds, file=file)
