"""From a path on which a read fails to a verdict: how sure we are, and what to show."""

import ast

from scope_ls.semantics import verdicts as v
from scope_ls.semantics.flow.catching import doubt_about_exceptions
from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.graph import Step
from scope_ls.semantics.flow.confidence.failing_path import FailingPath
from scope_ls.semantics.flow.correlation import doubt_about_conditions
from scope_ls.semantics.flow.feasibility.version_tests import is_platform_test
from scope_ls.semantics.flow.gaps import is_for_the_author_to_know
from scope_ls.semantics.flow.guards import conditions
from scope_ls.semantics.queries import Queries
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.verdicts import Place, UnboundRead, Waypoint
from scope_ls.syntax.tree import LOOPS, contains, last_name

_MOST_WAYPOINTS = 6


def grade(queries: Queries, path: FailingPath, read: Occurrence) -> UnboundRead | None:
    steps, call, unbinder = path.steps, path.access.call, None
    for index, step in enumerate(path.steps):
        if step.kind == g.UNBIND and step.data.variables & path.access.variables:
            unbinder, steps = step.data.occurrence, path.steps[index:]
    waypoints = _waypoints(path, steps)
    details = read, unbinder, waypoints, call.place if call else None
    if call and unbinder:
        reason = None if call.is_sure else "it is passed to code that we cannot see"
        return v.OutlivedVariable(*details, reason)
    if unbinder:
        return v.SometimesUnbound(*details)
    if _is_platform_guarded(path):
        return None
    if reason := _doubt_about_loops(path, read):
        return v.UnboundByLoop(*details, reason)
    reason = doubt_about_exceptions(path) or doubt_about_conditions(queries, path, waypoints)
    if not reason and _is_failing_test(path) and not path.is_in_script(queries):
        reason = "if the test gets data that it does not expect"
    if not reason and is_for_the_author_to_know(queries, path):
        reason = "if a value occurs that no branch expects"
    return v.SometimesUnbound(*details, reason)


def _waypoints(path: FailingPath, steps: list[Step]) -> tuple[Waypoint, ...]:
    found = {
        Waypoint(Place(step.note.node, path.host), step.note.text): None
        for step in steps
        if step.note and path.is_relevant(step)
    }
    return tuple(found)[-_MOST_WAYPOINTS:]


def _is_failing_test(path: FailingPath) -> bool:
    """Such a test is to fail anyway. Only in its clean-up does our error hide the real one."""
    return path.host.name.startswith("test_") and not (path.exceptions and path.is_cleanup)


def _is_platform_guarded(path: FailingPath) -> bool:
    """A name that only some platforms get, read under a test that we cannot relate to that."""
    is_feature = bool(path.detours) and all(
        is_platform_test(test) or last_name(getattr(test, "func", test)) == "hasattr"
        for test, _, _ in path.detours
    )
    return is_feature and any(
        is_platform_test(test) or (not path.host.parent and type(test) is ast.Call)
        for test, _ in conditions(path.around, path.candidate)
    )


def _doubt_about_loops(path: FailingPath, read: Occurrence) -> str | None:
    if path.passes(g.NO_ITERATION):
        return "if a loop runs no times"
    if path.passes(g.EXCEPTION) and read.owner.bound.get(read.name) == s.FOR_TARGET:
        return "if a loop fails before its first pass"
    return "if no earlier pass of the loop has bound it" if _awaits_earlier_pass(path) else None


def _awaits_earlier_pass(path: FailingPath) -> bool:
    """Whether the code seems to count on an earlier pass of a loop that holds the read."""
    line = path.candidate.lineno
    loops = [
        each
        for each in path.around
        if isinstance(each, LOOPS) and not (each.orelse and line >= each.orelse[0].lineno)
    ]
    if not loops or not path.steps[-1].bound & path.access.variables:
        return False
    inside = {binding for binding in path.bindings if contains(loops[-1], binding)}
    earlier = {binding for binding in inside if binding.lineno < line}
    # An exception that skips the binding, or a chain of cases with a gap, is no such plan.
    is_skipped = bool(earlier) and any(
        step.kind == g.EXCEPTION and step.note and contains(loops[-1], step.note.node)
        for step in path.steps
    )
    is_gap = len(earlier) > 1 and earlier == inside
    return bool(inside) and not is_skipped and not is_gap
