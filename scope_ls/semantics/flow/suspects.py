"""The names that need a graph, beyond those that the definite-assignment pass suspects."""

import ast

from scope_ls.semantics.dependencies import by_name
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import own_bindings
from scope_ls.semantics.scopes.occurrences import EVERY_LINE
from scope_ls.semantics.scopes.readers import functions_reading
from scope_ls.semantics.scopes.referents import functions_run, resolve, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.nodes import BreakLevels
from scope_ls.syntax.tree import JUMPS, own_statements

_LEADS_TO_OWN_CODE = s.DEF | s.CLASS_DEF | s.ASSIGN | s.ANNOTATED_ASSIGN


def suspect_names(context: Context) -> dict[Scope, set[str]]:
    """By host scope. Empty for nearly every unit."""
    unit = context.unit
    suspects = unit.suspects
    lines = _unproven_lines(context) if unit.managers or unit.candidates else []
    if lines:
        suspects = {host: set(names) for host, names in suspects.items()}
        for scope in (each for each in unit.scopes if each.evaluated):
            names = {
                item.name
                for item in scope.trace
                if type(item) is s.Binding and item.role != s.PARAMETER
                if any(item.node.lineno in each for each in lines)
            }
            suspects.setdefault(scope.host, set()).update(names)
    root = unit.scope
    if not root.parent:
        names = suspects.get(root, set()) | _read_by_functions(context, root)
        names |= context.query(_set_by_functions, root)
        return {**suspects, root: names}
    for scope in unit.scopes:
        if scope.declared and scope.type == s.FUNCTION:
            own = context.query(bound_nowhere_else, scope)
            suspects = {**suspects, scope: suspects.get(scope, set()) | own}
    return suspects


def _unproven_lines(context: Context) -> list[range]:
    """Where that pass is wrong to count on bindings: it knows no `break 2` and no `suppress`."""
    unit = context.unit
    if any(type(candidate.node) is BreakLevels for candidate in unit.candidates):
        return [EVERY_LINE]
    found = []
    for call, statement in unit.managers:
        if context.query(_may_swallow, unit.scope, spelling(call.func)):
            # It also takes a branch that leaves from in here to have ended.
            if any(isinstance(each, JUMPS) for each in own_statements(statement.body)):
                return [EVERY_LINE]
            is_last = call is statement.items[-1].context_expr
            first = statement.body[0].lineno if is_last else call.lineno
            found.append(range(first, (statement.end_lineno or 0) + 1))
    return found


@by_name
def _may_swallow(view: View, scope: Scope, spelt: str) -> bool:
    from scope_ls.semantics.summaries.callees import swallowed_by
    from scope_ls.semantics.summaries.summary import Swallows

    return swallowed_by(view, scope, spelt) not in (Swallows.UNKNOWN, Swallows.NOTHING)


def _read_by_functions(context: Context, module: Scope) -> set[str]:
    """The module's variables that a function may read too early or too late."""
    bound, skeleton = module.bound, module.unit
    names = {
        name for name, roles in bound.items() if roles & s.UNBINDS and context.query(_is_read, name)
    }
    first_calls: dict[str, ast.expr] = {}
    for callee in skeleton.calls:
        first_calls.setdefault(spelling(callee), callee)
    for spelt, callee in first_calls.items():
        if bound.get(spelt.partition(".")[0].removesuffix("()"), 0) & _LEADS_TO_OWN_CODE:
            names |= context.query(_read_too_early, module, callee)
    return names


def _set_by_functions(view: View, module: Scope) -> set[str]:
    return module.outer_now.intersection(view.module.global_roles)


def _is_read(view: View, name: str) -> bool:
    return bool(functions_reading(view, name))


def _read_too_early(view: View, module: Scope, callee: ast.expr) -> set[str]:
    """The variables that this call reads, and that are not surely bound above it."""
    spelt = spelling(callee)
    reach = view.cached(_names_in_call, spelt)
    if reach is not None and not reach:
        return set()
    from scope_ls.semantics.summaries.outer_names import reads_by_call

    sure, global_roles = module.unit.sure, view.module.global_roles
    late = frozenset(
        name
        for name in ([*module.bound, *global_roles] if reach is None else reach)
        if name in module.bound or name in global_roles
        if name not in sure or own_bindings(view, module, name)[-1].node.lineno >= callee.lineno
    )
    return {read.name for read in reads_by_call(view, module, spelt, late, True)} if late else set()


@by_name
def _names_in_call(view: View, spelt: str) -> frozenset[str] | None:
    """The outer names in all that a call from the top level may run. None if it is too much."""
    if not (functions := functions_run(view, resolve(view, view.module.scope, spelt))):
        return frozenset()
    from scope_ls.semantics.summaries.outer_names import names_in_calls

    each = [view.cached(names_in_calls, function) for function in functions]
    return None if None in each else frozenset().union(*filter(None, each))


def bound_nowhere_else(view: View, function: Scope) -> set[str]:
    """The globals that this function alone binds, so that its first call starts without them."""
    module = view.module
    return {
        name
        for name in function.declared.keys() & function.bound.keys() & module.global_roles.keys()
        if function.bound[name] & s.GIVES_VALUE
        and not (name in module.scope.bound or name in module.starred or name in module.implicit)
        and view.functions_using(name)
        and list(module.global_binders(name)) == [function]
    }
