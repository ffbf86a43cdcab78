"""A read or `del` of a variable that some path leaves unbound.

The finding shows that path. Paths that contradict themselves, such as one condition being first
false and then true, do not count, nor do paths through a call that never returns. This also covers
a function that is called before a variable that it reads is bound, and a function that reads,
without a guard, a global that the module binds only if an import or a test succeeds. A global that
only the main guard binds counts once another module of the project calls the function.

The severity is `info` only if the code shows that its author has ruled the path out:

- a chain of branches lists constants of one expression, and no default or call in the project
  passes another. Just two constants need a second sign: they are members of a class, they are
  listed together elsewhere, or they are all that the callers of a private function pass;
- the branch ends in a call that we cannot see and that is named like an exit, as `fail_json` is;
- a call such as `is_open()` would have to give two answers;
- only tests of a version skip the binding, or tests of the platform if the read has a guard too.

It is also `info` if the read of another unbound variable always fails first, if the function goes
to code that we cannot see, if a later notebook cell binds the name, or if there are too many paths
to follow. The setting `never-returns` names more functions that never return.

## Example

```python
def winner(home, away):
    if home > away:
        side = "home"
    elif home < away:
        side = "away"
    return side
```

## Fixed

```python
def winner(home, away):
    if home > away:
        side = "home"
    elif home < away:
        side = "away"
    else:
        side = None
    return side
```
"""

from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import WARNING, Finding, Related
from scope_ls.rules.runtime._unbound_reads import report
from scope_ls.semantics.queries import Context
from scope_ls.semantics.triggers import MainGuardRead, UnboundRead

RULE = Rule(__name__, __doc__, WARNING, "UnboundLocalError")


@RULE.on(UnboundRead, rank=2)
def check(trigger: UnboundRead, context: Context) -> Iterator[Finding]:
    yield report(RULE, trigger, context, "may be unbound")


@RULE.on(MainGuardRead)
def check_main_guard(trigger: MainGuardRead, context: Context) -> Iterator[Finding]:
    read, binding, call = trigger
    yield RULE.finding(
        read.span,
        f"global '{read.name}' is unbound when another module imports this one: "
        "only the main guard binds it",
        [
            Related(binding.span, "this runs only when the file is a script"),
            Related(call.span, "this call leads to the read", call.file),
        ],
        raises="NameError",
    )
