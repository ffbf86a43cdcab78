"""`(a, b) => a + b`, which is not Python.

Python writes a function of one expression as `lambda a, b: a + b`. The arrow is still analysed as
that lambda, with a scope of its own, so the names in it have their right kinds.

## Example

```python
add = (a, b) => a + b
print(add(1, 2))
```

## Mended

```python
add = lambda a, b: a + b
print(add(1, 2))
```
"""

from collections.abc import Iterator

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, Edit, Finding, Fix
from scope_ls.semantics.questions import Context
from scope_ls.semantics.unit import Site
from scope_ls.syntax.nodes import Arrow
from scope_ls.syntax.source import Source, Span

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(Arrow)
def check(site: Site, context: Context) -> Iterator[Finding]:
    line, column, *_ = context.unit.span(site.node)
    head = Span(line, column, line, column + len(site.node.head))
    message = "'=>' is not Python: write a lambda"
    yield RULE.finding(head, message, mend=lambda: [_as_lambda(context.unit.source, head)])


def _as_lambda(source: Source, head: Span) -> Fix:
    parameters = source.slice(head).removesuffix("=>").strip()
    if parameters.startswith("("):
        parameters = parameters[1:-1].strip()
    text = f"lambda {parameters}".strip() + ":"
    # In `return(a) => a`, nothing else would part the two keywords.
    gap = " " * source.line(head.line)[: head.column][-1:].isalpha()
    return Fix(f"Write '{text}'", (Edit(head, gap + text),), automatic=True)
