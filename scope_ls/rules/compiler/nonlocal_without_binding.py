"""A `nonlocal` name that no enclosing function binds.

`nonlocal` reaches only the variables of enclosing functions. It skips class bodies, and it cannot
reach the module, whose variables need `global`.

## Example

```python
total = 0

def bump():
    nonlocal total
    total += 1
```

## Fixed

```python
total = 0

def bump():
    global total
    total += 1
```
"""

import ast
from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._declarations import (
    is_unreachable_nonlocal,
    unopposed_nonlocals,
)
from scope_ls.rules.findings import ERROR, POSSIBLE, Finding, Fix, Related, likely_if, safe_if
from scope_ls.rules.fixes.declarations import is_module_variable, remove_declaration, swap_keyword
from scope_ls.rules.fixes.spelling import enclosing_names, respell_variable
from scope_ls.semantics import versions
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.collect.candidates import Walrus
from scope_ls.semantics.scopes.occurrences import Occurrence, bindings_of
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Candidate

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.Nonlocal)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    if candidate.scope.type == s.MODULE:
        return
    for declared in unopposed_nonlocals(candidate, context):
        if is_unreachable_nonlocal(declared):
            name = declared.name
            namesake = context.query(_namesake, candidate.scope, name)
            related = [Related(namesake[0].span, namesake[1])] if namesake else []
            propose_fixes = partial(context.peek, _fixes, declared)
            yield RULE.finding(
                context.unit.span(candidate.node), _message(name), related, propose_fixes
            )


@RULE.on(Walrus)
def check_implied(candidate: Candidate, context: Context) -> Iterator[Finding]:
    """Python 3.10 overlooks `global __x` for a comprehension's `__x :=`, and makes it nonlocal."""
    target, scope = candidate.node.node.target, candidate.scope
    name, home = scope.mangle(target.id), scope.walrus_home
    overlooks = context.target < versions.WALRUS_LOOKUP_IS_MANGLED and name != target.id
    if overlooks and home is not scope and home.declared.get(name) == s.GLOBAL:
        yield RULE.finding(context.unit.span(target), _message(name))


def _message(name: str) -> str:
    return f"no binding for nonlocal '{name}' found"


def _namesake(view: View, scope: Scope, name: str) -> tuple[Occurrence, str] | None:
    """The nearest variable of that name, and why it is out of reach."""
    while scope.parent:
        scope = scope.parent
        if found := bindings_of(scope, name):
            if scope.type == s.CLASS:
                return found[0], f"'{name}' is a class variable, which 'nonlocal' skips"
            if scope.type == s.MODULE or scope.declared.get(name) == s.GLOBAL:
                return found[0], f"'{name}' is a module variable"
    return None


def _fixes(view: View, declared: Occurrence) -> Iterator[Fix]:
    scope, name = declared.scope, declared.name
    spellings = respell_variable(scope, name, enclosing_names(scope))
    is_variable, roles = is_module_variable(view, name), scope.bound.get(name, 0)
    namesake = _namesake(view, scope, name)
    if is_variable and not spellings and namesake and namesake[0].scope.type != s.CLASS:
        # A function around this one may have been meant to have the variable.
        yield swap_keyword(declared, safe_if(scope is scope.unit.scope))
        yield remove_declaration(declared)
        return
    yield from (fix._replace(grade=POSSIBLE) if namesake else fix for fix in spellings)
    is_only_read = not roles and view.module.binds(name)
    yield remove_declaration(declared, likely_if(is_only_read and not spellings))
    overwrites_import = view.module.scope.bound.get(name, 0) & ~roles & s.IMPORT
    if not overwrites_import and (namesake or not spellings):
        yield swap_keyword(declared)
