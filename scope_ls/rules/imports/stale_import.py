"""A name that is imported from a module which rebinds it later.

`from conf import level` copies the value that `level` has at that moment. When a function of `conf`
assigns `level` through `global`, the copy keeps the old value. Read `conf.level` instead.

The severity is `warning` if this file calls such a function and may read the copy afterwards, and
otherwise `info`. Nothing is reported if the copy is not used, or if the module rebinds the name
only while it is being imported.

## Example

```python
# state.py
registry = None


def start():
    global registry
    registry = {}


# main.py
from state import registry, start

start()
print(registry)
```

## Fixed

```python
# state.py
registry = None


def start():
    global registry
    registry = {}


# main.py
import state

state.start()
print(state.registry)
```
"""

import ast
from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import INFO, LIKELY, WARNING, Finding, Fix, Related
from scope_ls.rules.fixes.deferring import import_module_instead
from scope_ls.rules.imports._places import name_span, note
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.places import ProjectFault
from scope_ls.semantics.modules.project import StaleCopy
from scope_ls.semantics.modules.uses import attributes_of
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence, Place, occurrences_within
from scope_ls.syntax.tree import LOOPS, ancestors

RULE = Rule(__name__, __doc__, WARNING, None)


@RULE.on(StaleCopy)
def check(trigger: ProjectFault, context: Context) -> Iterator[Finding]:
    stale: StaleCopy = trigger.fault
    statement, scope = trigger.place
    alias = next(each for each in statement.names if each.name == stale.name)
    variable = scope.mangle(alias.asname or alias.name)
    if scope.type == s.CLASS or not trigger.aliases.of(scope, variable):
        return
    occurrences = list(occurrences_within(scope, variable))
    reads = [each for each in occurrences if each.role == s.READ and each.scope.evaluated]
    renewals = [each.span for each in occurrences if each.role & s.STORES]
    calls = [each for each in context.peek(_calls, trigger) if _runs_after(each, trigger.place)]
    pairs = ((call, read) for call in calls for read in reads if _follows(read, call))
    harmed = next(
        (
            (call, read)
            for call, read in pairs
            if not any(call.span < r < read.span for r in renewals)
        ),
        None,
    )
    is_kept = not scope.parent and any(read.scope.host.parent for read in reads)
    if not harmed and not is_kept:
        return
    related = [note(stale.rebinding, f"'{stale.name}' is rebound here")]
    if harmed:
        related.append(Related(harmed[0].span, "this call rebinds it"))
        related.append(Related(harmed[1].span, "this still gets the old value"))
    yield RULE.finding(
        name_span(trigger.place, stale.name),
        f"'{variable}' is a copy, which keeps its old value when '{stale.module}' rebinds "
        f"'{stale.name}'",
        related,
        partial(context.peek, _fixes, statement, alias),
        severity=WARNING if harmed else INFO,
    )


def _calls(view: View, trigger: ProjectFault) -> list[Place]:
    found = []
    for unit in view.module.units if trigger.fault.calls else ():
        called = set(unit.calls)
        for scope in unit.scopes:
            for root, _ in scope.reads():
                whole = scope.chains.get(root, root)
                alias = trigger.aliases.of(scope, root.id) if whole in called else None
                if alias and k.Step(k.READ, *alias, attributes_of(whole)) in trigger.fault.calls:
                    found.append(Place(whole, scope))
    return found


def _runs_after(call: Place, statement: Place) -> bool:
    """An import in a function makes a new copy at each call."""
    if call.scope.host is statement.scope.host:
        return call.span > statement.span
    return not statement.scope.parent


def _follows(read: Occurrence, call: Place) -> bool:
    if read.scope.host is not call.scope.host:
        return bool(read.scope.host.parent) or not call.scope.host.parent or read.span > call.span
    around = [ancestors(call.scope.unit.node, each.node) for each in (read, call)]
    is_in_one_loop = any(isinstance(each, LOOPS) and each in around[1] for each in around[0])
    return is_in_one_loop or read.node.lineno > vars(around[1][0])["end_lineno"]


def _fixes(view: View, statement: ast.ImportFrom, alias: ast.alias) -> list[Fix]:
    fixes = import_module_instead(view.module, statement, [alias])
    return [fix._replace(grade=LIKELY) for fix in fixes]
