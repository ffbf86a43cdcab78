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

## Mended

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
    module_binds,
    unopposed_nonlocals,
)
from scope_ls.rules.findings import ERROR, Finding, Fix, Related
from scope_ls.rules.mending.declarations import remove_declaration, swap_keyword
from scope_ls.semantics import scope as s
from scope_ls.semantics import versions
from scope_ls.semantics.collect.suspects import Walrus
from scope_ls.semantics.occurrences import Occurrence, bindings_of
from scope_ls.semantics.questions import Context, View
from scope_ls.semantics.scope import Scope
from scope_ls.semantics.unit import Site

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(ast.Nonlocal)
def check(site: Site, context: Context) -> Iterator[Finding]:
    if site.scope.type == s.MODULE:
        return
    for declared in unopposed_nonlocals(site, context):
        if is_unreachable_nonlocal(declared):
            name = declared.name
            namesake = context.ask(_namesake, site.scope, name)
            related = [Related(namesake[0].span, namesake[1])] if namesake else []
            mend = partial(_mend, declared, context.ask(module_binds, name))
            yield RULE.finding(context.unit.span(site.node), _message(name), related, mend)


@RULE.on(Walrus)
def check_implied(site: Site, context: Context) -> Iterator[Finding]:
    """Python 3.10 overlooks `global __x` for a comprehension's `__x :=`, and makes it nonlocal."""
    target, scope = site.node.node.target, site.scope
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


def _mend(declared: Occurrence, is_module_variable: bool) -> list[Fix]:
    fixes = [swap_keyword(declared, automatic=is_module_variable), remove_declaration(declared)]
    can_be_local = declared.scope.bound.get(declared.name, 0) & s.GIVES_VALUE
    return fixes[::-1] if can_be_local and not is_module_variable else fixes
