"""What a unit offers to the rules: the sites of its walk, and the verdicts of the flow analysis.

Each cheap test here keeps the costly work, and its imports, away from ordinary code.
"""

from collections.abc import Iterator

from scope_ls.semantics import verdicts
from scope_ls.semantics.exports import ExportList
from scope_ls.semantics.flow.escape.captures import captures_in_loops
from scope_ls.semantics.flow.suspects import suspect_names
from scope_ls.semantics.flow.unread import shadowing_locals, unread_locals
from scope_ls.semantics.flow.unresolved import missing_names, unavailable
from scope_ls.semantics.queries import Context
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.scope import FUNCTION, GENERATOR, LAMBDA, Scope
from scope_ls.semantics.scopes.unit import Unit

Trigger = tuple[type, object]
"""The type that rules watch for, and what they get."""
THOROUGH_TRIGGERS = (Unit, verdicts.UnreadLocal)
"""These make work in every function, so only rules that are off by default follow them."""


def is_plain(unit: Unit, module: Module) -> bool:
    """Whether a function has no lead for the default rules, as most have not.

    Such a function asks no questions: this test stands for them all.
    """
    root = unit.scope
    if unit.candidates or unit.suspects or unit.managers or not root.parent:
        return False
    if len(unit.scopes) > 1 and any(map(_may_be_kept, unit.scopes[1:])):
        return False
    return root.outer <= module.at_hand and module.variables.isdisjoint(root.bound)


def _may_be_kept(inner: Scope) -> bool:
    is_in_loop = inner.frame or (inner.parent and inner.parent.type != FUNCTION)
    return inner.type == FUNCTION or (inner.type in (LAMBDA, GENERATOR) and bool(is_in_loop))


def candidate_triggers(unit: Unit) -> list[Trigger]:
    return [(type(candidate.node), candidate) for candidate in unit.candidates]


def flow_triggers(context: Context, is_thorough: bool) -> list[Trigger]:
    return [(type(each), each) for each in _verdicts(context, is_thorough)]


def _verdicts(context: Context, is_thorough: bool) -> Iterator[object]:
    unit = context.unit
    root = unit.scope
    if is_thorough:
        yield unit
    if names := context.query(unavailable, root):
        yield from missing_names(context, names)
    if not root.parent and "__all__" in root.bound:
        yield ExportList(root)
    if context.options.is_stub or not root.evaluated:
        return
    for host, names in suspect_names(context).items():
        if names:
            from scope_ls.semantics.flow.unbound import unbound_reads

            yield from unbound_reads(context, host, names)
    if captures := captures_in_loops(context):
        from scope_ls.semantics.flow.escape.iterations import late_bindings

        yield from late_bindings(context, captures)
    for scope in unit.scopes:
        if scope.type == FUNCTION:
            yield from shadowing_locals(context, scope)
            if is_thorough:
                yield from unread_locals(scope)
