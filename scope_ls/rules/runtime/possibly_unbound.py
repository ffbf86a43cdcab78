"""A read or `del` of a variable that some path leaves unbound.

The finding shows that path. Paths that contradict themselves, such as one condition being first
false and then true, do not count, nor do paths through a call that never returns. This also covers
a function that is called before a variable that it reads is bound.

The severity is `info` where the path hangs on what we cannot know:

- branches without an `else`, or a search loop, look at values that the project itself supplies:
  an object's state, the arguments of a private function or a test, or a value that three or more
  cases list. A call in the file that goes outside the cases makes it a `warning` again;
- conditions on more than three variables would have to hold at once;
- a method that we cannot see would have to raise what a narrow handler awaits from a later call;
- a call named like `is_open` would have to give two answers;
- a handler calls a function that may raise the exception again;
- a function needs an optional import that failed;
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

## Mended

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
from scope_ls.semantics.questions import Context
from scope_ls.semantics.verdicts import SometimesUnbound

RULE = Rule(__name__, __doc__, WARNING, "UnboundLocalError")


@RULE.on(SometimesUnbound)
def check(verdict: SometimesUnbound, context: Context) -> Iterator[Finding]:
    yield report(RULE, verdict, context, "may be unbound")
