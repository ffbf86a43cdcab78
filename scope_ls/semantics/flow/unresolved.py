"""Global lookups that nothing in the file, and no builtin, can answer."""

import ast
import re
from collections.abc import Iterator

from scope_ls.semantics.flow import probes
from scope_ls.semantics.flow.confidence.conventions import (
    NAMES_OF_OTHER_PYTHONS,
    PYTHON_2_METHODS,
    seems_installed,
)
from scope_ls.semantics.flow.reachability import Reach, reach_of
from scope_ls.semantics.modules.project import is_supplied
from scope_ls.semantics.namespaces import class_writes, module_writes
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.availability import has_cells
from scope_ls.semantics.scopes.builtins import BUILTIN_SINCE, class_body_names
from scope_ls.semantics.scopes.definitions import class_with
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.referents import qualified_name, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.triggers import OpenRead, Reason, UnresolvedRead
from scope_ls.syntax.tree import ancestors, last_name

_CONDITIONAL = (ast.If, ast.IfExp, ast.BoolOp, ast.ExceptHandler)


def unresolved_reads(context: Context, names: set[str]) -> Iterator[UnresolvedRead | OpenRead]:
    """The lookups of these names, which the module lacks, that can run and are no probes."""
    writes, project = context.query(module_writes), context.options.project
    supplied = {name for name in sorted(names - writes.names) if is_supplied(project, name)}
    lookups = list(_unexpected(context, names - writes.names - supplied))
    reach = reach_of(context, [read for read, is_evaluated, _ in lookups if is_evaluated])
    for read, is_evaluated, may_be_probe in lookups:
        cls = _class_seen_by(read.scope)
        own = context.query(class_writes, cls) if cls else writes
        how, opener = reach.get(read.node, Reach.FREELY), own.opener or writes.opener
        is_foreign = _exists_elsewhere(read.name)
        if read.name in own.names or (how is Reach.NEVER and (is_foreign or opener)):
            continue
        is_evaluated = is_evaluated and not context.options.is_stub
        if context.query(_is_for_type_checkers, read, is_evaluated):
            continue
        if opener:
            yield OpenRead(read, opener)
        elif how is Reach.NEVER:
            yield UnresolvedRead(read, is_evaluated, Reason.UNREACHABLE, False)
        elif how is Reach.FREELY or not is_foreign:
            may_be_dormant = is_foreign and context.query(_may_be_for_another_python, read)
            may_be_injected = own.is_lent or writes.is_lent or seems_installed(read)
            may_be_injected |= context.query(_has_inexact_star)
            is_certain = not (may_be_probe or may_be_dormant or may_be_injected)
            yield UnresolvedRead(read, is_evaluated, None, is_certain)
        elif read.name not in BUILTIN_SINCE:
            yield UnresolvedRead(read, is_evaluated, Reason.ENVIRONMENT, False)


def _has_inexact_star(view: View) -> bool:
    return view.module.has_inexact_star


def _exists_elsewhere(name: str) -> bool:
    return name in BUILTIN_SINCE or name in NAMES_OF_OTHER_PYTHONS


def _may_be_for_another_python(view: View, read: Occurrence) -> bool:
    """Any test or handler around such a name may be a way to tell which Python this is."""
    unit = read.scope.unit
    around = ancestors(unit.node, read.node)
    if unit.scope.parent:
        around += ancestors(view.module.tree, unit.header)
    is_conditional = any(isinstance(node, _CONDITIONAL) for node in around)
    return is_conditional or read.scope.host.name in PYTHON_2_METHODS


def _unexpected(context: Context, names: set[str]) -> Iterator[tuple[Occurrence, bool, bool]]:
    """Each lookup that no guard expects to fail, if it is evaluated, and if it may be a probe."""
    expected: set[str] = set()
    for read, is_evaluated in _lookups(context, names):
        if read.name in expected or hasattr(read.node, "guessed"):
            continue
        chain = ancestors(context.unit.node, read.node)
        fallback = probes.fallback_around(chain, read.node)
        is_probe = fallback and (type(chain[0]) is ast.Expr or _exists_elsewhere(read.name))
        if is_probe or probes.is_caught(chain, read.node, "NameError"):
            expected.add(read.name)
        elif not context.query(probes.is_looked_up, read.scope, read.name):
            yield read, is_evaluated, bool(fallback) and probes.opens(fallback, chain)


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


def _class_seen_by(scope: Scope) -> Scope | None:
    return scope if scope.type == s.CLASS else scope.visible_class


def _is_implicit(context: Context, read: Occurrence) -> bool:
    name, scope = read.name, read.scope
    cls = _class_seen_by(scope)
    if cls and name in class_body_names(context.target, cls.is_generic):
        return True
    if context.options.is_notebook and re.fullmatch(r"_(i*\d*|[iod]h)|__IPYTHON__", name):
        return True
    if name in ("get_ipython", "display"):
        return context.query(has_cells)
    quoted = scope.node.heads if scope.type == s.QUOTED else ()
    return any(context.query(_holds_values, scope, head) for head in quoted)


def _holds_values(view: View, scope: Scope, head: ast.expr) -> bool:
    """Whether the strings in `head[...]` may be other than types, under whatever name it has."""
    name = qualified_name(view, scope, spelling(head)) or spelling(head)
    if name.rpartition(".")[2] == "Annotated":
        return last_name(head) != "Annotated"
    return name.endswith("Literal") or name.startswith(("jaxtyping.", "torchtyping.", "nptyping."))


def _is_for_type_checkers(view: View, read: Occurrence, is_evaluated: bool) -> bool:
    """Whether only a type checker reads the name, and that finds it."""
    roles, scope = view.module.scope.bound.get(read.name, 0), read.scope
    if roles & s.TYPING_ONLY:
        return not is_evaluated or scope.type in (s.TYPE_ALIAS, s.TYPE_VARIABLE)
    is_in_class = scope.type in s.SEES_CLASS and class_with(read) is not None
    return not is_evaluated and (is_in_class or bool(roles & s.BARE_ANNOTATION))
