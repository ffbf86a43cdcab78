"""The signs that an author has ruled a failing path out. Without one, the path is a warning.

Each test gives the step that the sign is about, so that the search can look for another way.
"""

import ast
from collections.abc import Callable

from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.graph import Step
from scope_ls.semantics.flow.confidence.conventions import Environment, environment_of, seems_stable
from scope_ls.semantics.flow.confidence.failing_path import FailingPath
from scope_ls.semantics.flow.confidence.listed_cases import falls_through_listed_cases
from scope_ls.semantics.triggers import Reason
from scope_ls.syntax.tree import LOOPS, contains, last_name


def _empty_loop(path: FailingPath) -> Step | None:
    """A loop that does not bind the name is no sign, even if the path needs it to be empty."""
    empty = (step for step in reversed(path.steps) if step.kind == g.NO_ITERATION)
    return next((step for step in empty if path.holds_binding(step.data)), None)


def _named_exit(path: FailingPath) -> Step | None:
    return path.last(g.NAMED_EXIT)


def _same_test(path: FailingPath) -> Step | None:
    """A call such as `is_open()` would have to give one answer to skip, and another to read."""
    skipping = {(ast.dump(note.node), note.outcome) for note in path.skips.values()}
    for step, note in path.guards.items():
        calls = [
            last_name(each.func) or "" for each in ast.walk(note.node) if type(each) is ast.Call
        ]
        is_repeated = (ast.dump(note.node), not note.outcome) in skipping
        if is_repeated and not step.data and calls and all(map(seems_stable, calls)):
            return step
    return None


def _first_iteration(path: FailingPath) -> Step | None:
    """A test of state that the loop changes holds the read back, or starts a group."""
    loop = next((n for n in reversed(path.ancestors(path.cause)) if isinstance(n, LOOPS)), None)
    if not loop or path.exceptions or not path.holds_binding(loop):
        return None
    preset = {step.data.key for step in path.steps if step.kind == g.ASSIGN and step.data.facts}
    changed = {each.name for each in path.host.bindings() if contains(loop, each.node)}
    tests = {
        step: changed.intersection(getattr(each, "id", "") for each in ast.walk(note.node))
        for step, note in (path.guards | path.skips).items()
        if contains(loop, note.node)
    }
    if not all(
        tests[step]
        for step in path.skips
        if step in tests and step.note and step.note.outcome is not None
    ):
        return None  # every iteration would skip the binding
    for step, names in tests.items():
        note = path.noted[step]
        match note.node:
            case ast.Compare(ast.BinOp(op=ast.Mod()), [ast.Eq()], [ast.Constant(0)]):
                is_sign = bool(names)
            case ast.Compare(ops=[ast.NotEq() | ast.IsNot()], left=left, comparators=[right]):
                is_of_two_values = ast.Constant not in (type(left), type(right))
                is_sign = bool(names & preset) and (is_of_two_values or step in path.guards)
            case _:
                is_sign = bool(names & preset) and step in path.guards
        if is_sign:
            return step
    return None


def _environment(path: FailingPath) -> Step | None:
    """Only tests of a release skip the binding, or of the platform if the read may be under one."""
    skips = [path.queries.query(environment_of, path.host, n.node) for n in path.skips.values()]
    if path.exceptions or not skips or not all(skips):
        return None
    is_guarded = path.access.call or any(
        path.queries.query(environment_of, path.host, note.node) or not path.host.parent
        for note in path.guards.values()
    )
    return list(path.skips)[-1] if is_guarded or Environment.PLATFORM not in skips else None


REASONS: dict[Reason, Callable[[FailingPath], Step | None]] = {
    Reason.EMPTY_LOOP: _empty_loop,
    Reason.NAMED_EXIT: _named_exit,
    Reason.LISTED_CASES: falls_through_listed_cases,
    Reason.SAME_TEST: _same_test,
    Reason.FIRST_ITERATION: _first_iteration,
    Reason.ENVIRONMENT: _environment,
}


def reason_to_lower(path: FailingPath) -> tuple[Reason, Step] | None:
    return next(((reason, step) for reason, test in REASONS.items() if (step := test(path))), None)
