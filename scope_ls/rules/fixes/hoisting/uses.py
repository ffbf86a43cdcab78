"""Where a nested function or a lambda is used, and whether a partial would do there."""

import ast
from typing import Any, NamedTuple

from scope_ls.rules.fixes.hoisting.obstacles import CannotMove
from scope_ls.semantics.flow.confidence.conventions import INSPECTS_FUNCTIONS
from scope_ls.semantics.modules.project import inspects_functions
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence, Place, occurrences_within
from scope_ls.semantics.scopes.referents import functions_run, qualified_name, resolve, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.signatures import passed_by, positional_names
from scope_ls.semantics.summaries import summary
from scope_ls.semantics.summaries.callees import describe_callee, is_imported
from scope_ls.semantics.summaries.library import expand
from scope_ls.semantics.summaries.processes import sending_of
from scope_ls.semantics.summaries.values import CALL, operation_on
from scope_ls.syntax.tree import LOOPS, ancestors, contains, last_name

_INSPECTORS = expand(
    """builtins.{type id repr str print format isinstance hasattr getattr setattr vars dir help}
    functools.{wraps update_wrapper singledispatch} typing.get_type_hints"""
)
_TAKE_KEY = ("sorted", "sort", "min", "max", "nlargest", "nsmallest")
_MOST_HOPS = 3


class Use(NamedTuple):
    place: Place
    """A read of the function's name, or the lambda itself."""
    call: ast.Call | None
    """If it is called right there."""
    is_kept: bool
    """It may run after the expression that holds this use is over."""
    is_recursive: bool


def uses_of(view: View, function: Scope) -> list[Use]:
    parent, inside = function.parent, set(function.walk())
    assert parent
    places = [Place(function.node, parent)]
    if function.type == s.FUNCTION:
        places = [Place(each.node, each.scope) for each in _reads(parent, function.name)]
    found = []
    for place in places:
        node, scope = place
        around: list[Any] = ancestors(scope.unit.node, node)
        if not around or scope.type in s.SEES_CLASS or _is_shown(place, around):
            raise CannotMove(f"line {place.span.line} uses its spelling")
        if type(around[0]) is ast.Attribute:
            raise CannotMove(f"line {place.span.line} uses its attribute '{around[0].attr}'")
        is_called = getattr(around[0], "func", None) is node and type(node) is ast.Name
        is_kept = not is_called and not _is_used_at_once(view, place, around)
        found.append(Use(place, around[0] if is_called else None, is_kept, scope in inside))
    return found


def _reads(scope: Scope, name: str) -> list[Occurrence]:
    found = occurrences_within(scope.owner(name), name)
    return [each for each in found if each.role == s.READ]


def _is_shown(place: Place, around: list[Any]) -> bool:
    """As in `f"{f(x)=}"`. Before 3.12, what is in an f-string may also have no true position."""
    unit, spelt = place.scope.unit, getattr(place.node, "id", "lambda")
    for field in (each for each in around if hasattr(each, "conversion")):
        end = unit.span(field.value)
        is_named = unit.source.line(end.end_line)[end.end_column :].lstrip(" )").startswith("=")
        if is_named or not unit.source.slice(place.span).startswith(spelt):
            return True
    return False


def _call_taking(place: Place) -> Any:
    around = ancestors(place.scope.unit.node, place.node)
    call = around[1] if type(around[0]) is ast.keyword else around[0]
    return call if type(call) is ast.Call and call.func is not place.node else None


def _is_used_at_once(view: View, place: Place, around: list[Any]) -> bool:
    if not (call := _call_taking(place)):
        return getattr(around[0], "func", None) is place.node
    if getattr(around[0], "arg", None) == "key" and last_name(call.func) in _TAKE_KEY:
        return True
    if (sending := sending_of(view, call, place.scope)) and not sending.is_inherited:
        return place.node in sending.values
    callee = describe_callee(view, place.scope, spelling(call.func))
    if callee.name in ("builtins.map", "builtins.filter"):
        outer = _call_taking(Place(call, place.scope))
        use = outer and describe_callee(view, place.scope, spelling(outer.func)).summary.use
        return use is summary.Use.CONSUMES and call in outer.args
    is_resolved = not callee.name.startswith((".", "builtins."))
    return callee.name == "functools.reduce" or (
        is_resolved and callee.summary.use is summary.Use.CALLS
    )


