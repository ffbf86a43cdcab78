"""The calls that send objects to pickle or to another process, and how that process starts."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from scope_ls.semantics.flow.dataflow.sources import possible_bindings
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.collect.candidates import POOL_METHODS
from scope_ls.semantics.scopes.definitions import class_of_self, value_of
from scope_ls.semantics.scopes.occurrences import Occurrence, Place
from scope_ls.semantics.scopes.referents import imported_names, qualified_name, resolve, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.summaries.library import expand
from scope_ls.semantics.triggers import Sending, Start
from scope_ls.syntax.tree import last_name, own_nodes

_POOL, _EXECUTOR = "multiprocessing.Pool", "concurrent.futures.ProcessPoolExecutor"
_PROCESS, _SPAWN = "multiprocessing.Process", "multiprocessing.spawn"
_PICKLERS = expand("pickle.{dump dumps Pickler.dump} _pickle.{dump dumps}")
_PARAMETERS = {
    _POOL: ("processes", "initializer", "initargs"),
    _EXECUTOR: ("max_workers", "mp_context", "initializer", "initargs"),
    _PROCESS: ("group", "target", "name", "args", "kwargs"),
    _SPAWN: ("fn", "args"),
}
_STARTS = {"fork": Start.FORK, "spawn": Start.AFRESH, "forkserver": Start.AFRESH}
_ALIASES = re.compile(r"^torch\.(?=multiprocessing)|\.(pool|process|context)(?=\.)")
_PROCESS_MODULES = re.compile(r"multiprocessing|concurrent")
_MOST_HOPS = 4


def sending_of(view: View, call: Any, scope: Scope) -> Sending | None:
    """For one of the unit's notable calls."""
    if type(call) is not ast.Call:
        return None
    place, last = Place(call, scope), last_name(call.func)
    if last in ("dump", "dumps"):
        # A subclass of `Pickler` may know more.
        receiver = resolve(view, scope, spelling(getattr(call.func, "value", call.func)))
        is_pickle = (
            resolve(view, scope, spelling(call.func)).name in _PICKLERS and not receiver.scopes
        )
        return Sending(place, tuple(call.args[:1])) if is_pickle else None
    if not _imports_processes(view, scope):
        return None
    if last == "start" and type(call.func) is ast.Attribute:
        return _to_subclass(view, place, call.func.value)
    if last == "run_in_executor" and len(call.args) > 1:
        return _to_pool(view, place, call.args[0], call.args[1:], [])
    if last in POOL_METHODS and type(call.func) is ast.Attribute:
        keywords = {each.arg: each.value for each in call.keywords}
        if last == "submit":
            return _to_pool(view, place, call.func.value, [*call.args, *keywords.values()], [])
        given = [*call.args, *(keywords[k] for k in ("func", "iterable", "args") if k in keywords)]
        if last.startswith("apply"):
            return _to_pool(view, place, call.func.value, given[:3], [])
        return _to_pool(view, place, call.func.value, given[:1], given[1:])
    if (name := _maker_name(view, place)) not in _PARAMETERS:
        return None
    passed = arguments_to_maker(view, place)
    worker = passed.get("initializer") or passed.get("target") or passed.get("fn")
    values = [worker, *map(passed.get, ("initargs", "args", "kwargs"))]
    start = _start(view, place, name)
    sent = tuple(filter(None, values))
    return Sending(place, sent, (), worker, place, start, True) if worker else None


def _to_subclass(view: View, call: Place, process: ast.expr) -> Sending | None:
    """`Worker().start()` sends the object itself, for its `run`."""
    match list(_makers(view, Place(process, call.scope), _MOST_HOPS)):
        case [Place(node, scope) as maker] if scope is call.scope:
            inherited = resolve(view, scope, f"{spelling(node)}.start").name
            is_own = resolve(view, scope, spelling(node.func)).classes
            if is_own and _ALIASES.sub("", inherited) == f"{_PROCESS}.start":
                return Sending(
                    call, (node,), (), node, maker, view.cached(_start_set_by_file), True
                )
    return None


def arguments_to_maker(view: View, maker: Place) -> dict[str | None, ast.expr]:
    """By parameter. None stands for those that are unpacked."""
    call = maker.node
    passed: dict[str | None, ast.expr] = {each.arg: each.value for each in call.keywords}
    return passed | dict(
        zip(_PARAMETERS.get(_maker_name(view, maker), ()), call.args, strict=False)
    )


def is_pool(view: View, maker: Place) -> bool:
    return _maker_name(view, maker) in (_POOL, _EXECUTOR)


def _imports_processes(view: View, scope: Scope) -> bool:
    """Most calls of `.map` and `.apply` are in files that have nothing to do with processes."""
    roots = dict.fromkeys((view.module.scope, scope.unit.scope))
    return any(view.memo(each, _has_process_import) for each in roots)


def _has_process_import(root: Scope) -> bool:
    return any(
        _PROCESS_MODULES.search(f"{getattr(node, 'module', '')} {alias.name}")
        for node, _ in root.unit.imports
        for alias in node.names
    )


