"""A chain of branches that lists the constants of one expression is meant to be exhaustive."""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.graph import Step
from scope_ls.semantics.flow.confidence.failing_path import FailingPath
from scope_ls.semantics.flow.feasibility.values import UNKNOWN, literal
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import sole_value
from scope_ls.semantics.scopes.referents import functions_run, resolve, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.tree import last_name, own_nodes

_FEWEST_CASES = 2
_FEWEST_CASES_OF_INPUT = 3
"""Whoever tests a caller's value against two constants has likely overlooked a third."""


def falls_through_listed_cases(path: FailingPath) -> Step | None:
    """Unless the default, or a caller in this file, gives the parameter another constant."""
    if path.exceptions or not path.skips:
        return None
    notes = list(path.skips.values())
    if type(notes[-1].within) not in (ast.If, ast.Match):
        return None
    chain = _start_of_chain(path, notes[-1].within)
    misses = [step for step in path.steps if _is_miss(step, chain)]
    others = [n for n in notes if n.outcome is not None and _is_in_chain(n.within, chain)]
    subjects = {step.data[-1][0] for step in misses}
    listed = {constant for step in misses for constant in step.data[-1][1][1]}
    if len(subjects) != 1 or len(others) > len(misses) or None in listed:
        return None
    host, [subject] = path.host, subjects
    is_input = path.queries.query(_is_input, host, getattr(chain, "subject", None) or chain.test)
    if len(misses) < (_FEWEST_CASES_OF_INPUT if is_input else _FEWEST_CASES):
        return None
    is_parameter = host.bound.get(subject) == s.PARAMETER
    passed = path.queries.query(constants_passed, host, subject) if is_parameter else ()
    return misses[-1] if listed.issuperset(passed) else None


def _start_of_chain(path: FailingPath, statement: Any) -> Any:
    for parent in path.ancestors(statement):
        if type(parent) is not ast.If or parent.orelse != [statement]:
            break
        statement = parent
    return statement


def _is_miss(step: Step, chain: Any) -> bool:
    """Whether a case of the chain finds that its subject is none of some constants."""
    is_miss = step.kind == g.ASSUME and step.data and step.data[-1][1][0] == "not in"
    return bool(is_miss and step.note and _is_in_chain(step.note.within, chain))


def _is_input(view: View, function: Scope, test: ast.expr) -> bool:
    """Whether the test is of an argument of a public function, or of a local made from one."""
    is_private = function.name.startswith("_") and not function.name.endswith("__")
    if is_private or function is not function.unit.scope:
        return False
    names = {each.id for each in ast.walk(test) if type(each) is ast.Name} & function.bound.keys()
    values = filter(None, (sole_value(view, function, name) for name in names))
    names |= {each.id for value in values for each in ast.walk(value) if type(each) is ast.Name}
    return any(function.bound.get(name, 0) & s.PARAMETER for name in names - {"self", "cls"})


def _is_in_chain(statement: ast.AST, first: Any) -> bool:
    while first is not statement and type(first) is ast.If and len(first.orelse) == 1:
        first = first.orelse[0]
    return first is statement


def constants_passed(view: View, function: Scope, parameter: str) -> frozenset[object]:
    """The literals that the calls in this file give a parameter, its default included."""
    arguments = function.node.args
    positional = [each.arg for each in arguments.posonlyargs + arguments.args]
    defaults = dict(zip(reversed(positional), reversed(arguments.defaults), strict=False))
    defaults |= zip([each.arg for each in arguments.kwonlyargs], arguments.kw_defaults, strict=True)
    values = {literal(defaults.get(parameter))}
    for call in _calls_of(view, function):
        is_bound = type(call.func) is ast.Attribute and positional[:1] in (["self"], ["cls"])
        passed = dict(zip(positional[is_bound:], call.args, strict=False))
        passed |= {each.arg or "": each.value for each in call.keywords}
        values.add(literal(passed.get(parameter)))
    return frozenset(values - {UNKNOWN})


def _calls_of(view: View, function: Scope) -> Iterator[ast.Call]:
    parent = function.parent
    units = {view.module.skeleton, function.unit, *view.functions_using(function.name)}
    if parent and parent.type == s.CLASS:
        units.update(each.unit for each in parent.children)
    for unit in units:
        for call in view.memo(unit.scope, _calls_by_name).get(function.name, ()):
            found = functions_run(view, resolve(view, unit.scope, spelling(call.func)))
            if function in found or (not found and type(call.func) is ast.Name):
                yield call


def _calls_by_name(root: Scope) -> dict[str | None, list[ast.Call]]:
    found: dict[str | None, list[ast.Call]] = {}
    for node in ast.walk(root.node) if root.parent else own_nodes(root.node.body):
        if type(node) is ast.Call:
            found.setdefault(last_name(node.func), []).append(node)
    return found
