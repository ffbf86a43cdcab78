"""A submodule that is used through its package, but that nothing has imported.

`import importlib` does not load `importlib.util`. The line works only while some other code
happens to have loaded it. This covers the standard library and the project. We follow all that the
module imports, directly or not, and report nothing if any of it loads the submodule, as `os` does
`os.path`. Each submodule is reported once in a file.

The severity is `info` if the module imports a package that we cannot follow, which may load it.

## Example

```python
import importlib


def is_installed(name):
    return importlib.util.find_spec(name) is not None
```

## Fixed

```python
import importlib.util


def is_installed(name):
    return importlib.util.find_spec(name) is not None
```
"""

import ast
from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import INFO, LIKELY, WARNING, Finding, Fix
from scope_ls.rules.fixes.statements import insert_before
from scope_ls.rules.imports._places import Exposure, exposure, name_span
from scope_ls.semantics.modules.places import ProjectFault
from scope_ls.semantics.modules.project import UnloadedSubmodule
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.occurrences import Place
from scope_ls.syntax.tree import dotted_name

RULE = Rule(__name__, __doc__, WARNING, "AttributeError")


@RULE.on(UnloadedSubmodule)
def check(trigger: ProjectFault, context: Context) -> Iterator[Finding]:
    unloaded: UnloadedSubmodule = trigger.fault
    place, dotted = trigger.place, f"{unloaded.package}.{unloaded.name}"
    if context.peek(exposure, place, unloaded.name) is Exposure.NONE:
        return
    state = "not imported" if unloaded.number is None else "not imported yet"
    message = f"submodule '{dotted}' is {state}: importing '{unloaded.package}' does not load it"
    if unloaded.unread:
        message += f" (unless '{unloaded.unread}' imports it)"
    yield RULE.finding(
        name_span(place, unloaded.name),
        message,
        propose_fixes=partial(_fixes, place, dotted),
        severity=INFO if unloaded.unread else WARNING,
    )._replace(once_per=dotted)


def _fixes(place: Place, dotted: str) -> Iterator[Fix]:
    """Only where the file spells the package in full, so that the import binds nothing new."""
    if dotted_name(place.node) != dotted:
        return
    root = dotted.partition(".")[0]
    owner = place.scope.owner(root)
    for node, scope in owner.unit.imports:
        binds = any(each.name.partition(".")[0] == root and not each.asname for each in node.names)
        if scope is owner and type(node) is ast.Import and binds:
            edits = insert_before(owner.unit, node, f"import {dotted}")
            yield Fix(f"Import '{dotted}'", edits, LIKELY)
            return
