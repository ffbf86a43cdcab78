"""Code that binds names in ways that no statement shows.

A handle on a namespace, such as `globals()`, is followed to what is done with it. Reading it binds
nothing, and a write of a constant name binds only that name.
"""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Place, occurrences_within
from scope_ls.semantics.scopes.referents import (
    functions_run,
    imported_names,
    qualified_name,
    resolve,
    spelling,
)
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.signatures import passed_by, positional_names
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.tree import ancestors, arguments_of, last_name, start_of

_BUILTIN_HANDLES = frozenset({"globals", "locals", "vars", "exec", "__import__", "__builtins__"})
_INSTALLS = re.compile(r"\.install\(")
_MODULES_OF_INTEREST = frozenset({"builtins", "__builtin__", "gettext", "enum", "sys", "importlib"})
REPLACED = "__class__"
"""Among the names written, the sign that importers get another kind of object."""

_MOST_HOPS = 3
_READING_METHODS = ("format", "format_map", "substitute", "safe_substitute", "render", "update")
_PATCHING_METHODS = ("setattr", "setitem", "object")
"""As in `monkeypatch.setattr(builtins, "input", ...)` and `patch.object`."""
_RUNS_CODE = ("builtins.exec", "six.exec_")


class Writes(NamedTuple):
    names: frozenset[str] = frozenset()
    opener: Place | None = None
    """The first place that binds names which we cannot list."""
    is_lent: bool = False
    """A function that we cannot see is given the namespace, most likely to read it."""
    in_builtins: frozenset[str] = frozenset()
    """Those of the names that every module gets."""

    @property
    def is_open(self) -> bool:
        return self.is_lent or self.opener is not None

    def may_bind(self, name: str) -> bool:
        return name in self.names or self.is_open


def _combined(parts: Iterable[Writes]) -> Writes:
    each = list(parts)
    return Writes(
        frozenset().union(*(part.names for part in each)),
        next((part.opener for part in each if part.opener), None),
        any(part.is_lent for part in each),
        frozenset().union(*(part.in_builtins for part in each)),
    )


def module_writes(view: View) -> Writes:
    """What the file puts into its own module, or into the builtins."""
    return view.cached(_module_writes)


def _module_writes(view: View) -> Writes:
    module = view.module
    # A function's own imports are looked at only under these names.
    handles = _BUILTIN_HANDLES | _MODULES_OF_INTEREST | {"install", "Import", "__name__"}
    for name, imported in view.memo(module.scope, imported_names).items():
        if not _MODULES_OF_INTEREST.isdisjoint(imported.split(".")):
            handles |= {name}
    users = {unit for name in handles for unit in view.functions_using(name)}
    units = [module.skeleton, *sorted(users, key=lambda unit: start_of(unit.header))]
    found = _combined(view.cached(_unit_writes, unit, handles) for unit in units)
    star = module.unresolved_star
    return found._replace(opener=Place(star, module.scope)) if star else found


def _unit_writes(view: View, unit: Unit, handles: frozenset[str]) -> Writes:
    scopes = view.depend_on(unit).scopes
    return _combined(each for scope in scopes for each in _writes_in(view, scope, handles))


def class_writes(view: View, cls: Scope) -> Writes:
    """What a class body puts into its own `locals()`."""
    handles = frozenset({"locals", "vars", "exec"} if cls.type == s.CLASS else ())
    return _combined(_writes_in(view, cls, handles, is_own=True))


def _writes_in(
    view: View, scope: Scope, handles: frozenset[str], is_own: bool = False
) -> Iterator[Writes]:
    """`is_own` says that the scope's locals are the namespace in question, as a module's are."""
    if handles.isdisjoint(scope.outer) and handles.isdisjoint(scope.bound):
        return
    for read, _ in scope.reads():
        if read.id in handles:
            node: Any = read
            chain: list[Any] = ancestors(scope.unit.node, node)
            name = read.id if read.id == "__builtins__" else qualified_name(view, scope, read.id)
            # `builtins` is a handle as it stands, and `gettext.install` only as a whole.
            while (
                name in _MODULES_OF_INTEREST - {"builtins"}
                and chain
                and type(chain[0]) is ast.Attribute
            ):
                node = chain.pop(0)
                name = qualified_name(view, scope, spelling(node))
            if name and chain:
                yield _from_handle(
                    view, Place(node, scope), name, chain[0], is_own or not scope.parent
                )


def _from_handle(view: View, place: Place, name: str, parent: Any, is_own: bool) -> Writes:
    node, scope = place
    around = Place(parent, scope)
    if name in ("builtins", "__builtins__"):
        return _into_builtins(_follow(view, place, 0)._replace(is_lent=False))
    if name == "enum.global_enum":
        return Writes(opener=place)
    if name == "builtins.__name__":
        is_converted = type(parent) is ast.Call and last_name(parent.func) == "_convert_"
        return Writes(opener=around if is_converted else None)
    if name == "sys.modules" and type(parent) is ast.Subscript:
        return _of_module(view, around, parent.slice)
    if getattr(parent, "func", None) is not node:
        return Writes()
    if name in ("builtins.__import__", "importlib.import_module"):
        return _of_module(view, around, parent.args[0]) if parent.args else Writes()
    if name in ("gettext.install", "gettext.translation", "gettext.NullTranslations"):
        extra = [
            each for argument in arguments_of(parent) for each in getattr(argument, "elts", ())
        ]
        writes = Writes(frozenset({"_", *filter(None, map(_text, extra))}))
        is_installed = name == "gettext.install" or view.module.source.lines_matching(_INSTALLS)
        return _into_builtins(writes) if is_installed else writes
    if name == "builtins.Import":  # SCons binds the names that it is given.
        texts = [_text(each) or "" for argument in parent.args for each in ast.walk(argument)]
        names = frozenset(" ".join(texts).split())
        return Writes(names, around if "*" in names else None)
    if name == "builtins.exec":
        return Writes(opener=around if is_own and len(arguments_of(parent)) == 1 else None)
    is_locals = name in ("builtins.locals", "builtins.vars") and is_own and not parent.args
    return _follow(view, around, 0) if is_locals or name == "builtins.globals" else Writes()


