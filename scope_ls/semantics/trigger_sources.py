"""Where triggers come from. Each source's gate keeps its work, and its imports, from plain code."""

import ast
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, get_args

from scope_ls.semantics import triggers as t
from scope_ls.semantics.flow.defaults import rebound_defaults
from scope_ls.semantics.flow.escape.captures import captures_in_loops
from scope_ls.semantics.flow.hiding import hidden_in_classes, hiding_in, hiding_variables
from scope_ls.semantics.flow.suspects import suspect_names
from scope_ls.semantics.flow.unread import shadowing_locals, unread_locals
from scope_ls.semantics.modules.project import Fault
from scope_ls.semantics.modules.steps import is_main_guard
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.availability import typing_only_names, unavailable
from scope_ls.semantics.scopes.collect.candidates import (
    ANNOTATION_READERS,
    CANDIDATE_TYPES,
    SENDERS,
)
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.scope import CLASS, FUNCTION, GENERATOR, GIVES_VALUE, LAMBDA, Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.tree import last_name

Trigger = tuple[type, object]
"""The type that rules name, and what they get."""
Gate = Callable[[Unit, Module], object]


class Source(NamedTuple):
    types: frozenset[type]
    gate: Gate | None
    """False for a unit in which `find` would find nothing. None if any unit will do."""
    find: Callable[[Context], Iterable[Trigger]]


def _source(
    gate: Gate | None, *types: type
) -> Callable[[Callable[[Context], Iterable[object]]], Source]:
    return lambda find: Source(
        frozenset(types), gate, lambda context: [(type(each), each) for each in find(context)]
    )


def _functions(context: Context) -> list[Scope]:
    """Those of the unit whose bodies can run."""
    return [each for each in context.unit.scopes if each.type == FUNCTION and _runs(context)]


def _runs(context: Context) -> bool:
    return context.unit.scope.evaluated and not context.options.is_stub


def _is_skeleton(unit: Unit, module: Module) -> bool:
    return unit is module.skeleton


_candidates = Source(
    CANDIDATE_TYPES,
    lambda unit, _: unit.candidates,
    lambda context: [(type(each.node), each) for each in context.unit.candidates],
)


@_source(lambda unit, module: not unit.scope.outer <= module.at_hand, t.UnresolvedRead, t.OpenRead)
def _unresolved(context: Context) -> Iterator[object]:
    if names := context.query(unavailable, context.unit.scope):
        from scope_ls.semantics.flow.unresolved import unresolved_reads

        yield from unresolved_reads(context, names)


@_source(
    lambda unit, _: unit.suspects or unit.managers or unit.candidates, t.UnboundRead, t.OpenRead
)
def _unbound(context: Context) -> Iterator[object]:
    for host, names in suspect_names(context).items() if _runs(context) else ():
        if names:
            from scope_ls.semantics.flow.unbound import unbound_reads

            yield from unbound_reads(context, host, names)


@_source(_is_skeleton, t.UnboundRead)
def _optional(context: Context) -> Iterator[object]:
    unit = context.unit
    bound = unit.scope.bound if not unit.scope.parent and _runs(context) else {}
    if unsure := frozenset(name for name in bound.keys() - unit.sure if bound[name] & GIVES_VALUE):
        from scope_ls.semantics.flow.optional_globals import optional_globals

        yield from optional_globals(context, unsure)


@_source(_is_skeleton, t.MainGuardRead)
def _main_guard(context: Context) -> Iterator[object]:
    scope = context.unit.scope
    may_have_guard = not scope.parent and "__name__" in scope.outer_now and context.options.project
    if may_have_guard and (guards := list(filter(is_main_guard, scope.node.body))):
        from scope_ls.semantics.flow.main_guard import main_guard_reads

        yield from context.query(main_guard_reads, *guards)


def _may_be_kept(inner: Scope) -> bool:
    is_in_loop = inner.frame or (inner.parent and inner.parent.type != FUNCTION)
    return inner.type == FUNCTION or (inner.type in (LAMBDA, GENERATOR) and bool(is_in_loop))


@_source(
    lambda unit, _: len(unit.scopes) > 1 and any(map(_may_be_kept, unit.scopes[1:])), t.LateBinding
)
def _late_bindings(context: Context) -> Iterator[object]:
    if _runs(context) and (captures := captures_in_loops(context)):
        from scope_ls.semantics.flow.escape.iterations import late_bindings

        yield from late_bindings(context, captures)


