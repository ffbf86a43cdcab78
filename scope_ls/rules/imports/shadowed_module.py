"""A use of a standard module that fails because a file of the project has its name.

Python looks beside the script before it looks in the standard library, so a project's `random.py`
is what `import random` finds. The finding is at the use that then fails. A file that only shares
the name is not reported. Nor is one in a package, which is not on the path.

## Example

```python
# calendar.py
HOLIDAYS = ["01-01", "12-25"]


# main.py
import calendar

print(calendar.isleap(2028))
```

## Fixed

```python
# holidays.py
HOLIDAYS = ["01-01", "12-25"]


# main.py
import calendar

print(calendar.isleap(2028))
```
"""

import ast
import os
from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import WARNING, Finding
from scope_ls.rules.imports._places import Exposure, exposure, name_span, note, raised_by
from scope_ls.semantics.modules.places import ProjectFault
from scope_ls.semantics.modules.project import ShadowedModule
from scope_ls.semantics.queries import Context

RULE = Rule(__name__, __doc__, WARNING, "AttributeError")


@RULE.on(ShadowedModule)
def check(trigger: ProjectFault, context: Context) -> Iterator[Finding]:
    shadowed: ShadowedModule = trigger.fault
    place, name, file = trigger.place, shadowed.name, shadowed.shadow.file
    if context.peek(exposure, place, name) is Exposure.NONE:
        return
    culprit = "this file"
    if file:
        is_package = os.path.basename(file.path).startswith("__init__.")
        culprit = f"the project's {shadowed.module}{'/' if is_package else '.py'}"
    is_submodule = type(place.node) is ast.Import or name in shadowed.step.module.split(".")[1:]
    yield RULE.finding(
        name_span(place, name),
        f"{culprit} hides the standard module '{shadowed.module}', and has no '{name}': rename it",
        [note(shadowed.shadow, "this is what the import finds")] if file else [],
        raises="ModuleNotFoundError" if is_submodule else raised_by(place),
    )
