"""Which modules an expression may be.

The index gives one answer or none. A rename needs every possibility, and to know when it has not.
"""

import ast
import os
from typing import NamedTuple

from scope_ls.ide.variables import Variable, bindings_of_variable
from scope_ls.project.index.layout import LIBRARY, PROJECT, parent_and_name
from scope_ls.project.navigation.files import SourceFile, TextFile
from scope_ls.project.navigation.reach import Reach
from scope_ls.project.navigation.stars import Stars
from scope_ls.semantics.imports import Import, written
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.syntax.tree import dotted_name, last_name

MODULE, UNRESOLVED, FOREIGN, DEFINED, UNKNOWN = range(5)
LOADERS = ("import_module", "importorskip", "__import__", "module_from_spec", "load_module")
_MODULE_TABLES = ("sys.modules", "_sys.modules", "modules")


class Value(NamedTuple):
    kind: int
    name: str = ""
    """The path of a MODULE. For an UNRESOLVED one, its dotted name, or nothing if computed."""

    def may_be(self, module: str) -> bool:
        """Whether it is the module, or an import that could mean it on some other path."""
        if self.kind != UNRESOLVED:
            return self == (MODULE, module)
        path = os.path.join(*parent_and_name(module))
        return not self.name or path.endswith(os.sep + self.name.replace(".", os.sep))


Values = frozenset[Value]

_ANY_MODULE = frozenset({Value(UNRESOLVED)})
_FOREIGN = frozenset({Value(FOREIGN)})
_DEFINED = frozenset({Value(DEFINED)})
_UNKNOWN = frozenset({Value(UNKNOWN)})


class Resolver:
    def __init__(self, reach: Reach) -> None:
        self.reach = reach
        self.layout = reach.index.layout
        self.stars = Stars(reach)
        self._variables: dict[Variable, Values] = {}
        self._pending: set[Variable] = set()

    def module(self, importer: TextFile, name: str) -> Values:
        """For a module's name as an import would write it."""
        found = self.layout.resolve(importer.path, name) if name else None
        if found and found.origin == PROJECT and found.module:
            return frozenset({Value(MODULE, found.module)})
        if found and found.origin == LIBRARY:
            return _FOREIGN
        return frozenset({Value(UNRESOLVED, name.lstrip("."))})

    def sources(self, values: Values) -> list[SourceFile]:
        found = (self.reach.source(name) for kind, name in sorted(values) if kind == MODULE)
        return list(filter(None, found))

    def expression(self, file: SourceFile, node: ast.AST) -> Values:
        if loaded := self.loaded_by(file, node):
            return loaded
        match node:
            case ast.Name() if variable := file.variable_read_by(node):
                return self.variable(file, variable)
            case ast.Attribute(value, name):
                return self.attribute(self.expression(file, value), name)
            case ast.IfExp(_, body, orelse):
                return self.expression(file, body) | self.expression(file, orelse)
            case ast.Constant():
                return frozenset()
        return _UNKNOWN

    def loaded_by(self, file: SourceFile, node: ast.AST) -> Values | None:
        """For `import_module("m")`, `sys.modules["m"]` and their like."""
        match node:
            case ast.Subscript(table, key) if dotted_name(table) in _MODULE_TABLES:
                pass
            case ast.Call(ast.Attribute(table, "get"), [key, *_]) if (
                dotted_name(table) in _MODULE_TABLES
            ):
                pass
            case ast.Call(callee, [key, *_]) if last_name(callee) in LOADERS:
                if last_name(callee) == "__import__" and "." in str(getattr(key, "value", "")):
                    return _ANY_MODULE  # the top package or the submodule, as `fromlist` decides
            case _:
                return None
        match key:
            case ast.Name("__name__"):
                return frozenset({Value(MODULE, file.path)})
            case ast.Constant(str(name)):
                return self.module(file, name)
        return _ANY_MODULE

    def attribute(self, holders: Values, name: str) -> Values:
        return frozenset().union(*(self._attribute(holder, name) for holder in holders))

    def _attribute(self, holder: Value, name: str) -> Values:
        if holder.kind == UNRESOLVED and holder.name:
            return frozenset({Value(UNRESOLVED, f"{holder.name}.{name}")})
        if holder.kind != MODULE:
            return _FOREIGN if holder.kind == FOREIGN else _UNKNOWN
        file = self.reach.source(holder.name)
        found = self.variable(file, file.global_variable(name)) if file else None
        return found or self._child(holder.name, name) or _UNKNOWN

    def _child(self, package: str, name: str) -> Values:
        child = self.layout.child(package, name)
        return frozenset({Value(MODULE, child)} if child else ())

    def variable(self, file: SourceFile, variable: Variable) -> Values:
        if variable in self._pending:
            return frozenset()
        if variable in self._variables:
            return self._variables[variable]
        self._pending.add(variable)
        found: set[Value] = set()
        for binding in bindings_of_variable(file.document, variable):
            found |= self._bound(file, binding.occurrence)
        if variable.owner.type == s.MODULE:
            for star in self.stars.bringing(file, variable.name):
                if star.lender:
                    found |= self._attribute(Value(MODULE, star.lender.path), variable.name)
                elif not found:
                    found |= self.attribute(self.module(file, star.written), variable.name)
            found |= set() if found else self._child(file.path, variable.name)
        self._pending.remove(variable)
        # Within a cycle, an inner answer lacks what the outer variables would add.
        if found or not self._pending:
            self._variables[variable] = frozenset(found)
        return frozenset(found)

    def imported(self, file: SourceFile, meaning: Import) -> Values:
        if meaning.attribute:
            return self.attribute(self.module(file, written(meaning.module)), meaning.attribute)
        return self.module(file, written(meaning.bound_object))

    def _bound(self, file: SourceFile, binding: Occurrence) -> Values:
        name, role, node, _ = binding
        if node in file.imports:
            return self.imported(file, file.imports[node].meaning)
        if role & (s.DEF | s.CLASS_DEF) or (role == s.PARAMETER and name in ("self", "cls")):
            return _DEFINED
        if not role & s.GIVES_VALUE:
            return frozenset()
        match file.parents.get(node) if role & ~s.PARAMETER & s.VARIABLE else None:
            case ast.Assign(value=value) | ast.AnnAssign(value=value) if value:
                return self.expression(file, value)
        return _UNKNOWN
