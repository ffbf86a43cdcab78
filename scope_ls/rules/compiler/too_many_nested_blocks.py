"""More loops, `with` items and `try` blocks are nested than the compiler has room for.

A function can nest 20 of them, or 21 from Python 3.12 if it is no generator or coroutine. Each item
of a `with` counts, and an `except` block counts twice. Move the inner part into a function, or use
`contextlib.ExitStack`.

## Example

```python
from contextlib import nullcontext as c

with c(), c(), c(), c(), c(), c(), c(), c(), c(), c(), c():
    with c(), c(), c(), c(), c(), c(), c(), c(), c(), c(), c():
        print("inside")
```

## Fixed

```python
from contextlib import ExitStack, nullcontext

with ExitStack() as stack:
    for _ in range(22):
        stack.enter_context(nullcontext())
    print("inside")
```
"""

import ast
from collections.abc import Iterable, Iterator
from typing import Any

from scope_ls.rules.base import Rule
from scope_ls.rules.compiler._places import first_line
from scope_ls.rules.findings import ERROR, Finding
from scope_ls.semantics import versions
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.collect.candidates import DeepNesting
from scope_ls.semantics.scopes.unit import Candidate, Unit
from scope_ls.syntax.tree import LOOPS

RULE = Rule(__name__, __doc__, ERROR, "SyntaxError")

_BODIES = (s.MODULE, s.CLASS, s.FUNCTION)


@RULE.on(DeepNesting)
def check(candidate: Candidate, context: Context) -> Iterator[Finding]:
    stack = _BlockStack(context.unit)
    stack.body(context.unit.scope.node)
    for node in stack.overflows:
        yield RULE.finding(first_line(context.unit, node), "too many statically nested blocks")


class _BlockStack:
    """Counts blocks as the compiler does. A depth is the number of blocks around a node."""

    def __init__(self, unit: Unit) -> None:
        self.target = unit.dialect.target
        self.limit = 21 if self.target >= versions.EXTRA_BLOCK_FOR_GENERATORS else 20
        self.scopes = {scope.node: scope for scope in unit.scopes if scope.type in _BODIES}
        self.overflows: list[ast.AST] = []
        self.seen: set[tuple[ast.AST, int]] = set()

    def fits(self, depth: int, blamed: ast.AST) -> bool:
        if depth > self.limit and blamed not in self.overflows:
            self.overflows.append(blamed)
        return depth <= self.limit

    def body(self, node: Any) -> None:
        if scope := self.scopes.get(node):
            suspends = scope.type == s.FUNCTION and (scope.yields or scope.awaits)
            self.visit(
                node.body, int(suspends and self.target >= versions.EXTRA_BLOCK_FOR_GENERATORS)
            )

    def visit(self, nodes: Iterable[Any], depth: int) -> None:
        for node in nodes:
            if node is None or (node, depth) in self.seen:
                continue
            self.seen.add((node, depth))
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                header = (n for n in ast.iter_child_nodes(node) if not isinstance(n, ast.stmt))
                self.visit(header, depth)
                self.body(node)
            elif isinstance(node, ast.Lambda):
                self.visit([node.args], depth)
                self.visit([node.body], 0)
            elif isinstance(node, LOOPS):
                self.loop(node, depth)
            elif isinstance(node, ast.With | ast.AsyncWith):
                self.with_items(node, depth)
            elif isinstance(node, ast.Try | ast.TryStar):
                self.try_finally(node, depth)
            elif hasattr(node, "generators"):
                self.comprehension(node, depth)
            else:
                self.visit(ast.iter_child_nodes(node), depth)

    def loop(self, node: Any, depth: int) -> None:
        if type(node) is ast.AsyncFor:
            self.visit([node.iter], depth)
        if self.fits(depth + 1, node):
            header = [node.test] if type(node) is ast.While else [node.target]
            if type(node) is ast.For:
                header.append(node.iter)
            self.visit(header + node.body, depth + 1)
            self.visit(node.orelse, depth)

    def with_items(self, node: ast.With | ast.AsyncWith, depth: int) -> None:
        for item in node.items:
            self.visit([item.context_expr], depth)
            depth += 1
            is_precise = self.target >= versions.PRECISE_ERROR_LINES
            if not self.fits(depth, item.context_expr if is_precise else node):
                return
            self.visit([item.optional_vars], depth)
        self.visit(node.body, depth)

    def try_finally(self, node: ast.Try | ast.TryStar, depth: int) -> None:
        if not self.fits(depth + bool(node.finalbody) + bool(node.handlers), node):
            return
        inner = depth + bool(node.finalbody)
        self.visit(node.body, inner + bool(node.handlers))
        self.visit(node.orelse, inner)
        for handler in node.handlers:
            self.visit([handler.type], inner + 1)
            if self.fits(inner + 2, handler):
                self.visit(handler.body, inner + 2)
        # A `finally` body is compiled twice: for the usual way out, and for an exception.
        known = len(self.overflows)
        self.visit(node.finalbody, depth)
        if len(self.overflows) == known:
            self.visit(node.finalbody, depth + 1)

    def comprehension(self, node: Any, depth: int) -> None:
        first = node.generators[0]
        self.visit([first.iter], depth)
        if type(node) is ast.GeneratorExp or self.target < versions.INLINED_COMPREHENSIONS:
            depth = 0
        elif self.target >= versions.EXTRA_BLOCK_FOR_INLINING:
            depth += 1
        for clause in node.generators:
            if clause is not first:
                self.visit([clause.iter], depth)
            depth += clause.is_async
            if not self.fits(depth, node):
                return
            self.visit([clause.target, *clause.ifs], depth)
        self.visit([node.key, node.value] if type(node) is ast.DictComp else [node.elt], depth)
