"""A name that a module of the project does not have.

It was renamed or is misspelt, or the module binds it only under its main guard or under
`TYPE_CHECKING`. This covers `from module import name` and `module.name`.

Nothing is reported for a module that may have names which we cannot list: one with a `__getattr__`,
as lazy loaders give it, with an unresolved star import, or that writes to its own namespace. Nor
for a name that another module sets, or where a handler or `hasattr` shows that the author knows.

The severity is `warning` under a test of the version or the platform, and under a broad handler.
It is also `warning` for a name that could be a submodule which a build step makes, and `info` if
that is named like one, as `_version` and `api_pb2` are.

## Example

```python
# text.py
def squash_spaces(text):
    return " ".join(text.split())


# main.py
from text import squash
```

## Fixed

```python
# text.py
def squash_spaces(text):
    return " ".join(text.split())


# main.py
from text import squash_spaces
```
"""

import ast
import re
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, INFO, WARNING, Finding, Fix
from scope_ls.rules.fixes.spelling import respell
from scope_ls.rules.imports._places import Exposure, exposure, name_span, note, raised_by
from scope_ls.semantics.modules.places import ProjectFault
from scope_ls.semantics.modules.project import MissingName
from scope_ls.semantics.modules.summary import MAIN, TYPING
from scope_ls.semantics.queries import Context
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.tree import ancestors

RULE = Rule(__name__, __doc__, ERROR, "ImportError")

_GENERATED = re.compile(r"_.*|version|.*_pb2(_grpc)?|.*_rc")
_CAUSES = {
    MAIN: (": it is bound only when that is run as a script", "this does not run on import"),
    TYPING: (" at run time: it is bound only under TYPE_CHECKING", "this never runs"),
    None: ("", "this binding is deleted, or does not run on the target version"),
}


@RULE.on(MissingName)
def check(trigger: ProjectFault, context: Context) -> Iterator[Finding]:
    missing: MissingName = trigger.fault
    place, name = trigger.place, missing.name
    how = context.peek(exposure, place, name)
    if how is Exposure.NONE:
        return
    around = ancestors(place.scope.unit.node, place.node)
    if missing.is_for_other_versions and any(isinstance(n, ast.If | ast.IfExp) for n in around):
        return  # That is most likely a test of the version, in the project's own words.
    cause, remark = _CAUSES[missing.guard]
    severity, fixes = ERROR if how is Exposure.PLAIN else WARNING, _fixes(trigger)
    if missing.may_be_built and not missing.binding and type(place.node) is ast.ImportFrom:
        if _GENERATED.fullmatch(name):
            severity, cause = INFO, " (unless a build step makes that submodule)"
        elif not fixes:
            severity = WARNING
    yield RULE.finding(
        name_span(place, name),
        f"module '{missing.module}' has no '{name}'{cause}",
        [note(missing.binding, remark)] if missing.binding else [],
        lambda: fixes,
        severity=severity,
        raises=raised_by(place),
    )


def _fixes(trigger: ProjectFault) -> list[Fix]:
    """An import keeps the name that it binds, so that the file's uses of it need not change."""
    missing, place = trigger.fault, trigger.place
    span, aliases = name_span(place, missing.name), getattr(place.node, "names", ())
    if missing.binding or place.scope.unit.source.slice(span) != missing.name:
        return []
    is_bound = any(each.name == missing.name and not each.asname for each in aliases)
    return [
        fix._replace(
            edits=(Edit(span, fix.edits[0].text + f" as {missing.name}" * is_bound),),
            rebinds=(missing.name,),
        )
        for fix in respell(missing.name, [span], missing.similar)
    ]
