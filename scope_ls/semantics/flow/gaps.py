"""Branches that leave a name unbound for some values: can such a value occur?

Often the values come from the project's own code. Its author may know them all, and we cannot.
"""

import ast
from itertools import takewhile
from typing import Any

from scope_ls.semantics.flow.callers import is_called_without
from scope_ls.semantics.flow.cfg.graph import Note
from scope_ls.semantics.flow.confidence.failing_path import FailingPath
from scope_ls.semantics.flow.origins import Origins
from scope_ls.semantics.queries import Queries
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import decorators, enclosing_statement_scope
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.tree import LOOPS, contains, last_name

_ENUMERATION = 3
_LITERALS = (ast.Constant, ast.Tuple, ast.List, ast.Set)
_MATCHES = (ast.Eq, ast.Is, ast.In)


def is_for_the_author_to_know(queries: Queries, path: FailingPath) -> bool:
    host, turns = path.host, path.turns
    if path.exceptions or not turns:
        return False
    tests, origins = [turn.node for turn in turns], Origins(queries, host)
    is_search = any(isinstance(turn.within, LOOPS) for turn in turns)
    if not host.parent:
        # A module that compares what functions return is learning about its platform.
        return sum(type(getattr(test, "left", None)) is ast.Call for test in tests) + is_search > 1
    if not is_search:
        is_match = any(type(turn.within) is ast.Match for turn in turns)
        if len(set(path.bindings)) < 2 or (len(tests) < 2 and not is_match):
            return False
        if all(map(_reads_own_state, tests)):
            return True
    # A long list of cases is meant to be complete.
    passed = [note for note in path.tests if any(contains(t.within, note.node) for t in turns)]
    is_enumeration = len({note.node for note in passed if _is_case(note.node)}) >= _ENUMERATION
    is_trusted = is_enumeration or _is_private(host) or _is_vetted(origins, path)
    if not is_trusted and any(map(origins.is_input, tests)):
        return False
    return not queries.query(is_called_without, host, frozenset(_constants(tests)))


def _is_private(scope: Scope) -> bool:
    """Whether only the project's own code is meant to call it."""
    parent = enclosing_statement_scope(scope)
    is_named_so = scope.name.startswith("_") and not scope.name.endswith("__")
    return (
        is_named_so or parent.type == s.FUNCTION or (parent.type == s.CLASS and _is_private(parent))
    )


def _is_vetted(origins: Origins, path: FailingPath) -> bool:
    """Whether the value has passed an earlier check, which the search could not relate to these."""
    if any("validat" in (last_name(each) or "") for each in decorators(path.host)):
        return True
    earlier = takewhile(lambda note: note not in path.turns, path.tests)
    checks = [note.node for note in earlier if _has_matched(note)]
    tests = [turn.node for turn in path.turns]
    return not origins.variables_in(checks).isdisjoint(origins.variables_in(tests))


def _has_matched(note: Note) -> bool:
    test: Any = note.node
    if type(test) is ast.Call:
        return last_name(test.func) in ("startswith", "endswith") and bool(note.outcome)
    if type(test) is not ast.Compare:
        return False
    operators = (ast.Eq, ast.In) if note.outcome else (ast.NotEq, ast.NotIn)
    is_understood = type(test.left) is ast.Name and type(test.comparators[0]) in _LITERALS
    return isinstance(test.ops[0], operators) and not is_understood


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