def _of_module(view: View, handle: Place, module_name: ast.expr) -> Writes:
    if _text(module_name) == "builtins":
        return _into_builtins(_follow(view, handle, 0))
    if type(getattr(handle.node, "ctx", None)) is ast.Store:
        return Writes(frozenset({REPLACED}))
    return _follow(view, handle, 0) if getattr(module_name, "id", None) == "__name__" else Writes()


def _into_builtins(writes: Writes) -> Writes:
    return writes._replace(in_builtins=writes.names)


def _follow(view: View, handle: Place, hops: int) -> Writes:
    """What is written through an expression whose value is the module or its dictionary."""
    node, scope = handle
    chain: list[Any] = ancestors(scope.unit.node, node)
    if not chain:
        return Writes()
    parent, outer = chain[0], chain[1:]
    around, kind = Place(parent, scope), type(parent)
    is_stored = type(getattr(parent, "ctx", None)) is ast.Store
    if kind is ast.Attribute and parent.attr == "__dict__":
        return _follow(view, around, hops)
    if kind is ast.Attribute and vars(outer[0]).get("func") is parent:
        return _by_method(Place(outer[0], scope), parent.attr)
    if kind is ast.Attribute:
        return Writes(frozenset({parent.attr} if is_stored else ()))
    if kind is ast.Subscript:
        return _of_keys([parent.slice] if is_stored and parent.value is node else [], around)
    if kind is ast.Call and parent.func is not node:
        return _by_call(view, around, node, hops)
    if kind is ast.keyword and parent.arg:
        return _by_call(view, Place(outer[0], scope), node, hops)
    if kind in (ast.IfExp, ast.BoolOp):
        return _follow(view, around, hops)
    if kind in (ast.Assign, ast.AnnAssign, ast.NamedExpr) and parent.value is node:
        targets = getattr(parent, "targets", None) or [parent.target]
        return _combined(
            _through(view, scope, each.id, hops) if type(each) is ast.Name else Writes(is_lent=True)
            for each in targets
        )
    return Writes(opener=around if kind is ast.AugAssign else None, is_lent=kind is ast.arguments)


def _through(view: View, scope: Scope, variable: str, hops: int) -> Writes:
    if hops == _MOST_HOPS:
        return Writes(is_lent=True)
    owner = scope.owner(variable)
    for unit in () if owner.parent else view.functions_using(variable):
        view.depend_on(unit)
    uses = list(occurrences_within(view.depend_on_scope(owner), variable))
    return _combined(
        _follow(view, Place(each.node, each.scope), hops + 1)
        for each in uses
        if each.role in (s.READ, s.AUGMENT) and type(each.node) is ast.Name
    )


def _by_method(place: Place, method: str) -> Writes:
    call = place.node
    if method in ("setdefault", "__setitem__", "__setattr__"):
        return _of_keys(call.args[:1], place)
    if method != "update":
        return Writes()
    keys = [key for each in call.args for key in getattr(each, "keys", [None])]
    return _of_keys(keys + [each.arg and ast.Constant(each.arg) for each in call.keywords], place)


def _by_call(view: View, place: Place, argument: ast.AST, hops: int) -> Writes:
    call, scope = place
    if type(call) is not ast.Call:
        return Writes()
    referent = resolve(view, scope, spelling(call.func))
    is_first = call.args[:1] == [argument]
    if referent.name == "builtins.setattr":
        return _of_keys(call.args[1:2] if is_first else [], place)
    if referent.name == "builtins.vars":
        return _follow(view, place, hops)
    if referent.name in _RUNS_CODE:
        # With a third argument, the code binds its names there.
        return Writes(opener=place if argument not in call.args[:-1] else None)
    for function in functions_run(view, referent)[-1:]:
        for name, passed in passed_by(call, positional_names(function)).items():
            if passed is argument and name in function.bound:
                return _through(view, function, name, hops)
    if is_first and type(call.func) is ast.Attribute and call.func.attr in _PATCHING_METHODS:
        return _of_keys(call.args[1:2], place)
    is_standard = referent.name.partition(".")[0] in sys.stdlib_module_names
    if is_standard or (type(call.func) is ast.Attribute and call.func.attr in _READING_METHODS):
        return Writes()
    # A call that is made for its effect alone is there to write.
    is_statement = type(ancestors(scope.unit.node, call)[0]) is ast.Expr
    return Writes(opener=place) if is_statement and not scope.parent else Writes(is_lent=True)


def _of_keys(keys: list[Any], place: Place) -> Writes:
    names = [_text(key) for key in keys]
    return Writes(frozenset(filter(None, names)), place if None in names else None)


def _text(node: ast.AST | None) -> str | None:
    return node.value if type(node) is ast.Constant and type(node.value) is str else None
