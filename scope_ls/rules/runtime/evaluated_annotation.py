"""An annotation uses a name that exists only for type checkers, and is evaluated after all.

Quotes, `from __future__ import annotations` and Python 3.14 only put the evaluation off. These do
it: `register` of a `singledispatch` function, `get_type_hints`, `inspect.signature` and
`get_annotations` where they evaluate, `validate_call`, and a pydantic model whose bases this file
shows. A model is left alone if its file, or one that imports it, uses `model_rebuild`.

## Example

```python
from typing import TYPE_CHECKING, get_type_hints

if TYPE_CHECKING:
    from decimal import Decimal

def pay(amount: "Decimal"): ...

HINTS = get_type_hints(pay)
```

## Fixed

```python
from decimal import Decimal
from typing import get_type_hints

def pay(amount: "Decimal"): ...

HINTS = get_type_hints(pay)
```
"""

import re
from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import WARNING, Finding, Related
from scope_ls.rules.fixes.imports import import_at_run_time
from scope_ls.rules.runtime._unbound_reads import first_binding
from scope_ls.semantics.modules.project import is_rebuilt
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.availability import typing_only_names
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.triggers import AnnotationsRead
from scope_ls.semantics.versions import LAZY_ANNOTATIONS
from scope_ls.syntax.tree import contains

RULE = Rule(__name__, __doc__, WARNING, "NameError")
_REBUILDS = re.compile(r"\.(model_rebuild|update_forward_refs)\(|\bdefer_build\b")


@RULE.on(AnnotationsRead)
def check(trigger: AnnotationsRead, context: Context) -> Iterator[Finding]:
    from scope_ls.semantics.summaries.annotations import PYDANTIC, REGISTER

    raises = "PydanticUserError" if trigger.name == PYDANTIC else "NameError"
    if trigger.name == REGISTER and context.target >= LAZY_ANNOTATIONS:
        raises = "TypeError"
    for read, binding in context.query(_missing, trigger, trigger.name == PYDANTIC):
        finding = RULE.finding(
            read.span,
            f"'{read.name}' is bound only under TYPE_CHECKING, "
            f"but {trigger.name} evaluates this annotation",
            [
                Related(trigger.reader.span, "this evaluates it"),
                Related(binding.span, "this never runs"),
            ],
            partial(context.peek, import_at_run_time, binding),
            raises=raises,
        )
        yield finding._replace(once_per=str(read.span))


def _missing(
    view: View, trigger: AnnotationsRead, is_model: bool
) -> list[tuple[Occurrence, Occurrence]]:
    from scope_ls.semantics.namespaces import module_writes

    module, names, found = view.module, typing_only_names(view), []
    pending = view.depend_on_scope(trigger.holder).own_children
    for scope in pending:
        if scope.type in s.SEES_CLASS and not names.isdisjoint(scope.outer):
            pending += scope.own_children
            for node, is_evaluated in scope.reads():
                is_missing = node.id in names and not (is_evaluated or scope.owner(node.id).parent)
                if is_missing and any(contains(each, node) for each in trigger.annotations):
                    found.append(Occurrence(node.id, s.READ, node, scope))
    if found and is_model:
        # A model that is not complete looks again when it is used, among its user's variables.
        users = [unit.scope for unit in view.functions_using(trigger.holder.name)]
        found = [read for read in found if not any(read.name in each.bound for each in users)]
        found = [] if _is_rebuilt(view, trigger.holder) else found
    return [
        (read, binding)
        for read in found
        if not (module.has(read.name) or module_writes(view).may_bind(read.name))
        if (binding := first_binding(view, module.scope, read.name))
    ]


def _is_rebuilt(view: View, model: Scope) -> bool:
    for unit in view.module.functions.values():
        view.depend_on(unit)
    module = view.module
    return bool(
        module.source.lines_matching(_REBUILDS) or is_rebuilt(module.options.project, model.name)
    )
