"""A `# scope-ls: ignore` comment silences nothing.

The fault that it was written for is gone, or the rule's name is misspelt. Left in place, it would
hide the next fault on that line. Comments for other tools are never reported, nor are those that
name a rule which is switched off.

## Example

```python
total = 0
print(total)  # scope-ls: ignore[undefined-name]
```

## Fixed

```python
total = 0
print(total)
```
"""

from collections.abc import Callable

from scope_ls.rules import all_rules
from scope_ls.rules.base import Rule
from scope_ls.rules.findings import INFO, LIKELY, POSSIBLE, Finding, Fix
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Span

RULE = Rule(__name__, __doc__, INFO, None)
_LEAST_LIKENESS = 0.8


def unused_comment(span: Span, removal: Callable[[], Span]) -> Finding:
    return RULE.finding(
        span,
        "this comment silences nothing",
        propose_fixes=lambda: [Fix("Remove the comment", (Edit(removal(), ""),), LIKELY)],
    )


def unused_name(span: Span, name: str, removal: Callable[[], Span]) -> Finding:
    def remove(grade: int) -> Fix:
        return Fix(f"Remove {name!r}", (Edit(removal(), ""),), grade)

    if name in all_rules():
        message = f"there is no {name} finding to silence"
        return RULE.finding(span, message, propose_fixes=lambda: [remove(LIKELY)])

    from difflib import get_close_matches

    close = get_close_matches(name, all_rules(), n=1, cutoff=_LEAST_LIKENESS)
    spellings = [Fix(f"Did you mean {rule!r}?", (Edit(span, rule),), LIKELY) for rule in close]
    message = f"there is no rule {name!r}" + "".join(f"; did you mean {rule!r}?" for rule in close)
    return RULE.finding(span, message, propose_fixes=lambda: [*spellings, remove(POSSIBLE)])
