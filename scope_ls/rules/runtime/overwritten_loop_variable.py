"""An inner loop, a `with` or an `except` overwrites a loop's variable, which is read afterwards.

None of them has a scope of its own, so the rest of the outer iteration sees the inner value. An
inner loop that goes on with the same iterator means to do that, and is left alone. One with a
`break` may be a search whose result is wanted, and is an `info`.

## Example

```python
def row_sums(grid):
    sums = [0] * len(grid)
    for i, row in enumerate(grid):
        total = 0
        for i in range(len(row)):
            total += row[i]
        sums[i] = total
    return sums
```

## Fixed

```python
def row_sums(grid):
    sums = [0] * len(grid)
    for i, row in enumerate(grid):
        total = 0
        for j in range(len(row)):
            total += row[j]
        sums[i] = total
    return sums
```
"""

import ast
from collections.abc import Iterator
from functools import partial
from typing import Any

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import INFO, WARNING, Finding, Fix, Related
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.collect.candidates import LoopRebinding
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Candidate
from scope_ls.semantics.scopes.uses import between, uses_of
from scope_ls.syntax.tree import (
    JUMPS,
    ancestors,
    contains,
    end_of,
    own_nodes,
    own_statements,
    start_of,
)

RULE = Rule(__name__, __doc__, WARNING, None)
_WORDS = {s.FOR_TARGET: "loop", s.WITH_TARGET: "'with'", s.EXCEPT_TARGET: "'except'"}


@RULE.on(LoopRebinding)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    rebinding, scope = candidate.node, candidate.scope
    if found := scope.evaluated and context.query(_later_read, scope, rebinding):
        binding, read = found
        name, line = rebinding.name, context.unit.line(rebinding.loop)
        header = getattr(rebinding.loop, "target", None) or rebinding.loop.test
        yield RULE.finding(
            binding.span,
            f"this {_WORDS[binding.role]} overwrites the '{name}' of the loop on line {line}, "
            f"which line {read.span.line} reads afterwards",
            [
                Related(context.unit.span(header), "the outer loop's variable"),
                Related(read.span, "this no longer gets the outer loop's value"),
            ],
            partial(context.peek, _fixes, binding, rebinding.statement),
            severity=INFO if _is_search(rebinding.statement) else WARNING,
        )


def _later_read(
    view: View, scope: Scope, rebinding: LoopRebinding
) -> tuple[Occurrence, Occurrence] | None:
    from scope_ls.semantics.flow.dataflow.sources import possible_bindings

    (_, inner, loop), name = rebinding, scope.mangle(rebinding.name)
    in_loop = between(uses_of(view, scope, name), start_of(loop), end_of(loop))
    uses = [each for each in in_loop if each.scope.host is scope.host]
    binding = next((e for e in uses if e.role & s.TARGETS and contains(inner, e.node)), None)
    if not binding or scope.unit.is_broken or _shares_iterator(inner, loop):
        return None
    last = loop.body[-1]
    # A handler around the inner statement is there to tell where that has failed.
    handlers = [
        handler
        for each in ancestors(scope.unit.node, inner)
        for handler in getattr(each, "handlers", ())
        if not contains(handler, inner)
    ]
    reads = [
        each
        for each in uses
        if each.role in (s.READ, s.AUGMENT) and not _is_in_body(inner, each.node)
        if start_of(loop.body[0]) <= start_of(each.node) and end_of(each.node) <= end_of(last)
        if not any(contains(handler, each.node) for handler in handlers)
    ]
    for read in sorted(reads, key=lambda each: start_of(each.node) < start_of(inner)):
        if binding.role == s.EXCEPT_TARGET:
            # The handler's end unbinds the name, and then nothing reaches the read.
            if start_of(read.node) >= end_of(_try_of(scope, inner)) and _goes_on(inner):
                is_rebound = any(
                    e.role & s.GIVES_VALUE
                    for e in between(uses, end_of(inner), start_of(read.node))
                )
                return None if is_rebound else (binding, read)
        elif binding in possible_bindings(view, read):
            return binding, read
    return None


def _try_of(scope: Scope, handler: ast.ExceptHandler) -> ast.AST:
    return ancestors(scope.unit.node, handler)[0]


def _goes_on(handler: ast.ExceptHandler) -> bool:
    return not isinstance(handler.body[-1], JUMPS)


def _is_in_body(statement: Any, node: Any) -> bool:
    """From the first binding of its header on, and with its `else`."""
    header = getattr(statement, "iter", None)
    return contains(statement, node) and not (header and contains(header, node))


def _is_search(statement: Any) -> bool:
    body = statement.body if hasattr(statement, "iter") else ()
    return any(type(each) is ast.Break for each in own_statements(body))


def _shares_iterator(inner: Any, loop: Any) -> bool:
    names = (each for each in own_nodes([getattr(loop, "iter", loop)]) if type(each) is ast.Name)
    return type(getattr(inner, "iter", None)) is ast.Name and any(
        e.id == inner.iter.id for e in names
    )


def _fixes(view: View, binding: Occurrence, inner: Any) -> Iterator[Fix]:
    from scope_ls.rules.fixes.renaming import rename_some

    given = [each.context_expr for each in getattr(inner, "items", ())]
    given = [each for each in given if start_of(each) < start_of(binding.node)]
    own = [
        each
        for each in between(
            uses_of(view, binding.scope, binding.name), start_of(inner), end_of(inner)
        )
        if _is_in_body(inner, each.node)
        if not any(contains(expression, each.node) for expression in given)
    ]
    return rename_some(
        view, [binding, *own], f"inner_{binding.name.lstrip('_')}", not _is_search(inner)
    )