def may_repeat(function: Scope, use: Use) -> bool:
    """Whether the use may run twice for one run of the definition."""
    if function.type == s.LAMBDA:
        return False
    loops = (e for e in ancestors(function.unit.node, use.place.node) if isinstance(e, LOOPS))
    is_in_loop = any(not contains(loop, function.node) for loop in loops)
    return is_in_loop or use.place.scope is not function.parent


def check_partial(view: View, function: Scope, use: Use) -> None:
    """A partial has no `__name__`, equals no other, and does not bind as a method."""
    line = use.place.span.line
    if positional_names(function)[:1] in (("self",), ("cls",)):
        raise CannotMove(f"line {line} may make it a method, which a partial cannot be")
    if use.is_recursive and use.is_kept:
        call = _call_taking(use.place)
        callee = call and describe_callee(view, use.place.scope, spelling(call.func))
        if not callee or callee.summary.use is not summary.Use.KEEPS:
            raise CannotMove(f"line {line} hands on the function itself, and would get a copy")
    _check_receivers(view, function, use.place, _MOST_HOPS)
    if use.is_kept and (call := _call_taking(use.place)) and _may_inspect(view, call, use.place):
        raise CannotMove(f"line {line} hands it to code that may tell a partial from a function")


def _may_inspect(view: View, call: ast.Call, argument: Place) -> bool:
    """We cannot follow it far, so it is enough that the receiver's file looks into functions."""
    referent = resolve(view, argument.scope, spelling(call.func))
    if referent.name:
        is_asked = is_imported(referent)
        return is_asked and bool(inspects_functions(view.module.options.project, referent.name))
    for callee in functions_run(view, referent)[-1:]:
        for parameter, given in passed_by(call, positional_names(callee)).items():
            reads = _reads(callee, parameter) if given is argument.node else []
            if reads and all(operation_on(each) == CALL for each in reads):
                return False
    is_own = referent.scopes or spelling(call.func).startswith(("self.", "cls.", "super()."))
    return bool(is_own and view.module.source.lines_matching(INSPECTS_FUNCTIONS))


def _check_receivers(view: View, function: Scope, place: Place, hops: int) -> None:
    node, scope = place
    parent: Any = next(iter(ancestors(scope.unit.node, node)), None)
    line, onward = place.span.line, list[Occurrence]()
    if isinstance(parent, ast.Attribute | ast.FormattedValue):
        raise CannotMove(f"line {line} looks into it, and would find a partial")
    is_wrapper = type(parent) is ast.Return and function.node.args.vararg
    if is_wrapper or (scope.type == s.CLASS and type(parent) is ast.Assign):
        raise CannotMove(f"line {line} may make it a method, which a partial cannot be")
    for target in parent.targets if type(parent) is ast.Assign else ():
        if type(target) is ast.Attribute and last_name(target.value) != "self":
            raise CannotMove(f"line {line} may make it a method, which a partial cannot be")
        onward += _reads(scope, target.id) if type(target) is ast.Name else ()
    if parent and (call := _call_taking(place)):
        spelt = spelling(call.func)
        name = qualified_name(view, scope, spelt)
        if name in _INSPECTORS or name.startswith("inspect."):
            raise CannotMove(f"line {line} looks into it, and would find a partial")
        for callee in functions_run(view, resolve(view, scope, spelt)):
            for parameter, argument in passed_by(call, positional_names(callee)).items():
                is_taken = argument is node and parameter in callee.bound
                onward += _reads(callee, parameter) if is_taken else ()
    for each in onward if hops else ():
        _check_receivers(view, function, Place(each.node, each.scope), hops - 1)
