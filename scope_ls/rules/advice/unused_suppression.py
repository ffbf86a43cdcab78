"""A `# scope-ls: ignore` comment silences nothing.

The fault that it was written for is gone, or the rule's name is misspelt. Left in place, it would
hide the next fault on that line. Comments for other tools are never reported, nor are those that
name a rule which is switched off.

## Example

```python
total = 0
print(total)  # scope-ls: ignore[undefined-name]
```

## Mended

```python
total = 0
print(total)
```
"""

from collections.abc import Callable

from scope_ls.rules import all_rules
from scope_ls.rules.base import Rule
from scope_ls.rules.findings import INFO, Edit, Finding, Fix
from scope_ls.syntax.source import Span

RULE = Rule(__name__, __doc__, INFO, None)


def idle_comment(span: Span, removal: Callable[[], Span]) -> Finding:
    return RULE.finding(
        span,
        "this comment silences nothing",
        mend=lambda: [Fix("Remove the comment", (Edit(removal(), ""),))],
    )


def idle_name(span: Span, name: str, removal: Callable[[], Span]) -> Finding:
    def remove() -> Fix:
        return Fix(f"Remove {name!r}", (Edit(removal(), ""),))

    if name in all_rules():
        return RULE.finding(span, f"there is no {name} finding to silence", mend=lambda: [remove()])

    from difflib import get_close_matches

    [nearest] = get_close_matches(name, all_rules(), n=1, cutoff=0)
    return RULE.finding(
        span,
        f"there is no rule {name!r}; the nearest is {nearest!r}",
        mend=lambda: [Fix(f"Use {nearest!r}", (Edit(span, nearest),)), remove()],
    )
