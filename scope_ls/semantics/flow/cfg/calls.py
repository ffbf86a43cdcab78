"""The steps of calls and closures: what the called code does to the variables around it."""

import ast
from typing import Any

from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.builder import Builder, builds
from scope_ls.semantics.flow.cfg.expressions import change_in_place, consume
from scope_ls.semantics.flow.cfg.graph import Access, Call, Note
from scope_ls.semantics.flow.cfg.proofs import assume_proven
from scope_ls.semantics.flow.confidence.conventions import seems_to_exit
from scope_ls.semantics.flow.escape.analysis import EscapeAnalysis, State, handle_of
from scope_ls.semantics.flow.feasibility.claims import equals
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence, Place
from scope_ls.semantics.scopes.referents import spelling
from scope_ls.semantics.summaries.callees import Callee
from scope_ls.semantics.summaries.library import DEFAULT_AT
from scope_ls.semantics.summaries.outer_names import reads_by_call, reads_by_closure
from scope_ls.semantics.summaries.summary import HARDLY_ANYTHING, Change, Use
from scope_ls.semantics.triggers import Turn
from scope_ls.syntax.tree import arguments_of, statement_call


@builds("Expr")
def _statement(builder: Builder, node: ast.Expr) -> None:
    # A call whose result is dropped may be there to check its arguments.
    if (call := statement_call(node)) and builder.detail.follows_calls:
        builder.callee(call, wants_proof=True)
    builder.build(node.value)


@builds("Call")
def _call(builder: Builder, node: ast.Call) -> None:
    callee = builder.callee(node)
    summary, arguments = callee.summary, arguments_of(node)
    builder.build(node.func)
    for argument in arguments:
        if summary.use in (Use.CONSUMES, Use.DRAWS):
            consume(builder, argument)
        else:
            builder.build(argument)
    if callee.is_ours:
        read_on_call(builder, spelling(node.func), node, consumed=node in builder.consumed)
    if summary.never_returns:
        builder.may_raise(node, summary.raises)
        builder.graph.stops.append(builder.here)
        builder.add(g.AFTER_EXIT if callee.is_certain else g.UNLIKELY)
        return
    is_safe = builder.is_filled(node) is False or len(node.args) == DEFAULT_AT.get(callee.name)
    builder.may_raise(node, HARDLY_ANYTHING if is_safe else summary.raises)
    _forget_changed(builder, node, callee)
    for key in summary.assigns:
        builder.assign(key)
    if summary.proof:
        assume_proven(builder, node, summary.proof)


def note_named_exit(builder: Builder, last: ast.stmt) -> None:
    """For the last statement of a branch, where a call that never returns would stand."""
    call = statement_call(last)
    if call and not builder.callee(call).is_ours and builder.depth:
        roles = builder.scope.bound
        gets_exception = any(
            roles.get(getattr(each, "id", ""), 0) & s.EXCEPT_TARGET for each in arguments_of(call)
        )
        spelt, depth = spelling(call.func), builder.depth - 1
        if builder.queries.query(seems_to_exit, builder.scope, spelt, gets_exception, depth):
            builder.add(g.NAMED_EXIT, None, Note(call, Turn.RETURNS, call))


def _forget_changed(builder: Builder, node: ast.Call, callee: Callee) -> None:
    change = callee.summary.change
    if change is not Change.NONE and (container := builder.of(vars(node.func)["value"])):
        change_in_place(builder, container, adds=change is Change.ADDS_ONE)
    elif builder.fresh and not builder.of(node):
        for subject in filter(builder.fresh.__contains__, map(builder.of, arguments_of(node))):
            change_in_place(builder, subject or "", adds=False)


def read_on_call(builder: Builder, spelt: str, node: ast.AST, consumed: bool = False) -> None:
    if builder.detail.marks_calls:
        builder.add(g.CALL, (spelt, consumed))
    if builder.detail.follows_calls:
        reads = builder.queries.query(reads_by_call, builder.scope, spelt, builder.names, consumed)
        _read_for(builder, reads, Call(Place(node, builder.scope)))


def _read_for(builder: Builder, reads: tuple[Occurrence, ...], call: Call) -> None:
    for name, _, node, scope in reads:
        variable = builder.graph.variable(scope.owner(name), name)
        with builder.aside():
            builder.add(g.READ, Access(name, node, scope, variable, call=call))


@builds("Lambda", "Arrow")
def _lambda(builder: Builder, node: ast.Lambda) -> None:
    builder.build_all(node.args.defaults + node.args.kw_defaults)
    create_closure(builder, node, s.LAMBDA)


@builds("GeneratorExp")
def _generator(builder: Builder, node: ast.GeneratorExp) -> None:
    builder.build(node.generators[0].iter)
    builder.may_raise(node, HARDLY_ANYTHING)
    if scope := create_closure(builder, node, s.GENERATOR):
        # We do not follow when the generator runs, so its walrus counts as having run.
        for inner in scope.walk():
            for name in inner.declared:
                builder.bind(name, node, s.GUESSED)


def create_closure(builder: Builder, node: Any, scope_type: str) -> s.Scope | None:
    scope = builder.inner_scope(node, scope_type)
    if not scope:
        return None
    builder.add(g.CLOSURE, node)
    if scope_type == s.LAMBDA:
        for name in sorted(scope.outer):
            builder.bind_through(name, node)
    if not builder.detail.follows_calls or not builder.is_of_interest(scope):
        return scope
    state, place = EscapeAnalysis(builder.queries).of_closure(scope)
    is_argument = place and type(place.node) is ast.Call and scope.node in arguments_of(place.node)
    if not place or (state is State.USED_AT_ONCE and not is_argument):
        return scope
    reads = builder.queries.query(reads_by_closure, handle_of(scope, builder.scope), builder.names)
    if not reads:
        return scope
    if state is not State.USED_AT_ONCE:
        created = builder.define(f"<closure {len(builder.graph.steps)}>")
        builder.assign(created, (created, equals(True)))
        builder.never_yet.append(created)
        needs_unbinding = state is not State.RETURNED
        with builder.aside():
            builder.here = builder.graph.exit
            builder.assume([(created, equals(True))])
            _read_for(builder, reads, Call(place, state is not State.UNKNOWN, needs_unbinding))
    else:
        _read_for(builder, reads, Call(place))
    return scope
