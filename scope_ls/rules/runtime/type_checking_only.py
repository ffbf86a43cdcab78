"""A name that exists only for type checkers, used at run time.

`TYPE_CHECKING` is false when the program runs, so nothing under it is bound. Such a name may stand
only in annotations that are quoted or not evaluated.

The severity is `info` if the name is only declared there, by an annotation without a value or by a
function without a body: that is how a name which another module sets is made known to type
checkers. It is `warning` in a function for `from . import name` and `from .m import name as name`,
which a package may fill in to break an import cycle.

## Example

```python
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fractions import Fraction

def half():
    return Fraction(1, 2)
```

## Fixed

```python
from fractions import Fraction

def half():
    return Fraction(1, 2)
```
"""

import ast
from collections.abc import Iterator
from functools import partial
from typing import Any

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, WARNING, Finding, Related
from scope_ls.rules.fixes.imports import import_at_run_time
from scope_ls.rules.runtime._reasons import lowered
from scope_ls.rules.runtime._unbound_reads import first_binding
from scope_ls.rules.runtime._unresolved_reads import severity_of
from scope_ls.semantics.imports import read_import
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import BARE_ANNOTATION, DEF, IMPORT, TYPING_ONLY
from scope_ls.semantics.triggers import Reason, UnresolvedRead
from scope_ls.syntax.tree import ancestors

RULE = Rule(__name__, __doc__, ERROR, "NameError")


@RULE.on(UnresolvedRead)
def check(trigger: UnresolvedRead, context: Context) -> Iterator[Finding]:
    read = trigger.read
    if not (binding := context.query(_binding, read.name)):
        return
    message = f"name '{read.name}' is not defined at run time: it is bound only under TYPE_CHECKING"
    may_be_set = context.unit.scope.parent and context.query(_may_be_set_by_package, binding)
    if may_be_set:
        message += ", unless its package sets it"
    severity = WARNING if may_be_set else severity_of(trigger)
    finding = RULE.finding(
        read.span,
        message,
        [Related(binding.span, "this never runs")],
        partial(context.peek, import_at_run_time, binding),
        severity=severity,
    )
    yield lowered(
        finding, Reason.DECLARED if context.query(_is_declaration, binding) else trigger.reason
    )


def _binding(view: View, name: str) -> Occurrence | None:
    module = view.module.scope
    return first_binding(view, module, name) if module.bound.get(name, 0) & TYPING_ONLY else None


def _may_be_set_by_package(view: View, binding: Occurrence) -> bool:
    if binding.role != IMPORT:
        return False
    statement: Any = ancestors(view.module.tree, binding.node)[0]
    name, (module, dots), attribute, is_renamed = read_import(statement, binding.node)
    return dots > 0 and (not module or (is_renamed and name == attribute))


def _is_declaration(view: View, binding: Occurrence) -> bool:
    if binding.role != DEF:
        return binding.role == BARE_ANNOTATION
    body = view.depend_on(view.module.functions[binding.node]).node.body
    return all(type(each) in (ast.Expr, ast.Pass) for each in body)
