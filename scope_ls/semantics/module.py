"""A whole file: its skeleton, its units, and the names that they share."""

import ast
from collections.abc import Iterator

from scope_ls.semantics import builtins
from scope_ls.semantics.collect import collect_function, collect_skeleton
from scope_ls.semantics.flow.screen import screen
from scope_ls.semantics.options import Options
from scope_ls.semantics.scope import GLOBAL, MODULE, TYPE_PARAMETERS, Scope
from scope_ls.semantics.unit import Dialect, Unit
from scope_ls.syntax.nodes import FunctionNode
from scope_ls.syntax.source import Source


class Module:
    def __init__(self, source: Source, tree: ast.Module, options: Options) -> None:
        self.source = source
        self.tree = tree
        self.options = options
        self.skeleton = Unit(tree, source, Dialect(options.target, False))
        self.functions: dict[FunctionNode, Unit] = {}
        """The other units, by header, in the order of the text."""
        self.declarers: dict[Unit, list[Scope]] = {}
        """The scopes that declare a name `global`."""
        self.builtins = builtins.builtin_names(options.target) | options.builtins
        self.collect_skeleton()

    @property
    def scope(self) -> Scope:
        return self.skeleton.scope

    @property
    def units(self) -> list[Unit]:
        return [self.skeleton, *self.functions.values()]

    def collect_skeleton(self) -> list[Unit]:
        """Walk the skeleton, and the functions that are new or in a new context. Returns those."""
        skeleton, known, walked = self.skeleton, self.functions, []
        skeleton.dialect = dialect = Dialect(self.options.target, _future_annotations(self.tree))
        self.functions, placed = {}, []

        def unit_for(node: FunctionNode, parent: Scope, evaluated: bool) -> Unit:
            unit = self.functions[node] = known.pop(node, None) or Unit(node, self.source, dialect)
            placed.append((unit, parent, evaluated))
            return unit

        collect_skeleton(skeleton, unit_for)
        self._finish(skeleton)
        for unit in known.values():
            self.declarers.pop(unit, None)
        for unit, parent, evaluated in placed:
            context = (dialect, evaluated, parent.private, parent.type, _type_parameters(parent))
            if unit.context == context:
                unit.scope.parent = parent
            else:
                unit.context, unit.dialect = context, dialect
                collect_function(unit, parent, evaluated)
                self._finish(unit)
                walked.append(unit)
        self._resolve_star_imports()
        return walked

    def collect_function(self, unit: Unit) -> None:
        """Walk a function again, after its `node` was replaced."""
        assert unit.scope.parent
        collect_function(unit, unit.scope.parent, unit.scope.evaluated)
        self._finish(unit)

    def _finish(self, unit: Unit) -> None:
        screen(unit)
        self.declarers.pop(unit, None)
        for scope in unit.scopes:
            if scope.declared and scope.type != MODULE and GLOBAL in scope.declared.values():
                self.declarers.setdefault(unit, []).append(scope)

    def _resolve_star_imports(self) -> None:
        self.starred: set[str] = set()
        """The names that star imports bind."""
        self.has_unknown_star = False
        resolve = self.options.resolve_star
        for node, _, _ in self.skeleton.sites:
            if type(node) is ast.ImportFrom and node.names[0].name == "*":
                names = resolve(node.module or "", node.level) if resolve else None
                self.has_unknown_star |= names is None
                self.starred |= names or set()

    def global_binders(self, name: str) -> Iterator[Scope]:
        """The inner scopes that bind or delete a module variable, in the order of the text."""
        found = [
            scope
            for scopes in self.declarers.values()
            for scope in scopes
            if name in scope.bound and scope.declared.get(name) == GLOBAL
        ]
        return iter(sorted(found, key=lambda scope: scope.unit.span(scope.node)))

    def binds(self, name: str) -> bool:
        """Whether anything in the file binds this module variable."""
        return name in self.scope.bound or name in self.starred or any(self.global_binders(name))

    def is_builtin(self, name: str) -> bool:
        """Whether a global lookup of the name can only be answered by the builtins."""
        return name in self.builtins and name not in builtins.MODULE_NAMES and not self.binds(name)


def _future_annotations(tree: ast.Module) -> bool:
    for index, statement in enumerate(tree.body):
        if type(statement) is ast.ImportFrom and statement.module == "__future__":
            if any(alias.name == "annotations" for alias in statement.names):
                return True
        elif type(statement) in vars(ast).values() and (index or type(statement) is not ast.Expr):
            break
    return False


def _type_parameters(scope: Scope) -> tuple[str, ...]:
    """The variables around an outermost function that are not the module's."""
    if not scope.parent:
        return ()
    own = tuple(scope.bound) if scope.type == TYPE_PARAMETERS else ()
    return own + _type_parameters(scope.parent)