def _to_pool(
    view: View, call: Place, pool: ast.expr, values: list[ast.expr], iterables: list[ast.expr]
) -> Sending | None:
    if not values:
        return None
    makers = list(_makers(view, Place(pool, call.scope), _MOST_HOPS))
    if makers and all(each and is_pool(view, each) for each in makers) and (maker := makers[0]):
        start = _start(view, maker, _maker_name(view, maker))
        return Sending(call, tuple(values), tuple(iterables), values[0], maker, start)
    # A parameter may be annotated as a pool.
    declared = _ALIASES.sub("", resolve(view, call.scope, spelling(pool)).name)
    is_declared = makers == [None] and declared in (_POOL, _EXECUTOR)
    return Sending(call, tuple(values), tuple(iterables), values[0]) if is_declared else None


def _makers(view: View, place: Place, hops: int) -> Iterator[Place | None]:
    """The calls whose result an expression may be. None stands for any other value."""
    node, scope = place
    values: list[Place] = []
    match node:
        case ast.Constant(None):
            return
        case ast.Call(callee, [inner]) if last_name(callee) in ("closing", "enter_context"):
            values = [Place(inner, scope)]
        case ast.Call():
            yield place
            return
        case ast.IfExp(_, body, orelse):
            values = [Place(body, scope), Place(orelse, scope)]
        case ast.Name(name):
            bindings = possible_bindings(view, Occurrence(scope.mangle(name), s.READ, node, scope))
            values = [Place(value_of(each), each.scope) for each in bindings]
        case ast.Attribute(ast.Name("self"), attribute):
            values = _assigned_to_self(view, scope.owner("self"), attribute)
    if not (values and hops):
        yield None
    for value in values if hops else ():
        yield from _makers(view, value, hops - 1)


def _assigned_to_self(view: View, method: Scope, attribute: str) -> list[Place]:
    cls = class_of_self(method, "self")
    methods = [view.depend_on_scope(each) for each in cls.children] if cls else []
    return [
        Place(value, each)
        for each in methods
        if each.type == s.FUNCTION
        for value in view.memo(each, _own_attributes).get(attribute, ())
    ]


def _own_attributes(method: Scope) -> dict[str, list[ast.expr]]:
    found: dict[str, list[ast.expr]] = {}
    for node in own_nodes(method.node.body):
        match node:
            case ast.Assign([ast.Attribute(ast.Name("self"), attribute)], value) | ast.AnnAssign(
                ast.Attribute(ast.Name("self"), attribute), _, ast.expr() as value
            ):
                found.setdefault(attribute, []).append(value)
    return found


def _maker_name(view: View, call: Place) -> str:
    callee = call.node.func
    if name := qualified_name(view, call.scope, spelling(callee)):
        return _ALIASES.sub("", name)
    is_method = last_name(callee) in ("Pool", "Process") and type(callee) is ast.Attribute
    if is_method and _context(view, Place(callee.value, call.scope)):
        return f"multiprocessing.{callee.attr}"
    return ""


def _context(view: View, place: Place) -> Place | None:
    """The one call of `get_context` that gives this value."""
    match list(_makers(view, place, _MOST_HOPS)):
        case [Place() as call] if _maker_name(view, call) == "multiprocessing.get_context":
            return call
    return None


def _start(view: View, maker: Place, name: str) -> Start:
    call, scope = maker
    passed = arguments_to_maker(view, maker)
    if None in passed:
        return Start.UNKNOWN
    if name == _SPAWN:
        return Start.AFRESH
    if given := passed.get("mp_context") or passed.get("context"):
        context = _context(view, Place(given, scope))
        return _start_named_in(context.node) if context else Start.UNKNOWN
    receiver = getattr(call.func, "value", None)
    context = _context(view, Place(receiver, scope)) if receiver else None
    start = _start_named_in(context.node) if context else Start.DEFAULT
    return view.cached(_start_set_by_file) if start is Start.DEFAULT else start


def _start_named_in(call: ast.Call) -> Start:
    named = [*call.args, *(each.value for each in call.keywords if each.arg == "method")]
    return _STARTS.get(getattr(named[0], "value", ""), Start.UNKNOWN) if named else Start.DEFAULT


def _start_set_by_file(view: View) -> Start:
    module = view.module
    imported = view.memo(module.scope, _process_imports) | {"multiprocessing", "mp", "torch"}
    users = {unit for name in imported for unit in view.functions_using(name)}
    starts = {
        _start_named_in(call)
        for unit in (module.skeleton, *users)
        for call, _ in view.depend_on(unit).notable_calls
        if type(call) is ast.Call and last_name(call.func) == "set_start_method"
    }
    return Start.UNKNOWN if len(starts) > 1 else next(iter(starts), Start.DEFAULT)


def _process_imports(module: Scope) -> set[str]:
    return {name for name, path in imported_names(module).items() if "multiprocessing" in path}
