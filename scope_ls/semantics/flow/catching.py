"""Paths that take an exception: is that exception one to expect?"""

import ast
from itertools import pairwise

from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.graph import Note
from scope_ls.semantics.flow.confidence.failing_path import FailingPath
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.summaries import library
from scope_ls.syntax.tree import contains, dotted_name, end_of, last_name, own_nodes, start_of

_BROAD = (None, "Exception", "BaseException")


def doubt_about_exceptions(path: FailingPath) -> str | None:
    if not path.exceptions:
        return None
    imports = any(isinstance(node, ast.Import | ast.ImportFrom) for _, node in path.exceptions)
    if imports and (path.access.call or (not path.host.parent and path.guards)):
        return "if an optional import is missing"
    if any(map(_ends_retrying, path.tests)):
        return "if the retries end without an exception"
    if path.passes(g.MAY_RERAISE):
        return "if the handler's helper does not raise again"
    if blames_preparation(path):
        return "if that call can raise what the handler is for"
    return "if the handler fails too" if _fails_twice(path) else None


def blames_preparation(path: FailingPath) -> bool:
    """Whether the last to raise is an unlikely culprit, before the calls that a handler is for."""
    if not path.exceptions:
        return False
    _, raiser = path.exceptions[-1]
    statement = next(
        (each for each in path.catchers(raiser) if getattr(each, "handlers", ())), None
    )
    if not statement:
        return False
    reading = [handler for handler in statement.handlers if contains(handler, path.candidate)]
    caught = [each.type and last_name(each.type) for each in reading or statement.handlers]
    later = [each for each in statement.body if start_of(each) > end_of(raiser)]
    if any(name in _BROAD for name in caught) or ast.Call not in map(type, own_nodes(later)):
        return False
    callee = getattr(raiser, "func", raiser)
    if library.SIGNALS.issuperset(caught) and (reading or caught == ["StopIteration"]):
        return not path.is_cleanup and last_name(callee) not in library.RAISE_SIGNALS
    if not reading or callee is raiser:
        return bool(reading) and type(raiser) is ast.Name
    if type(callee) is not ast.Attribute:
        return last_name(callee) in library.CONTAINERS and "TypeError" not in caught
    receiver = (dotted_name(callee) or "").partition(".")[0]
    is_object = path.host.bound.get(receiver, s.IMPORT) != s.IMPORT
    return is_object and callee.attr not in library.OFTEN_RAISE


def _ends_retrying(note: Note) -> bool:
    """An iterator of attempts, such as tenacity's `Retrying()`, raises after the last one."""
    is_loop = type(note.within) in (ast.For, ast.AsyncFor) and type(note.node) is ast.Call
    return is_loop and "retry" in (last_name(vars(note.node)["func"]) or "").lower()


def _fails_twice(path: FailingPath) -> bool:
    """Whether the last call fails within the handler of an earlier one."""
    *earlier, (_, last) = path.exceptions
    return type(last) is not ast.Raise and any(
        type(inner) is ast.ExceptHandler and contains(outer, node) and not contains(inner, node)
        for inner, outer in pairwise(path.ancestors(last))
        for _, node in earlier
    )
