"""A name that nothing binds.

Neither this scope, an enclosing function, the module nor the builtins of the target version have
the name, and no other module of the project puts it into the builtins or into this module. The
settings `builtins` and `per-file-builtins` add names. In an open namespace, the rule is
`possibly-undefined`.

The severity is `warning` where we cannot be sure that the line fails:

- the name is not evaluated, as in a string annotation, or the module only annotates it;
- it is a builtin of a newer Python, or of Python 2 under any condition;
- it opens a `try` whose broad handler goes on;
- the file lends `globals()` to a function that we cannot see;
- a star import rests on a stub, which may omit the name;
- other modules often supply it, as they do gettext's `_` and a host's `__salt__`. Such a name is
  reported once in a file.

It is `info` in code that cannot run, and for a Python 2 builtin under a flag from elsewhere.
Nothing is reported under a handler that names `NameError`, for a probe such as `try: unicode` or
`try: get_ipython()`, or for another Python's builtin under a test of the version.

## Example

```python
def area(radius):
    return 3.14 * raduis**2
```

## Fixed

```python
def area(radius):
    return 3.14 * radius**2
```
"""

from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, POSSIBLE, WARNING, Finding, Fix, Related
from scope_ls.rules.fixes.declarations import add_declaration, reach_enclosing
from scope_ls.rules.fixes.spelling import respell, respell_variable, visible_names
from scope_ls.rules.runtime._reasons import lowered
from scope_ls.rules.runtime._unbound_reads import first_binding
from scope_ls.rules.runtime._unresolved_reads import severity_of
from scope_ls.semantics.flow.confidence.conventions import seems_installed
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.builtins import BUILTIN_SINCE
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.triggers import UnresolvedRead

RULE = Rule(__name__, __doc__, ERROR, "NameError")
# Each user of the name looks at all the others.
_MOST_USERS = 50


@RULE.on(UnresolvedRead, rank=3)
def check(trigger: UnresolvedRead, context: Context) -> Iterator[Finding]:
    read, severity = trigger.read, severity_of(trigger)
    name, related = read.name, []
    message = f"name '{name}' is not defined"
    namesake = context.query(_namesake, name)
    if since := BUILTIN_SINCE.get(name):
        message += f" before Python {since[0]}.{since[1]}"
        severity = WARNING
    elif namesake and namesake.role == s.BARE_ANNOTATION and not namesake.scope.parent:
        related.append(Related(namesake.span, "an annotation without a value binds nothing"))
        severity = WARNING
    elif namesake and namesake.scope.parent:
        related.append(Related(namesake.span, f"this '{name}' is local to {namesake.scope.name}()"))
    elif read.scope.declared.get(name, 0) & s.GLOBAL:
        message += ": it is declared global, but nothing gives it a value"
    is_lazy = read.scope.type == s.ANNOTATION and not context.unit.dialect.future_annotations
    finding = RULE.finding(
        read.span,
        message,
        related,
        partial(_fixes, read, namesake, context),
        severity=severity,
        raises="NameError" if trigger.is_evaluated or is_lazy else None,
    )
    if seems_installed(read):
        finding = finding._replace(once_per=name)
    yield lowered(finding, trigger.reason)


def _namesake(view: View, name: str) -> Occurrence | None:
    """A bare annotation in the module, or the only function that has a variable of this name."""
    if view.module.scope.bound.get(name, 0) & s.BARE_ANNOTATION:
        return first_binding(view, view.module.scope, name)
    users = view.functions_using(name)
    owners = [
        unit.scope
        for unit in (users if len(users) <= _MOST_USERS else ())
        if unit.scope.bound.get(name, 0) & (s.ASSIGN | s.IMPORT) and name not in unit.scope.declared
    ]
    return first_binding(view, owners[0], name) if len(owners) == 1 else None


def _fixes(read: Occurrence, namesake: Occurrence | None, context: Context) -> Iterator[Fix]:
    from scope_ls.rules.fixes.missing_names import add_to_builtins, missing_imports

    yield from reach_enclosing(read)
    names, spellings = context.peek(visible_names, read), []
    if read.scope.parent and read.name in read.scope.declared:
        spellings = respell_variable(read.scope, read.name, names)
    elif read.scope.type != s.QUOTED or read.scope.node.exact:
        spellings = respell(read.node.id, [read.span], names)
    imports = context.peek(missing_imports, read)
    # A name that is written elsewhere too is less likely to be a slip.
    is_known = namesake or any(fix.is_preferred for fix in imports)
    is_slip = any(fix.is_preferred for fix in spellings)
    imports = [fix._replace(grade=POSSIBLE) if is_slip else fix for fix in imports]
    spellings = [fix._replace(grade=POSSIBLE) if is_known else fix for fix in spellings]
    yield from sorted(imports + spellings, key=lambda fix: fix.grade)
    if namesake and namesake.scope.parent and namesake.scope.unit is not read.scope.unit:
        for fix in add_declaration(namesake.scope, read.name, POSSIBLE):
            yield fix._replace(title=f"{fix.title} to {namesake.scope.name}()")
    yield from add_to_builtins(context.options, read.name)
