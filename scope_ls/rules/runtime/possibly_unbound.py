"""A read or `del` of a variable that some path leaves unbound.

The finding shows that path. Paths that contradict themselves, such as one condition being first
false and then true, do not count, nor do paths through a call that never returns. This also covers
a function that is called before a variable that it reads is bound.

The severity is `info` where the path hangs on what we cannot know:

- branches without an `else`, or a search loop, look at values that the project itself supplies:
  an object's state, a helper's result, the arguments of a private or inner function, a value that
  was validated, or one that three or more cases list. A call from the file's top level that goes
  outside the cases makes it a `warning` again;
- the condition around the read may be tied to the one that skips the binding: it is computed from
  it, or they look at two fields of `self`. A call from the file's top level makes it a `warning`;
- conditions on more than three variables would have to hold at once;
- a method that we cannot see would have to raise what a narrow handler awaits from a later call;
- a call named like `is_open` would have to give two answers;
- a handler would have to fail too, or calls a function that may raise the exception again;
- an iterator such as `Retrying()` would have to end without raising;
- a function, or guarded code of the module, needs an optional import that failed;
- the read is in a test that would fail anyway;
- the read of another unbound variable always fails first, and has the `warning`;
- a later notebook cell binds the name;
- there are too many paths to follow.

The setting `never-returns` names more functions that never return.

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
from scope_ls.rules.findings import WARNING, Finding
from scope_ls.rules.runtime._unbound import report
from scope_ls.semantics.queries import Context
from scope_ls.semantics.verdicts import SometimesUnbound

RULE = Rule(__name__, __doc__, WARNING, "UnboundLocalError")


@RULE.on(SometimesUnbound)
def check(verdict: SometimesUnbound, context: Context) -> Iterator[Finding]:
    yield report(RULE, verdict, context, "may be unbound")
