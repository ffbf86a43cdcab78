"""The steps of a `for`, with what is known of its first, later and last iterations."""

import ast
from collections.abc import Callable
from typing import Any

from scope_ls.semantics.flow.cfg import exits
from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.builder import Builder
from scope_ls.semantics.flow.cfg.graph import Fact, Note, Step
from scope_ls.semantics.flow.feasibility.claims import TRUE, equals
from scope_ls.semantics.flow.feasibility.values import literal, split_offset
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.summaries.summary import ANYTHING, HARDLY_ANYTHING, Raised, Result
from scope_ls.semantics.triggers import Turn

_NOT_ITERABLE = Raised(("TypeError",), is_rare=True)


class _Iterations:
    """What holds in each part of a loop's life. None where that part cannot happen."""

    def __init__(self, builder: Builder, target: Any, iterable: Any, scope: Scope | None) -> None:
        self.builder = builder
        self.scope = scope
        self.runs: list[Fact] = []
        self.empty: list[Fact] | None = []
        self.first: list[Fact] = []
        self.later: list[Fact] = []
        self.last: list[Fact] = []
        self.is_endless = False
        self.raises = ANYTHING
        self._describe(target, iterable)

    def _key(self, target: Any) -> str | None:
        with self.builder.inside(self.scope):
            return self.builder.of(target) if type(target) is ast.Name else None

    def _describe(self, target: Any, node: Any) -> None:
        builder = self.builder
        function = builder.callee_name(node)
        if function == "builtins.enumerate" and node.args:
            pair = getattr(target, "elts", [])
            index, item = pair if len(pair) == 2 else (None, None)
            start = [*node.args[1:], *(keyword.value for keyword in node.keywords)]
            self._count(index, literal(start[0]) if start else 0, 1)
            self._describe(item, node.args[0])
        elif builder.result(node) in (Result.SAME_LENGTH, Result.COLLECTION) and node.args:
            self._describe(None, node.args[0])
        elif builder.result(node) is Result.VIEW:
            self._describe(None, node.func.value)
        elif function in ("builtins.zip", "itertools.product") and node.args:
            if all(_Iterations(builder, None, each, None).empty is None for each in node.args):
                self.empty = None
        elif function == "builtins.range" and 0 < len(node.args) <= 3:
            self._range(target, node.args)
        elif function in ("itertools.count", "itertools.cycle"):
            self.empty, self.is_endless = None, True
            if function == "itertools.count" and len(node.args) < 2 and not node.keywords:
                self._count(target, literal(node.args[0]) if node.args else 0, 1)
        elif builder.is_filled(builder.resolved(node)):
            self.empty, self.raises = None, HARDLY_ANYTHING
            if (values := builder.elements(node)) and (key := self._key(target)):
                ordered = type(node) is not ast.Set
                self.first += [(key, equals(*values[: 1 if ordered else None]))]
                self.later += [(key, equals(*values[1 if ordered else 0 :]))]
                self.last += [(key, equals(*values[-1 if ordered else 0 :]))]
        elif subject := builder.of(node):
            length = builder.length(subject)
            self.runs, self.empty = [(subject, TRUE), (length, (">", 0))], [(length, equals(0))]

    def _count(self, target: Any, start: Any, step: int) -> None:
        if type(start) is int and (key := self._key(target)):
            self.builder.graph.whole_numbers.add(key)
            self.first.append((key, equals(start)))
            self.later.append((key, (">" if step > 0 else "<", start)))

    def _range(self, target: Any, arguments: list[ast.expr]) -> None:
        builder = self.builder
        self.raises = HARDLY_ANYTHING
        start, stop = (ast.Constant(0), arguments[0]) if len(arguments) == 1 else arguments[:2]
        step = literal(arguments[2]) if len(arguments) == 3 else 1
        base, offset = split_offset(stop)
        first, limit = literal(builder.resolved(start)), literal(builder.resolved(base))
        if type(step) is not int or not step:
            return
        self._count(target, first, step)
        key = self._key(target)
        if type(first) is int and type(limit) is int:
            if values := range(first, limit + offset, step):
                self.empty = None
                if key:
                    self.later.append((key, ("<=" if step > 0 else ">=", values[-1])))
                    self.last.append((key, equals(values[-1])))
        elif type(first) is int and step > 0 and (subject := builder.of(base)):
            self.runs = [(subject, (">", first - offset))]
            self.empty = [(subject, ("<=", first - offset))]
            if offset > first:
                # `range(retries + 1)`: nobody means a negative count.
                self.empty = None
            else:
                self.empty.append((subject, (">=", 0)))
        if key and abs(step) == 1 and type(limit) is int:
            self.last.append((key, equals(limit + offset - step)))
        if key and step == 1 and not self.scope:
            final = ast.BinOp(base, ast.Add(), ast.Constant(offset - 1))
            within = builder.comparison(target, ast.LtE, final)[0]
            self.first += within
            self.later += within
            self.last += builder.comparison(target, ast.Eq, final)[0]


def _is_written_out(builder: Builder, node: Any) -> bool:
    """Whether the text shows the items. Any other loop may be empty, whatever we make of it."""
    if type(node) is not ast.Call:
        return bool(builder.is_filled(node))
    return builder.callee_name(node) == "builtins.range" and all(
        type(literal(each)) is int for each in node.args
    )


def build_loop(
    builder: Builder,
    loop: Any,
    within: ast.AST,
    scope: Scope | None,
    bind_target: Callable[[], None],
    body: Callable[[exits.Loop], None],
) -> Step:
    """Build a loop over `loop.iter`, which has been built. The target is a name in `scope`.

    Control is left where the items have run out. Returns the step where `break` goes.
    """
    iterations = _Iterations(builder, loop.target, loop.iter, scope)
    block = exits.Loop(builder.graph, builder.block, within)
    top, ends = builder.graph.step(), []
    builder.may_raise(
        loop.iter, iterations.raises if type(loop.iter) is ast.Call else _NOT_ITERABLE
    )
    if iterations.empty is not None:
        with builder.aside():
            builder.assume(iterations.empty, Note(loop.iter, Turn.EMPTY, within))
            ends.append(builder.add(g.NO_ITERATION, within))
    elif not _is_written_out(builder, loop.iter):
        with builder.aside():
            ends.append(builder.add(g.UNLIKELY))
    builder.assume(iterations.runs)
    bind_target()
    builder.assume(iterations.first).link(top)

    first_of_body = len(builder.graph.steps)
    builder.here, builder.block = top, block
    body(block)
    builder.here.link(block.next_iteration)
    builder.here, builder.block = block.next_iteration, block.outer
    steps = builder.graph.steps[first_of_body:] if iterations.later or iterations.last else ()
    assigned = {step.data.key for step in steps if step.kind == g.ASSIGN}

    def undisturbed(facts: list[Fact]) -> list[Fact]:
        return [fact for fact in facts if assigned.isdisjoint(builder.graph.depends_on[fact[0]])]

    builder.may_raise(loop.iter, iterations.raises)
    if not iterations.is_endless:
        with builder.aside():
            note = Note(loop.iter, Turn.LOOP_ENDS, within)
            ends.append(builder.assume(undisturbed(iterations.last), note))
    builder.add(g.NEXT_ITERATION, within)
    bind_target()
    builder.assume(undisturbed(iterations.later)).link(top)
    builder.join(*ends)
    return block.end
