"""A chain of branches that lists the constants of one expression is meant to be exhaustive."""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.graph import Step
from scope_ls.semantics.flow.confidence.failing_path import FailingPath
from scope_ls.semantics.flow.feasibility.claims import Named
from scope_ls.semantics.flow.feasibility.values import UNKNOWN, literal
from scope_ls.semantics.modules.project import constants_passed
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.referents import functions_run, resolve, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.signatures import defaults_of, passed_by, positional_names
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.tree import dotted_name, last_name, own_nodes

_ENUMERATION = 3
"""Fewer constants need a second sign. Whoever tests for two has often overlooked a third."""


def falls_through_listed_cases(path: FailingPath) -> Step | None:
    """Unless the default, or a caller in the project, gives the parameter another constant."""
    if path.exceptions or not path.skips:
        return None
    notes = list(path.skips.values())
    if type(notes[-1].within) not in (ast.If, ast.Match):
        return None
    chain = _start_of_chain(path, notes[-1].within)
    if _has_default(chain):
        return None
    misses = [step for step in path.steps if _is_miss(step, chain)]
    others = [n for n in notes if n.outcome is not None and _is_in_chain(n.within, chain)]
    subjects = {step.data[-1][0] for step in misses}
    listed = {constant for step in misses for constant in step.data[-1][1][1]}
    if len(subjects) != 1 or len(others) > len(misses) or None in listed:
        return None
    host, [subject] = path.host, subjects
    is_parameter = host.bound.get(subject) == s.PARAMETER
    passed = path.queries.query(values_passed, host, subject) if is_parameter else frozenset()
    if len(misses) < 2 or not listed >= passed - {UNKNOWN}:
        return None
    is_private = host.name.startswith("_") or host is not host.unit.scope
    is_complete = (
        len(listed) >= _ENUMERATION
        or (is_private and passed and UNKNOWN not in passed)
        or all(type(each) is Named and "." in each.name for each in listed)
        or path.queries.query(_is_listed_nearby, host.unit, frozenset(listed))
    )
    return misses[-1] if is_complete else None


def _start_of_chain(path: FailingPath, statement: Any) -> Any:
    for parent in path.ancestors(statement):
        if type(parent) is not ast.If or parent.orelse != [statement]:
            break
        statement = parent
    return statement


def _has_default(chain: Any) -> bool:
    """An `else` shows that the author expects other values."""
    while type(chain) is ast.If and [ast.If] == [*map(type, chain.orelse)]:
        chain = chain.orelse[0]
    return bool(getattr(chain, "orelse", None))


def _is_miss(step: Step, chain: Any) -> bool:
    """Whether a case of the chain finds that its subject is none of some constants."""
    is_miss = step.kind == g.ASSUME and step.data and step.data[-1][1][0] == "not in"
    return bool(is_miss and step.note and _is_in_chain(step.note.within, chain))


def _is_listed_nearby(view: View, function: Unit, constants: frozenset[object]) -> bool:
    """Whether the function's class, or the module's top level, has a collection of just these."""
    cls = function.scope.parent
    if cls and cls.type == s.CLASS and constants in view.cached(_collections_in_methods, cls):
        return True
    units = view.module.skeleton, function
    return any(constants in view.memo(unit.scope, _collections) for unit in units)


def _collections_in_methods(view: View, cls: Scope) -> set[frozenset[object]]:
    return set().union(*(view.memo(each.unit.scope, _collections) for each in cls.children))


def _collections(root: Scope) -> set[frozenset[object]]:
    displays = [each for each in _nodes(root) if isinstance(each, ast.Tuple | ast.List | ast.Set)]
    return {frozenset(map(_constant, display.elts)) for display in displays}


def _constant(node: ast.expr) -> object:
    return Named(name) if (name := dotted_name(node)) else literal(node)


def _nodes(root: Scope) -> Iterator[ast.AST]:
    """Those of a unit."""
    bodies = [each.node.body for each in root.unit.scopes if each.type in (s.MODULE, s.CLASS)]
    return (
        ast.walk(root.node)
        if root.parent
        else own_nodes([each for body in bodies for each in body])
    )


def _is_in_chain(statement: ast.AST, first: Any) -> bool:
    while first is not statement and type(first) is ast.If and len(first.orelse) == 1:
        first = first.orelse[0]
    return first is statement


def values_passed(view: View, function: Scope, parameter: str) -> frozenset[object]:
    """What the project's calls give a parameter, and its default: literals, or UNKNOWN."""
    default, positional = defaults_of(function).get(parameter), positional_names(function)
    passed = [
        passed_by(call, positional).get(parameter, default) for call in _calls_of(view, function)
    ]
    if function.parent is view.module.scope:
        elsewhere = constants_passed(view.module.options.project, function.name, parameter)
        passed += [ast.parse(source, mode="eval").body for source in elsewhere or ()]
    return frozenset(map(literal, [*passed, default] if default else passed))


def _calls_of(view: View, function: Scope) -> Iterator[ast.Call]:
    parent = function.parent
    units = {view.module.skeleton, function.unit, *view.functions_using(function.name)}
    if parent and parent.type == s.CLASS:
        units.update(view.cached(_methods_by_callee, parent).get(function.name, ()))
    for unit in units:
        for call in view.memo(unit.scope, _calls_by_name).get(function.name, ()):
            found = functions_run(view, resolve(view, unit.scope, spelling(call.func)))
            if function in found or (not found and type(call.func) is ast.Name):
                yield call


def _methods_by_callee(view: View, cls: Scope) -> dict[str | None, list[Unit]]:
    found: dict[str | None, list[Unit]] = {}
    for unit in {each.unit for each in cls.children}:
        for name in view.memo(unit.scope, _calls_by_name):
            found.setdefault(name, []).append(unit)
    return found


def _calls_by_name(root: Scope) -> dict[str | None, list[ast.Call]]:
    found: dict[str | None, list[ast.Call]] = {}
    for node in _nodes(root):
        if type(node) is ast.Call:
            found.setdefault(last_name(node.func), []).append(node)
    return found