def _may_shadow(unit: Unit, module: Module) -> bool:
    has_inner = len(unit.scopes) > 1 and any(each.type == FUNCTION for each in unit.scopes[1:])
    return has_inner or not module.variables.isdisjoint(unit.scope.bound)


@_source(_may_shadow, t.ShadowingLocal)
def _shadowing(context: Context) -> Iterable[object]:
    return [each for scope in _functions(context) for each in shadowing_locals(context, scope)]


@_source(hiding_variables, t.HidingVariable)
def _hiding(context: Context) -> Iterable[object]:
    return context.query(hiding_in, context.unit.scope) if _runs(context) else ()


def _has_class(unit: Unit, module: Module) -> bool:
    return len(unit.scopes) > 1 and any(each.type == CLASS for each in unit.scopes)


@_source(_has_class, t.HiddenInClass)
def _hidden_in_classes(context: Context) -> Iterable[object]:
    is_wanted = len(context.unit.scopes) > 1 and _runs(context)
    return context.query(hidden_in_classes, context.unit.scope) if is_wanted else ()


@_source(_is_skeleton, t.ReboundDefault)
def _defaults(context: Context) -> Iterable[object]:
    is_wanted = not context.unit.scope.parent and _runs(context)
    return context.query(rebound_defaults) if is_wanted else ()


@_source(lambda unit, _: "exec" in unit.scope.outer, t.CallsExec)
def _execs(context: Context) -> Iterable[object]:
    functions = _functions(context) if "exec" in context.unit.scope.outer else ()
    return [t.CallsExec(each) for each in functions if "exec" in each.outer_now]


def _has_notable_calls(unit: Unit, module: Module) -> object:
    return unit.notable_calls


@_source(_has_class, t.AnnotationsRead)
def _models(context: Context) -> Iterator[object]:
    if len(context.unit.scopes) > 1 and _runs(context) and context.query(typing_only_names):
        from scope_ls.semantics.summaries.annotations import read_by_models

        yield from context.query(read_by_models, context.unit.scope)


@_source(_has_notable_calls, t.AnnotationsRead)
def _annotation_readers(context: Context) -> Iterator[object]:
    calls = _calls_named(context, ANNOTATION_READERS)
    if len(calls) and context.query(typing_only_names):
        from scope_ls.semantics.summaries.annotations import read_by_call

        for node, scope in calls:
            yield from context.query(read_by_call, node, scope)


@_source(_has_notable_calls, t.Sending)
def _sendings(context: Context) -> Iterator[object]:
    if calls := _calls_named(context, SENDERS):
        from scope_ls.semantics.summaries.processes import sending_of

        yield from filter(None, (context.query(sending_of, *each) for each in calls))


def _calls_named(context: Context, names: frozenset[str]) -> list[tuple[ast.expr, Scope]]:
    return [
        (node, scope)
        for node, scope in context.unit.notable_calls
        if last_name(getattr(node, "func", node)) in names and scope.evaluated and _runs(context)
    ]


@_source(_is_skeleton, t.MissingExports)
def _exports(context: Context) -> Iterator[object]:
    scope = context.unit.scope
    if not scope.parent and "__all__" in scope.bound and "__getattr__" not in scope.bound:
        from scope_ls.semantics.exports import missing_exports

        if names := context.query(missing_exports):
            yield t.MissingExports(scope, names)


@_source(None, t.UnreadLocal)
def _unread(context: Context) -> Iterable[object]:
    return [each for scope in _functions(context) for each in unread_locals(scope)]


@_source(None, Unit)
def _every_unit(context: Context) -> Iterable[object]:
    return [context.unit]


SOURCES = (
    _candidates,
    _unresolved,
    _unbound,
    _optional,
    _main_guard,
    _late_bindings,
    _shadowing,
    _hiding,
    _hidden_in_classes,
    _defaults,
    _execs,
    _models,
    _annotation_readers,
    _sendings,
    _exports,
    _unread,
    _every_unit,
)
GATED_SOURCES = tuple(source for source in SOURCES if source.gate)
"""All that the default rules may use, so that a file without triggers need not import any rule."""

ACROSS_FILES = frozenset[type](get_args(Fault))
"""The triggers that the project gives for a summary. A rule gets each as a `ProjectFault`."""
