"""Global lookups that nothing in the file, and no builtin, can answer."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from scope_ls.semantics import verdicts
from scope_ls.semantics.flow import guards
from scope_ls.semantics.namespaces import ANY_NAME, injected_attributes, injected_globals
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.builtins import BUILTIN_SINCE, MODULE_NAMES, class_body_names
from scope_ls.semantics.scopes.definitions import full_name
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.summaries import library
from scope_ls.semantics.verdicts import MissingName, Place, UndefinedExport
from scope_ls.syntax.tree import ancestors, dotted_name, last_name


def unavailable(view: View, scope: Scope) -> set[str]:
    missing = scope.outer - view.module.at_hand
    return missing and missing - view.module.starred


def is_available(view: View, name: str) -> bool:
    return view.module.has(name)


def missing_names(context: Context, names: set[str]) -> Iterator[MissingName]:
    """The faulty lookups of these names, which the module lacks, in the context's unit."""
    unit = context.unit
    expected: set[str] = set()
    for read, is_evaluated in _lookups(context, names):
        name, scope = read.name, read.scope
        injected = context.query(injected_globals)
        if name in expected or name in injected or ANY_NAME in injected:
            continue
        chain = ancestors(unit.node, read.node)
        if guards.is_caught(chain, read.node, "NameError"):
            expected.add(name)
            continue
        if hasattr(read.node, "guessed") or context.query(guards.is_looked_up, scope, name):
            continue
        tests = [*guards.conditions(chain, read.node), *context.query(guards.tests_around, unit)]
        if is_evaluated and guards.never_runs(tests, context.target):
            continue
        if _exists_elsewhere(name) and guards.runs_on_some_platforms(tests):
            continue
        is_evaluated = is_evaluated and not context.options.is_stub
        if verdict := context.query(_classify, read, is_evaluated):
            yield verdict(read, is_evaluated)


def _exists_elsewhere(name: str) -> bool:
    return name in BUILTIN_SINCE or name in library.PYTHON_2_BUILTINS


def _lookups(context: Context, names: set[str]) -> Iterator[tuple[Occurrence, bool]]:
    for scope in context.unit.scopes:
        if names.isdisjoint(scope.outer):
            continue
        found = [
            (Occurrence(scope.mangle(node.id), s.READ, node, scope), is_evaluated)
            for node, is_evaluated in scope.reads()
            if node.id in names or (node.id[0] == "_" and scope.mangle(node.id) in names)
        ]
        found += [
            (Occurrence(name, role, node, scope), scope.evaluated)
            for name in sorted(names & scope.bound.keys())
            for _, role, node in scope.bindings(name)
            if role & (s.AUGMENT | s.DELETE)
        ]
        for read, is_evaluated in found:
            if not read.owner.parent and not _is_implicit(context, read):
                yield read, is_evaluated


def _is_implicit(context: Context, read: Occurrence) -> bool:
    name, scope = read.name, read.scope
    cls = scope if scope.type == s.CLASS else scope.visible_class
    if cls:
        is_generic = bool(getattr(cls.node, "type_params", None))
        if name in class_body_names(context.target, is_generic):
            return True
        if not injected_attributes(cls).isdisjoint((name, ANY_NAME)):
            return True
    if context.options.is_notebook and re.fullmatch(r"_(i*\d*|[iod]h)|__IPYTHON__", name):
        return True
    if name in ("get_ipython", "display"):
        return context.query(has_cells)
    quoted = scope.node.heads if scope.type == s.QUOTED else ()
    return any(context.query(_holds_values, scope, dotted_name(head) or "") for head in quoted)


def has_cells(view: View) -> bool:
    return view.module.options.is_notebook or view.module.source.has_cells


def _holds_values(view: View, scope: Scope, head: str) -> bool:
    """Whether the strings in `head[...]` may be other than types, under whatever name it has."""
    name = full_name(view, scope, head)
    if name.rpartition(".")[2] == "Annotated":
        return head.rpartition(".")[2] != "Annotated"
    return name.endswith("Literal") or name.startswith(("jaxtyping.", "torchtyping.", "nptyping."))


def _classify(view: View, read: Occurrence, is_evaluated: bool) -> type[MissingName] | None:
    name, scope, module = read.name, read.scope, view.module
    roles = module.scope.bound.get(name, 0)
    if roles & s.TYPING_ONLY:
        is_run = is_evaluated and scope.type not in (s.TYPE_ALIAS, s.TYPE_VARIABLE)
        return verdicts.TypingOnlyName if is_run else None
    if roles & s.BARE_ANNOTATION and not is_evaluated:
        return None
    if class_with(read):
        is_signature_only = not is_evaluated and scope.type in s.SEES_CLASS
        return None if is_signature_only else verdicts.HiddenClassVariable
    written = read.node.id
    if written != name:
        owner = scope.owner(written)
        if owner.parent or module.has(written):
            return verdicts.MismangledName
    return verdicts.UndefinedName


def class_with(read: Occurrence) -> Scope | None:
    """The class around the read that has a variable of this name."""
    scope = read.scope.parent
    while scope and not (scope.type == s.CLASS and read.name in scope.bound):
        scope = scope.parent
    return scope


def undefined_exports(context: Context) -> Iterator[UndefinedExport]:
    """The names in `__all__` that the module lacks."""
    scope = context.unit.scope
    # In a package they may be submodules, and `__getattr__` can make up any name.
    if context.options.is_package or "__getattr__" in scope.bound:
        return
    listed = list(_listed(scope))
    lacking = context.query(_lacking, frozenset(node.value for node in listed))
    injected = context.query(injected_globals) if lacking else frozenset()
    for node in listed:
        if node.value in lacking - injected and ANY_NAME not in injected:
            yield UndefinedExport(node.value, Place(node, scope))


def _lacking(view: View, names: frozenset[str]) -> frozenset[str]:
    module = view.module
    own = (module.implicit - module.builtins) | MODULE_NAMES
    return frozenset(name for name in names if name not in own and not module.binds(name))


def _listed(scope: Scope) -> Iterator[Any]:
    uses = [node for node, _ in scope.reads() if node.id == "__all__"] * ("__all__" in scope.bound)
    for node in uses + [node for _, _, node in scope.bindings("__all__")]:
        chain: list[Any] = ancestors(scope.node, node)
        tests = list(guards.conditions(chain, node))
        if guards.runs_on_some_platforms(tests) or guards.never_runs(
            tests, scope.unit.dialect.target
        ):
            continue
        if last_name(chain[0]) in ("extend", "append") and type(chain[1]) is ast.Call:
            pending: list[Any] = list(chain[1].args)
        else:
            is_target = type(getattr(node, "ctx", None)) is ast.Store
            pending = [getattr(chain[0], "value", None)] if is_target else []
        while pending:
            value = pending.pop()
            if type(value) is ast.Constant and type(value.value) is str:
                yield value
            elif type(value) is ast.BinOp and type(value.op) is ast.Add:
                pending += (value.left, value.right)
            else:
                pending += getattr(value, "elts", ())
