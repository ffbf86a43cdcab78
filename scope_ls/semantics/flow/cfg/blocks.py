"""The steps of statements that branch, loop or catch."""

import ast
from typing import Any

from scope_ls.semantics.flow.cfg import exits
from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.builder import Builder, builds
from scope_ls.semantics.flow.cfg.calls import note_named_exit
from scope_ls.semantics.flow.cfg.exits import Handler
from scope_ls.semantics.flow.cfg.expressions import bind, branch, consume
from scope_ls.semantics.flow.cfg.graph import Note, Step
from scope_ls.semantics.flow.cfg.iteration import build_loop
from scope_ls.semantics.flow.cfg.patterns import match_pattern
from scope_ls.semantics.flow.feasibility.claims import TRUE
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.referents import spelling
from scope_ls.semantics.summaries.callees import DEEPEST_CALL, swallowed_by
from scope_ls.semantics.summaries.summary import ANYTHING, HARDLY_ANYTHING, Swallows
from scope_ls.semantics.triggers import Turn
from scope_ls.syntax.tree import own_statements


@builds("If")
def _if(builder: Builder, node: ast.If) -> None:
    ends = []
    starts = branch(builder, node.test, node)
    for start, body in zip(starts, (node.body, node.orelse), strict=True):
        builder.here = start
        _branch_body(builder, body)
        ends.append(builder.here)
    builder.join(*ends)


def _branch_body(builder: Builder, body: list[ast.stmt]) -> None:
    builder.build_all(body)
    if body:
        note_named_exit(builder, body[-1])


@builds("For", "AsyncFor")
def _for(builder: Builder, node: ast.For | ast.AsyncFor) -> None:
    consume(builder, node.iter)
    broken_out = build_loop(
        builder,
        node,
        node,
        None,
        lambda: bind(builder, node.target, s.FOR_TARGET),
        lambda _: builder.build_all(node.body),
    )
    _branch_body(builder, node.orelse)
    ended, builder.here = builder.here, broken_out
    builder.run_other_code()  # a generator that is dropped runs its `finally` blocks
    builder.join(ended, builder.here)


@builds("While")
def _while(builder: Builder, node: ast.While) -> None:
    """The test is built twice, so that a loop that never ran can be told from one that ended."""
    loop = exits.Loop(builder.graph, builder.block, node)
    first, builder.here = branch(builder, node.test, node)
    never_ran = builder.add(g.NO_ITERATION, node)
    builder.here = loop.next_iteration
    builder.add(g.NEXT_ITERATION, node)
    again, ended = branch(builder, node.test, node)
    builder.join(first, again)
    builder.block = loop
    builder.build_all(node.body)
    builder.block = loop.outer
    builder.here.link(loop.next_iteration)
    builder.join(never_ran, ended)
    _branch_body(builder, node.orelse)
    builder.join(builder.here, loop.end)


@builds("With", "AsyncWith")
def _with(builder: Builder, node: ast.With | ast.AsyncWith) -> None:
    with builder.within(s.IN_WITH, node):
        _with_items(builder, node)


def _with_items(builder: Builder, node: ast.With | ast.AsyncWith) -> None:
    outer, ends = builder.block, []

    def catch(names: list[str], manager: ast.expr, is_likely: bool) -> Handler:
        handler = Handler(builder.graph, names, Note(manager, Turn.SWALLOWS, node))
        if not is_likely:
            handler.entry.kind = g.UNLIKELY
        builder.block = exits.Try(builder.graph, builder.block, [handler])
        ends.append(handler.entry)
        return handler

    def run_exit() -> Step:
        return builder.graph.step(g.OTHER_CODE)

    expected = []
    for item in node.items:
        manager: Any = item.context_expr
        builder.build(manager)
        swallows = Swallows.UNKNOWN
        if type(manager) is ast.Call and builder.depth == DEEPEST_CALL:
            swallows = builder.queries.query(swallowed_by, builder.scope, spelling(manager.func))
        expects = swallows is Swallows.EXPECTED
        builder.may_raise(manager, HARDLY_ANYTHING if expects else ANYTHING)
        if swallows is Swallows.ARGUMENTS:
            catch(builder.exception_names(ast.Tuple(manager.args)), manager, True)
        elif swallows is Swallows.ANY:
            catch([exits.UNNAMED], manager, True)
        elif swallows is not Swallows.NOTHING:
            catch([exits.UNNAMED], manager, False)
        if builder.detail.marks_other_code:
            builder.block = exits.Cleanup(builder.graph, builder.block, run_exit)
        if expects:
            expected.append(manager)
        if item.optional_vars:
            bind(builder, item.optional_vars, s.WITH_TARGET)
    builder.build_all(node.body[:-1])
    # In a test that expects an exception, it is the last statement that raises.
    is_explicit = expected and ast.Raise in map(type, own_statements(node.body[-1:]))
    for manager in expected:
        catch([exits.UNNAMED], manager, True).wants_exact = bool(is_explicit)
    builder.build(node.body[-1])
    builder.block = outer
    builder.may_raise(node.items[0].context_expr, HARDLY_ANYTHING)
    builder.join(builder.here, *ends)


