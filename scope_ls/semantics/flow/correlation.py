"""Conditions that the search takes to be independent, and that may well agree."""

import ast
from typing import Any

from scope_ls.semantics.flow.cfg.graph import OUTCOMES
from scope_ls.semantics.flow.cfg.subjects import literal
from scope_ls.semantics.flow.confidence.failing_path import FailingPath
from scope_ls.semantics.flow.origins import Origins
from scope_ls.semantics.queries import Queries
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.verdicts import Waypoint
from scope_ls.syntax.tree import contains, dotted_name, last_name

_MOST_VARIABLES = 3
_QUESTIONS = ("is", "has", "can_", "supports_", "get_", "config")
_FOLLOWED = (ast.Constant, ast.Name, ast.Compare, ast.BoolOp, ast.UnaryOp)
"""Values whose truth the search follows by itself."""


def doubt_about_conditions(
    queries: Queries, path: FailingPath, shown: tuple[Waypoint, ...]
) -> str | None:
    if _asks_twice(path):
        return "if the same question gets two answers"
    origins = Origins(queries, path.host)
    tests = [place.node for place, text in shown if text in OUTCOMES]
    is_long = not path.exceptions and len(origins.variables_in(tests)) > _MOST_VARIABLES
    if is_long or (_may_be_linked(origins, path) and not path.is_in_script(queries)):
        return "if all of these conditions can hold at once"
    return None


def _asks_twice(path: FailingPath) -> bool:
    """Whether one question is both true and false on the path."""
    answers = {(ast.dump(node), text) for node, text, _ in path.tests if _is_question(node)}
    return len(answers) > len({query for query, _ in answers})


def _is_question(test: ast.AST) -> bool:
    """A call named like `is_open`, or a comparison of what a function makes of two values."""
    if type(test) is ast.Compare:
        sides = test.left, *test.comparators
        return all(type(side) is ast.Call and side.args for side in sides)
    if type(test) is not ast.Call or (type(test.func) is ast.Name and not test.args):
        return False
    return (last_name(test.func) or "").lstrip("_").startswith(_QUESTIONS)


def _may_be_linked(origins: Origins, path: FailingPath) -> bool:
    """Whether a test around the read has a tie to what skipped the binding."""
    turns = [] if path.exceptions else path.turns
    guards = [note.node for note in path.guards if note not in turns]
    if not guards or not path.host.parent:
        return False
    if path.exceptions:
        catcher = path.catchers(path.exceptions[-1][1])[0]
        return catcher not in path.around and _is_computed_from(origins, guards, [], [catcher])
    tests = [turn.node for turn in turns]
    return (
        _is_same_question(origins, guards, tests)
        or _are_fields_of_self(origins, guards, tests)
        or _is_computed_from(origins, guards, tests, [turn.within for turn in turns])
    )


def _is_same_question(origins: Origins, guards: list[Any], tests: list[Any]) -> bool:
    """As `quiet is False` and `not quiet` are, or `mode in known` and `mode == "a"`."""
    comparisons = [test for test in tests if type(test) is ast.Compare]
    flags = [each.left for each in comparisons if type(literal(each.comparators[0])) is bool]
    members = [each.left for each in comparisons if _is_unseen_membership(each)]
    truths = [guard for guard in guards if type(guard) is ast.Name]
    cases = [guard.left for guard in guards if type(guard) is ast.Compare]
    return any(
        not origins.variables_in(skipping).isdisjoint(origins.variables_in(guarding))
        for skipping, guarding in ((flags, truths), (members, cases))
    )


def _is_unseen_membership(test: ast.Compare) -> bool:
    is_membership = isinstance(test.ops[0], ast.In | ast.NotIn)
    return is_membership and bool(dotted_name(test.comparators[0]))


def _are_fields_of_self(origins: Origins, guards: list[Any], tests: list[Any]) -> bool:
    """A class can keep its different fields in step."""
    guarding, skipping = (
        {ast.dump(node) for node in nodes if origins.parameters_behind(node) == {"self"}}
        for nodes in (guards, tests)
    )
    return bool(guarding and skipping) and guarding.isdisjoint(skipping)


def _is_computed_from(
    origins: Origins, guards: list[Any], tests: list[Any], statements: list[Any]
) -> bool:
    """Whether a guard's value stems from what the tests look at, or from within the statements."""
    deciding = origins.variables_in(tests)
    computed = {
        name
        for name in origins.variables_in(guards) - deciding
        if not all(isinstance(each.value, _FOLLOWED) for each in origins.of(name))
    }
    sources = origins.with_sources(computed) - {"self", "cls"}
    shared = sources & origins.with_sources(deciding)
    # Two options that are drawn from one argument are still independent.
    if any(name in deciding or origins.host.bound[name] != s.PARAMETER for name in shared):
        return True
    targets = [origin.target for name in sources for origin in origins.of(name)]
    return any(contains(statement, target) for statement in statements for target in targets)
