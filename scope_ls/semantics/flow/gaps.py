"""Branches that leave a name unbound for some values: can such a value occur?

Often the values come from the project's own code. Its author may know them all, and we cannot.
"""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.semantics import scope as s
from scope_ls.semantics.flow import library
from scope_ls.semantics.flow.graph import Note
from scope_ls.semantics.questions import Asker, View
from scope_ls.semantics.scope import Scope
from scope_ls.syntax.tree import LOOPS, ancestors, last_name

_ENUMERATION = 3
_MATCHES = (ast.Eq, ast.Is, ast.In)


def is_for_the_author_to_know(asker: Asker, host: Scope, turns: list[Note], bindings: int) -> bool:
    """`turns` are those that skip a binding. The name has `bindings` of them."""
    tests = [turn.node for turn in turns]
    if not host.parent:
        # A module that compares what functions return is learning about its platform.
        return sum(type(getattr(test, "left", None)) is ast.Call for test in tests) > 1
    if not any(isinstance(turn.within, LOOPS) for turn in turns):
        is_match = any(type(turn.within) is ast.Match for turn in turns)
        if bindings < 2 or (len(tests) < 2 and not is_match):
            return False
        if all(map(_reads_own_state, tests)):
            return True
    is_private = host.name.startswith("_") and not host.name.endswith("__")
    # A long list of cases is meant to be complete.
    is_enumeration = len(tests) >= _ENUMERATION and all(map(_is_case, tests))
    if not (is_private or is_enumeration) and any(_tests_input(host, test) for test in tests):
        return False
    return not asker.ask(_is_called_without, host.name, frozenset(_constants(tests)))


def variables_in(host: Scope, nodes: list[Any]) -> set[str]:
    names = {each.id for node in nodes for each in ast.walk(node) if type(each) is ast.Name}
    return {name for name in names if host.bound.get(name, 0) & ~(s.IMPORT | s.DEF)}


def _tests_input(host: Scope, test: ast.AST) -> bool:
    """Whether a test looks at an argument itself, or at a local that is cut from one or read in.

    The attributes and methods of an argument are that object's own state.
    """
    names = set(_plain_operands(test))
    for name in list(names):
        for _, role, target in host.bindings(name):
            if role in (s.ASSIGN, s.WALRUS) and type(test) is not ast.Call:
                around: list[Any] = ancestors(host.node, target)
                value = next((node.value for node in around if hasattr(node, "value")), test)
                names.update(_plain_operands(value))
    names -= {"self", "cls"}
    return "input" in names or any(host.bound.get(name, 0) & s.PARAMETER for name in names)


def _plain_operands(node: ast.AST) -> Iterator[str]:
    if type(node) is ast.Name:
        yield node.id
    elif type(node) is not ast.Attribute or node.attr in library.METHODS_OF_VALUES:
        for child in ast.iter_child_nodes(node):
            yield from _plain_operands(child)


def _reads_own_state(test: ast.AST) -> bool:
    return any(
        getattr(node, "id", None) in ("self", "cls") or getattr(node, "attr", "")[:1] == "_"
        for node in ast.walk(test)
    )


def _is_case(test: ast.AST) -> bool:
    if type(test) is ast.Compare:
        return isinstance(test.ops[0], _MATCHES)
    return type(test) is ast.Call and last_name(test.func) in ("isinstance", "startswith")


def _constants(nodes: list[Any]) -> set[object]:
    return {each.value for node in nodes for each in ast.walk(node) if type(each) is ast.Constant}


def _is_called_without(view: View, function: str, cases: frozenset[object]) -> bool:
    """Whether the module's own code calls the function with none of these constants."""
    module = view.module
    calls: list[Any] = [
        ancestors(module.tree, name)[0] for name in module.skeleton.calls if name.id == function
    ]
    return any(
        cases.isdisjoint(each.value for each in call.args if type(each) is ast.Constant)
        for call in calls
        if type(call) is ast.Call
    )