@builds("Try", "TryStar")
def _try(builder: Builder, node: ast.Try | ast.TryStar) -> None:
    if not node.finalbody:
        _try_except(builder, node)
        return
    block = builder.block = exits.Finally(builder.graph, builder.block, node)
    _try_except(builder, node)
    builder.block = block.outer
    after = builder.graph.step()
    builder.go(block.leave(after))
    builder.graph.detours[block.exit] = g.Detour(node, block.exit, after)
    builder.here = block.entry
    with builder.within(s.IN_FINALLY, node):
        builder.build_all(node.finalbody)
    builder.go(block.exit)
    builder.here = after


def _try_except(builder: Builder, node: ast.Try | ast.TryStar) -> None:
    graph, outer = builder.graph, builder.block
    handlers = [Handler(graph, builder.exception_names(each.type), None) for each in node.handlers]
    builder.block = exits.Try(graph, outer, handlers)
    builder.build_all(node.body)
    builder.block = outer
    for clause in node.handlers:
        builder.add(g.PASS, None, Note(clause.type or clause, Turn.NOT_HANDLED, clause))
    if node.orelse and any("NameError" in each.names for each in handlers):
        builder.bind_unseen(node)
    _branch_body(builder, node.orelse)
    ends = [builder.here]
    for index, (handler, clause) in enumerate(zip(handlers, node.handlers, strict=True)):
        handler.finish()
        builder.here = handler.type_entry
        builder.build_all([clause.type])
        builder.here = handler.entry
        with builder.within(s.IN_HANDLER if type(node) is ast.Try else s.IN_STAR_HANDLER, clause):
            _handler(builder, clause)
        if type(node) is ast.TryStar:
            # One group of exceptions can run several handlers, and go on after them.
            for later in handlers[index + 1 :]:
                builder.here.link(later.side_entry)
            builder.may_raise(clause, HARDLY_ANYTHING)
        ends.append(builder.here)
    builder.join(*ends)


def _handler(builder: Builder, clause: ast.ExceptHandler) -> None:
    builder.build_all([clause.type])
    name, scope = clause.name, builder.scope
    if not name:
        _branch_body(builder, clause.body)
        return

    def unbind() -> Step:
        with builder.aside(), builder.inside(scope):
            start = builder.here = builder.graph.step()
            builder.change_binding(g.UNBIND, name, clause, s.EXCEPT_TARGET)
            return builder.here if builder.here is start else start.after[0]

    builder.bind(name, clause, s.EXCEPT_TARGET)
    builder.assume([(builder.of_name(name), TRUE)])
    block = builder.block = exits.Cleanup(builder.graph, builder.block, unbind)
    _branch_body(builder, clause.body)
    builder.block = block.outer
    builder.change_binding(g.UNBIND, name, clause, s.EXCEPT_TARGET)


@builds("Match")
def _match(builder: Builder, node: ast.Match) -> None:
    builder.build(node.subject)
    ends = []
    for case in node.cases:
        misses = [match_pattern(builder, case.pattern, node.subject, node)]
        if case.guard:
            builder.here, refused = branch(builder, case.guard, node)
            misses.append(refused)
        _branch_body(builder, case.body)
        ends.append(builder.here)
        builder.join(*misses)
    builder.add(g.PASS, None, Note(node.subject, Turn.NO_CASE_MATCHES, node))
    builder.join(builder.here, *ends)
