"""`=>`, which is not Python: an arrow function, or a mistyped `>=`.

Python writes `(a, b) => a + b` as `lambda a, b: a + b`. In `if (age => 18):` the arrow is nearly
always meant as `>=`, and a lambda would always be true. So `--fix` rewrites only a form that cannot
be a comparison. Until it is fixed, the arrow is analysed as a lambda, with a scope of its own.

## Example

```python
add = (a, b) => a + b
print(add(1, 2))
```

## Fixed

```python
add = lambda a, b: a + b
print(add(1, 2))
```
"""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import ERROR, LIKELY, POSSIBLE, SAFE, Finding, Fix, likely_if, safe_if
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes.collect.definitions import parameter_nodes
from scope_ls.semantics.scopes.unit import Candidate
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.nodes import Arrow
from scope_ls.syntax.source import Source, Span
from scope_ls.syntax.tree import ancestors

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")


@RULE.on(Arrow)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    line, column, *_ = context.unit.span(candidate.node)
    head = Span(line, column, line, column + len(candidate.node.head))
    comparison, function = _grades(candidate, context)
    fixes = []
    if comparison is not None:
        arrow = head._replace(column=head.end_column - len("=>"))
        names = tuple(candidate.scope.mangle(each.arg) for each in candidate.node.args.args)
        fixes.append(Fix("Write '>='", (Edit(arrow, ">="),), comparison, names))
    if function is not None:
        fixes.append(_as_lambda(context.unit.source, head, function))
    advice = "write a lambda" if comparison is None else "did you mean '>='?"
    yield RULE.finding(head, f"'=>' is not Python: {advice}", propose_fixes=lambda: fixes)


def _grades(candidate: Candidate, context: Context) -> tuple[int | None, int | None]:
    """Of reading the arrow as a comparison, and as a function. None rules that reading out."""
    node, scope = candidate.node, candidate.scope
    names = [each.arg for each in node.args.args]
    if not names or node.args.defaults or len(names) < len(list(parameter_nodes(node.args))):
        return None, SAFE
    around = ancestors(context.unit.node, node)
    if _is_tested(node, around):
        return LIKELY, None
    used = {each.id for each in ast.walk(node.body) if type(each) is ast.Name}.intersection(names)
    exist = all(
        scope.owner(name).parent or context.query(_module_binds, name)
        for name in map(scope.mangle, names)
    )
    is_formula = type(node.body) is ast.BinOp and len(used) == len(names) > 1
    if is_formula or (used and not exist):
        return None, safe_if(len(names) > 1)
    is_callback = len(names) > 1 or names == ["_"] or isinstance(around[0], ast.Call | ast.keyword)
    return likely_if(not used) if exist or not is_callback else None, POSSIBLE


def _module_binds(view: View, name: str) -> bool:
    return view.module.binds(name)


def _is_tested(node: ast.AST, around: list[Any]) -> bool:
    for parent in around:
        if type(parent) is not ast.BoolOp:
            is_negated = type(getattr(parent, "op", None)) is ast.Not
            return is_negated or node in (
                getattr(parent, "test", None),
                *getattr(parent, "ifs", ()),
            )
        node = parent
    return False


def _as_lambda(source: Source, head: Span, grade: int) -> Fix:
    parameters = source.slice(head).removesuffix("=>").strip()
    if parameters.startswith("("):
        parameters = parameters[1:-1].strip()
    text = f"lambda {parameters}".strip() + ":"
    # In `return(a) => a`, nothing else would part the two keywords.
    gap = " " * source.line(head.line)[: head.column][-1:].isalpha()
    return Fix(f"Write '{text}'", (Edit(head, gap + text),), grade)
