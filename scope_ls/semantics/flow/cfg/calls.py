"""The steps of calls and closures: what the called code does to the variables around it."""

import ast
from typing import Any

from scope_ls.semantics.flow.cfg import exits
from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.builder import Builder, builds
from scope_ls.semantics.flow.cfg.exits import Raised
from scope_ls.semantics.flow.cfg.expressions import branch, change_in_place, consume
from scope_ls.semantics.flow.cfg.graph import Access, Call
from scope_ls.semantics.flow.cfg.subjects import is_filled
from scope_ls.semantics.flow.escape.states import (
    RETURNED,
    UNKNOWN,
    USED_AT_ONCE,
    EscapeAnalysis,
    handle_of,
)
from scope_ls.semantics.flow.feasibility.claims import equals
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.summaries import library
from scope_ls.semantics.summaries.derived import Effects, effects_of_call
from scope_ls.semantics.summaries.outer_names import OuterRead, reads_by_call, reads_by_closure
from scope_ls.semantics.verdicts import Place
from scope_ls.syntax.tree import dotted_name, last_name

_MISUSE = Raised(("TypeError", "AttributeError"), is_rare=True)
_EXIT = Raised(("SystemExit",), is_exact=True)


@builds("Call")
def _call(builder: Builder, node: ast.Call) -> None:
    name, last = dotted_name(node.func), last_name(node.func)
    effects = builder.queries.query(effects_of_call, builder.scope, name) if name else Effects()
    if name and (effects.is_ours or effects.never_returns):
        read_on_call(builder, name, node, consumed=node in builder.consumed)
    builder.build(node.func)
    arguments = _arguments(node)
    for argument in arguments:
        if last in library.CONSUMES:
            consume(builder, argument)
        else:
            builder.build(argument)
    if effects.never_returns:
        builder.may_raise(node, _EXIT if last == "exit" else exits.ANYTHING)
        builder.add(g.UNLIKELY)
        return
    builder.run_other_code()
    if builder.block:
        builder.may_raise(node, exits.ANYTHING if effects.is_ours else _raised_by(node, last))
    _forget_changed(builder, node, arguments)
    for key in effects.changes:
        builder.assign(key)
    if effects.may_reraise or (name and _hands_exception_on(builder, name, effects, arguments)):
        builder.add(g.MAY_RERAISE)
    if effects.proof:
        _assume_checked(builder, node, *effects.proof)


def _hands_exception_on(
    builder: Builder, callee: str, effects: Effects, arguments: list[ast.expr]
) -> bool:
    """Whether the caught exception goes to a private method, or to an unseen `handle_error`."""
    receiver, _, last = callee.rpartition(".")
    is_private = bool(receiver) and last.startswith("_")
    roles = builder.scope.bound
    return (is_private or ("handle" in last.lower() and not effects.is_ours)) and any(
        type(each) is ast.Name and roles.get(each.id, 0) & s.EXCEPT_TARGET for each in arguments
    )


def _raised_by(call: ast.Call, name: str | None) -> Raised:
    if name in library.NEVER_RAISE or is_filled(call) is False or _has_default(call, name):
        return exits.HARDLY_ANYTHING
    if name in library.ONLY_RAISE:
        return Raised(library.ONLY_RAISE[name])
    return _MISUSE if name in library.SELDOM_RAISE else exits.ANYTHING


def _has_default(call: ast.Call, name: str | None) -> bool:
    if name == "get" and last_name(getattr(call.func, "value", call)) == "environ":
        return True
    return name in library.DEFAULT_AT and len(call.args) == library.DEFAULT_AT[name]


def _forget_changed(builder: Builder, node: ast.Call, arguments: list[ast.expr]) -> None:
    callee = node.func
    is_change = type(callee) is ast.Attribute and callee.attr in library.CHANGES_ITEMS
    if is_change and (container := builder.of(vars(callee)["value"])):
        change_in_place(builder, container, adds=last_name(callee) in library.ADDS_ITEM)
    elif builder.fresh and not builder.of(node):
        for subject in filter(builder.fresh.__contains__, map(builder.of, arguments)):
            change_in_place(builder, subject or "", adds=False)


def _assume_checked(
    builder: Builder, node: ast.Call, parameters: tuple[str, ...], source: str
) -> None:
    """A function that raises on bad arguments has, by returning, vouched for these."""
    receiver = [node.func.value] if type(node.func) is ast.Attribute else []
    passed: dict[str | None, ast.expr] = dict(zip(parameters, receiver + node.args, strict=False))
    passed |= {keyword.arg: keyword.value for keyword in node.keywords}

    test = _Substitute(builder, {name: passed.get(name) for name in parameters}).visit(
        ast.parse(source, mode="eval").body
    )
    with builder.only_facts():
        builder.here, failed = branch(builder, test, test)
    # The test is the callee's, so that we may have misread it.
    unlikely = builder.graph.step(g.UNLIKELY)
    failed.link(unlikely)
    builder.join(builder.here, unlikely)


class _Substitute(ast.NodeTransformer):
    """Puts arguments in the place of parameters. What is not stable becomes an opaque `yield`."""

    def __init__(self, builder: Builder, arguments: dict[str, ast.expr | None]) -> None:
        self.builder = builder
        self.arguments = arguments

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._if_stable(self.arguments.get(node.id, node))

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        return self._if_stable(node)

    def _if_stable(self, node: ast.expr | None) -> ast.expr:
        return node if node and self.builder.of(node) else ast.Yield()


def read_on_call(builder: Builder, name: str, node: ast.AST, consumed: bool = False) -> None:
    # Only a function that is defined within a function can read that one's variables.
    host = builder.graph.host
    can_read = not host.parent or host.bound.get(name.partition(".")[0], 0) & ~s.PARAMETER
    if builder.follows_calls and can_read:
        reads = builder.queries.query(reads_by_call, builder.scope, name, builder.names, consumed)
        _read_for(builder, reads, Call(Place(node, builder.scope)))


def _read_for(builder: Builder, reads: tuple[OuterRead, ...], call: Call) -> None:
    for name, node, scope in reads:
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
    builder.may_raise(node, exits.HARDLY_ANYTHING)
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
    if not builder.follows_calls:
        return scope
    if not builder.is_of_interest(scope):
        return scope
    reads = builder.queries.query(reads_by_closure, handle_of(scope, builder.scope), builder.names)
    if not reads:
        return scope
    degree, place = EscapeAnalysis(builder.queries).of_closure(scope)
    if place and degree != USED_AT_ONCE:
        created = builder.define(f"<closure {len(builder.graph.steps)}>")
        builder.assign(created, (created, equals(True)))
        builder.never_yet.append(created)
        with builder.aside():
            builder.here = builder.exit
            builder.assume([(created, equals(True))])
            _read_for(builder, reads, Call(place, degree != UNKNOWN, degree != RETURNED))
    elif place and type(place.node) is ast.Call and scope.node in _arguments(place.node):
        _read_for(builder, reads, Call(place))
    return scope


def _arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]
