"""A name in `__all__` that the module does not have.

`from module import *` raises `AttributeError` on it. In a package, the name may also be that of a
submodule. Modules with a `__getattr__` are left alone. So is a name that may be removed from the
list again, or that is added under a test, unless that only tests whether an optional import worked.

## Example

```python
__all__ = ["prase"]

def parse(text): ...
```

## Fixed

```python
__all__ = ["parse"]

def parse(text): ...
```
"""

import ast
from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import WARNING, Finding
from scope_ls.rules.fixes.spelling import respell
from scope_ls.semantics.exports import (
    ALL,
    PRESENT,
    may_remove_entries,
    top_level_entries,
)
from scope_ls.semantics.imports import imports_in
from scope_ls.semantics.namespaces import module_writes
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.triggers import MissingExports
from scope_ls.syntax.tree import ancestors

RULE = Rule(__name__, __doc__, WARNING, None)


@RULE.on(MissingExports)
def check(trigger: MissingExports, context: Context) -> Iterator[Finding]:
    scope, missing = trigger
    if context.query(_function_may_remove):
        return
    entries = [entry for entry in top_level_entries(scope) if entry.state == PRESENT]
    writes = context.query(module_writes)
    missing = frozenset() if writes.is_open else missing - writes.names
    for entry in dict.fromkeys(entries):
        name = entry.name
        if name in missing and all(_is_import_flag(test, scope) for test in entry.tests):
            spans = entry.spans(scope.unit)
            is_one_word = spans and entry.node.value != name
            yield RULE.finding(
                spans[0] if is_one_word else scope.unit.span(entry.node),
                f"{name!r} is in __all__, but the module does not define it",
                propose_fixes=partial(respell, name, spans, scope.bound) if spans else tuple,
            )


def _function_may_remove(view: View) -> bool:
    return any(may_remove_entries(view.depend_on(unit).node) for unit in view.functions_using(ALL))


def _is_import_flag(test: ast.expr, scope: Scope) -> bool:
    """Whether the test is of a variable that only a `try` around an import sets.

    Any other test may be false wherever the name is missing, as one of the platform often is.
    """
    match test:
        case ast.UnaryOp(ast.Not(), inner) | ast.Compare(inner, _, [ast.Constant(None)]):
            return _is_import_flag(inner, scope)
        case ast.Name(name) if bindings := scope.bindings(name):
            return all(
                any(map(_tries_import, ancestors(scope.node, each.node))) for each in bindings
            )
    return False


def _tries_import(node: ast.AST) -> bool:
    return type(node) is ast.Try and any(imports_in(node.body))
