"""All that a function may do to the variables around it, in any branch and through its calls."""

import ast
from collections.abc import Iterable
from typing import NamedTuple

from scope_ls.semantics.modules.steps import is_main_guard
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import definitions
from scope_ls.semantics.scopes.occurrences import Occurrence, occurrences
from scope_ls.semantics.scopes.referents import functions_run, resolve, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.summaries.outer_names import names_in_reach
from scope_ls.syntax.tree import end_of, start_of

MOST_FUNCTIONS = 200


class Effects(NamedTuple):
    """Each variable's first read and first write, in the function and the scopes within it."""

    reads: dict[tuple[Scope, str], Occurrence]
    writes: dict[tuple[Scope, str], Occurrence]


def own_effects(view: View, function: Scope) -> Effects:
    """On the variables of the scopes around it. Builtins count as the module's."""
    inside, found = dict.fromkeys(view.depend_on_scope(function).walk()), Effects({}, {})
    for scope in inside:
        unevaluated = {node for node, is_evaluated in scope.reads() if not is_evaluated}
        for each in occurrences(scope):
            if each.name in scope.outer and each.node not in unevaluated:
                owner = each.owner
                if owner not in inside and each.role in (s.READ, s.AUGMENT):
                    found.reads.setdefault((owner, each.name), each)
                if owner not in inside and each.role & (s.STORES | s.DELETE):
                    found.writes.setdefault((owner, each.name), each)
    return found


def functions_called(view: View, function: Scope) -> list[Scope]:
    """It and those of this file that its calls lead to, nearest first, up to `MOST_FUNCTIONS`."""
    found, seen = [function], {function}
    for caller in found:
        for scope, spelt in view.memo(caller, _calls_within):
            for each in functions_run(view, resolve(view, scope, spelt)):
                if each not in seen and len(found) < MOST_FUNCTIONS:
                    seen.add(each)
                    found.append(each)
    return found


def _calls_within(function: Scope) -> list[tuple[Scope, str]]:
    """Each callee, with the scope from which to resolve it."""
    callees: dict[ast.expr, list[ast.expr]] = {}
    for callee in function.unit.calls:
        root = callee
        while isinstance(root, ast.Attribute | ast.Call):
            root = root.value if isinstance(root, ast.Attribute) else root.func
        callees.setdefault(root, []).append(callee)
    return list(
        dict.fromkeys(
            (scope, spelling(callee))
            for scope in function.walk()
            for node, _ in scope.reads()
            for callee in callees.get(node, ())
        )
    )


def globals_in_reach(view: View, names: Iterable[str]) -> set[str]:
    """These globals, and all that their functions and classes lead to, called or not."""
    module, found = view.module.scope, set(names)
    for name in sorted(found):
        for scope in definitions(view, module, name):
            found |= view.cached(names_in_reach, scope)
    return found


def used_by_top_level(view: View, name: str, is_imported: bool = False) -> range:
    """From the first line of the top level that may lead to this global, to the last.

    `is_imported` leaves out what the main guard holds.
    """
    return view.cached(_top_level_uses, is_imported).get(name, range(0))


def _top_level_uses(view: View, is_imported: bool) -> dict[str, range]:
    module, direct = view.module, dict[str, list[int]]()
    for scope in module.skeleton.scopes:
        for node, is_evaluated in scope.reads() if scope.host is module.scope else ():
            if is_evaluated and not (is_imported and is_under_main_guard(view, node)):
                direct.setdefault(node.id, []).append(node.lineno)
    found: dict[str, range] = {}
    for name, lines in direct.items():
        own = range(min(lines), max(lines) + 1)
        for each in globals_in_reach(view, [name]):
            known = found.get(each, own)
            found[each] = range(min(known.start, own.start), max(known.stop, own.stop))
    return found


def is_under_main_guard(view: View, node: ast.AST) -> bool:
    """For a node of the skeleton."""
    bodies = view.memo(view.module.scope, _guarded_bodies)
    return any(start_of(body[0]) <= start_of(node) < end_of(body[-1]) for body in bodies)


def _guarded_bodies(module: Scope) -> list[list[ast.stmt]]:
    return [each.body for each in module.node.body if is_main_guard(each)]
