"""A whole file: its skeleton, its units, and the names that they share."""

import ast
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from typing import Any

from scope_ls.semantics.dependencies import Change, Record
from scope_ls.semantics.flow.definite_assignment import find_definite_assignments
from scope_ls.semantics.modules import project
from scope_ls.semantics.options import Options
from scope_ls.semantics.scopes import builtins
from scope_ls.semantics.scopes.collect import collect_function, collect_skeleton
from scope_ls.semantics.scopes.scope import (
    ANNOTATES,
    DEFINES,
    GIVES_VALUE,
    GLOBAL,
    HOLDS_DATA,
    MODULE,
    TYPE_PARAMETERS,
    VARIABLE,
    Binding,
    Scope,
)
from scope_ls.semantics.scopes.unit import Dialect, Unit
from scope_ls.semantics.scopes.users import Users, names_used_by
from scope_ls.semantics.versions import LAZY_ANNOTATIONS, RELATIVE_FUTURE_IS_ORDINARY, Version
from scope_ls.syntax.nodes import Broken, FunctionNode
from scope_ls.syntax.source import Source


class Module:
    def __init__(self, source: Source, tree: ast.Module, options: Options) -> None:
        self.source = source
        self.tree = tree
        self.options = options
        self.skeleton = Unit(tree, source, Dialect(options.target, False))
        self.functions: dict[FunctionNode, Unit] = {}
        """The other units, by header, in the order of the walk."""
        self.declarers: dict[Unit, list[Scope]] = {}
        """The scopes that declare a name `global`."""
        self.memos: dict[Unit, dict[Any, Any]] = {}
        self.cache: dict[Any, Record] = {}
        """Answers that units share."""
        self.builtins, self._implicit = _names_without_binding(
            options.target,
            options.builtins,
            options.is_package,
            options.is_notebook,
            options.is_stub,
        )
        self._users: Users | None = None
        self._collect_skeleton()

    @property
    def scope(self) -> Scope:
        return self.skeleton.scope

    @property
    def units(self) -> list[Unit]:
        return [self.skeleton, *self.functions.values()]

    def collect_skeleton(self) -> tuple[list[Unit], Change]:
        """Walk the skeleton again, and the functions that are new or in a new context."""
        before, functions, roles = self._bindings(), set(self.functions.values()), self.global_roles
        walked = self._collect_skeleton()
        rebound = {name for name, *_ in before ^ self._bindings()}
        rebound.update(name for name, _ in roles.items() ^ self.global_roles.items())
        gone = functions.difference(self.functions.values())
        return walked, self._drop_answers(Change({self.skeleton, *walked, *gone}, rebound))

    def _bindings(self) -> set[tuple[Any, ...]]:
        """Those of the skeleton. A statement that is edited gets new nodes."""
        scopes = self.skeleton.scopes
        found: set[Any] = {
            item for scope in scopes for item in scope.trace if type(item) is Binding
        }
        return found.union(self.scope.bound.items())

    def _drop_answers(self, change: Change) -> Change:
        for key, record in list(self.cache.items()):
            query, given = key
            is_orphan = change.rebound is not None and any(
                type(each) is Scope and each.unit is self.skeleton for each in given
            )
            if is_orphan or change.touches(query, record):
                del self.cache[key]
        return change

    def _collect_skeleton(self) -> list[Unit]:
        skeleton, known, walked = self.skeleton, self.functions, []
        skeleton.dialect = dialect = Dialect(self.options.target, self._future_annotations())
        self.functions = {}
        placed: dict[tuple[Scope, bool], list[Unit]] = {}

        def unit_for(node: FunctionNode, parent: Scope, evaluated: bool) -> Unit:
            unit = known.pop(node) if node in known else Unit(node, self.source, dialect)
            self.functions[node] = unit
            placed.setdefault((parent, evaluated), []).append(unit)
            return unit

        _release(skeleton)
        collect_skeleton(skeleton, unit_for)
        self._finish(skeleton)
        for unit in known.values():
            self._forget(unit)
            if self._users:
                self._users.update(unit, set())
        for (parent, evaluated), units in placed.items():
            context = (dialect, evaluated, parent.private, parent.type, _type_parameters(parent))
            for unit in units:
                if unit.context == context:
                    unit.scope.parent = parent
                else:
                    unit.context, unit.dialect = context, dialect
                    collect_function(unit, parent, evaluated)
                    self._finish(unit)
                    walked.append(unit)
        for stale in ("_stars", "submodules", "starred"):
            vars(self).pop(stale, None)
        self._gather_names()
        return walked

    def collect_function(self, unit: Unit) -> Change:
        """Walk a function again, after its body has changed."""
        old, binds, before = unit.scope, self._globals_bound_by(unit), names_used_by(unit)
        assert old.parent
        collect_function(unit, old.parent, old.evaluated)
        self._finish(unit)
        change = Change({unit, *before, *names_used_by(unit)})
        if binds != (now := self._globals_bound_by(unit)):
            self._gather_names()
            change = change._replace(rebound={name for name, _ in binds + now})
        return self._drop_answers(change)

    def _finish(self, unit: Unit) -> None:
        find_definite_assignments(unit)
        self._forget(unit)
        if self._users and unit is not self.skeleton:
            self._users.update(unit, names_used_by(unit))
        for scope in unit.scopes:
            if (
                scope.declared
                and scope.type != MODULE
                and any(map(_is_global, scope.declared.values()))
            ):
                self.declarers.setdefault(unit, []).append(scope)

    def _forget(self, unit: Unit) -> None:
        self.declarers.pop(unit, None)
        self.memos.pop(unit, None)

    @cached_property
    def _stars(self) -> dict[ast.ImportFrom, project.Starred | None]:
        """Resolving reads other files, so it waits until a name is not found without it."""
        return {
            node: project.starred(self.options.project, "." * node.level + (node.module or ""))
            for node, _ in self.skeleton.imports
            if type(node) is ast.ImportFrom and node.names[0].name == "*"
        }

    @cached_property
    def submodules(self) -> frozenset[str]:
        """Those that a package's imports bind as its names."""
        if not self.options.is_package:
            return frozenset()
        named = [
            node.module.partition(".")[0]
            for node, _ in self.skeleton.imports
            if type(node) is ast.ImportFrom and node.level == 1 and node.module
        ]
        return frozenset(named).union(project.loaded_submodules(self.options.project) or ())

    @cached_property
    def starred(self) -> frozenset[str]:
        """The names that imports bind without spelling them: by a star, or as submodules."""
        return self.submodules.union(*(star.names for star in self._stars.values() if star))

    @property
    def has_inexact_star(self) -> bool:
        """Whether a star import may bind a name that its stub omits."""
        return any(star and not star.is_exact for star in self._stars.values())

    @property
    def has_unknown_star(self) -> bool:
        return self.unresolved_star is not None

    @property
    def unresolved_star(self) -> ast.ImportFrom | None:
        return next((node for node, names in self._stars.items() if names is None), None)

    def _globals_bound_by(self, unit: Unit) -> list[tuple[str, int]]:
        return [
            (name, scope.bound[name])
            for scope in self.declarers.get(unit, ())
            for name, declared in scope.declared.items()
            if _is_global(declared) and name in scope.bound
        ]

    def _gather_names(self) -> None:
        self.global_roles: dict[str, int] = {}
        """How inner scopes bind each module variable, through `global`."""
        for unit in self.declarers:
            for name, roles in self._globals_bound_by(unit):
                self.global_roles[name] = self.global_roles.get(name, 0) | roles
        self.implicit = self._implicit
        """The builtins, and the names that the module starts out with."""
        if self.options.target >= LAZY_ANNOTATIONS:
            is_annotated = any(roles & ANNOTATES for roles in self.scope.bound.values())
            self.implicit |= builtins.annotation_names(self.skeleton.dialect, is_annotated)
        gives_value = -1 if self.options.is_stub else GIVES_VALUE
        self.at_hand = self.implicit.union(
            [name for name, roles in self.scope.bound.items() if roles & gives_value],
            [name for name, roles in self.global_roles.items() if roles & gives_value],
        )
        """The names that a global lookup can find, those of star imports aside."""
        self.variables = {name for name, roles in self.scope.bound.items() if roles & VARIABLE}
        """Those of the module's own names that are not just defined or imported."""
        defined = [name for name, roles in self.scope.bound.items() if roles & DEFINES]
        self.hideable = self.builtins.union(defined)
        """The builtins, and what the module imports or defines."""
        self.hiding = {
            name
            for bound in (self.scope.bound, self.global_roles)
            for name, roles in bound.items()
            if roles & HOLDS_DATA and name in self.hideable
        }
        """Those of them that are also variables of the module."""

    def has(self, name: str) -> bool:
        """Whether a global lookup can find the name, at one time or another."""
        return name in self.at_hand or name in self.starred

    def functions_using(self, name: str) -> Collection[Unit]:
        """In no order. Most files never ask, and never pay for the index."""
        self._users = self._users or Users(self.functions.values())
        return self._users.of(name)

    def global_binders(self, name: str) -> Iterator[Scope]:
        """The inner scopes that bind or delete a module variable, in the order of the text."""
        found = [
            scope
            for scopes in self.declarers.values()
            for scope in scopes
            if name in scope.bound and _is_global(scope.declared.get(name, 0))
        ]
        return iter(sorted(found, key=lambda scope: scope.unit.span(scope.node)))

    def binds(self, name: str) -> bool:
        """Whether anything in the file binds this module variable."""
        return name in self.scope.bound or name in self.starred or name in self.global_roles

    def is_builtin(self, name: str) -> bool:
        """Whether a global lookup of the name can only be answered by the builtins."""
        return name in self.builtins and name not in builtins.MODULE_NAMES and not self.binds(name)

    def _future_annotations(self) -> bool:
        for index, statement in enumerate(self.tree.body):
            is_docstring = not index and type(statement) is ast.Expr
            if type(statement) is ast.ImportFrom and statement.module == "__future__":
                if statement.level and self.options.target >= RELATIVE_FUTURE_IS_ORDINARY:
                    break
                if any(alias.name == "annotations" for alias in statement.names):
                    return True
            elif not (is_docstring or self.options.is_notebook or type(statement) is Broken):
                break
        return False

    def close(self) -> None:
        """Break the reference cycles, so that no collector is needed to free the tree."""
        self.cache.clear()
        for unit in self.units:
            _release(unit)
            del unit.scope, unit.scopes, unit.candidates, unit.suspects, unit.blocks, unit.imports
            del unit.notable_calls


def _release(unit: Unit) -> None:
    """Break the cycles among a unit's scopes, which are not to be used again."""
    for scope in getattr(unit, "scopes", ()):
        del scope.trace


def _is_global(declared: int) -> bool:
    return bool(declared & GLOBAL)


@cache
def _names_without_binding(
    target: Version, extra: frozenset[str], is_package: bool, is_notebook: bool, is_stub: bool
) -> tuple[frozenset[str], frozenset[str]]:
    """The builtins, and those together with what the module starts out with."""
    names = builtins.builtin_names(target) | extra
    if is_notebook:
        names |= builtins.NOTEBOOK_NAMES
    if is_stub:
        names |= builtins.STUB_NAMES
    return names, names | builtins.module_names(target, is_package)


def _type_parameters(scope: Scope) -> tuple[str, ...]:
    """The variables around an outermost function that are not the module's."""
    if not scope.parent:
        return ()
    own = tuple(scope.bound) if scope.type == TYPE_PARAMETERS else ()
    return own + _type_parameters(scope.parent)
