"""A module's summary, kept current. An edit in a function costs that function alone."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from scope_ls.semantics.imports import written
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.events import Events
from scope_ls.semantics.modules.steps import Placed, TopLevel, function_steps
from scope_ls.semantics.modules.summary import Exports, ModuleSummary, Step
from scope_ls.semantics.modules.uses import Aliases, Use, uses_in
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.occurrences import Place
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.tree import ancestors, blocks, last_name

_ALL = "__all__"
_HANDLES = frozenset({"globals", "exec", "__import__", "__builtins__"})
_TOP_LEVEL_HANDLES = frozenset({"locals", "vars", "__path__"})
_WRITING_MODULES = ("builtins", "__builtin__", "gettext")
_WRITING_NAMES = frozenset({*_WRITING_MODULES, "modules", "global_enum", "import_module"})
_ONLY_READ_A_NAME = frozenset({"getLogger", "get_logger", "Flask", "Blueprint", "version", "print"})


class _Part(NamedTuple):
    """What one function adds to the summary."""

    uses: tuple[Step, ...]
    steps: tuple[Step, ...]
    may_stop: bool
    has_handle: bool


class Summariser:
    def __init__(self, module: Module) -> None:
        self.module = module
        self._summary: ModuleSummary | None = None
        self._top: ModuleSummary | None = None
        self._parts: dict[Unit, _Part | None] = {}
        self._context: object = None
        self._top_steps: Placed = []
        self._readers_of_all: set[Unit] = set()

    @property
    def summary(self) -> ModuleSummary:
        """The very same object, for as long as edits within functions leave it equal."""
        if self._summary is None:
            self._summary = self._assemble()
        return self._summary

    def function_changed(self, unit: Unit) -> None:
        if self._top is None or unit in self._readers_of_all or _ALL in unit.scope.outer:
            self.skeleton_changed([unit])
        elif (part := self._part(unit)) != self._parts.get(unit):
            self._parts[unit], self._summary = part, None

    def skeleton_changed(self, walked: list[Unit]) -> None:
        self._summary = self._top = None
        for unit in walked:
            self._parts.pop(unit, None)

    def place_of(self, function: str, index: int) -> Place:
        """Where a step of the summary stands."""
        self.summary  # noqa: B018 (brings the steps up to date)
        if not function:
            return Place(self._top_steps[index][1], self.module.scope)
        unit = next(each for each, name in self._entry_points.items() if name == function)
        return Place(self._steps_in(unit)[index][1], unit.scope)

    def uses(self) -> Iterator[Use]:
        """Every place of the summary's `uses`, and the imports of the top level."""
        self.summary  # noqa: B018
        for step, node in self._top_steps:
            if step.kind <= k.STAR:
                yield Use(step, node, self.module.scope)
        for unit in self.module.units:
            yield from uses_in(unit, self.aliases)

    def _assemble(self) -> ModuleSummary:
        top = self._top = self._top or self._summarise_top()
        uses, has_handle = dict.fromkeys(top.uses), top.may_write
        functions, may_stop = {}, []
        known, parts = self._parts, {}
        for unit in self.module.functions.values():
            parts[unit] = part = known[unit] if unit in known else self._part(unit)
            if part:
                uses.update(dict.fromkeys(part.uses))
                has_handle |= part.has_handle
                if part.steps:
                    functions[self._entry_points[unit]] = part.steps
                if part.may_stop:
                    may_stop.append(qualified(unit))
        self._parts = parts
        return top._replace(
            functions=functions,
            uses=tuple(uses),
            may_stop=tuple(may_stop),
            may_write=has_handle or any(map(_may_lead_to_namespace, uses)),
        )

    def _summarise_top(self) -> ModuleSummary:
        module = self.module
        scope, skeleton = module.scope, module.skeleton
        self.aliases = Aliases(module)
        self._entry_points = _entry_points(module)
        self._events = Events(
            self.aliases, set(self._entry_points.values()), module.options.is_stub
        )
        # A function above an import can be called before the rest of its module has run.
        last_import = skeleton.imports[-1].node.lineno if skeleton.imports else 0
        self._early = {unit for unit in self._entry_points if unit.header.lineno < last_import}
        self._globals = scope.bound.keys() - module.builtins if self._early else set()
        context = self.aliases.globals, self._entry_points, self._early, self._globals
        if context != self._context:
            self._parts, self._context = {}, context

        has_star = any(node.names[0].name == "*" for node, _ in skeleton.imports)
        needed = scope.outer_now - module.at_hand if has_star else ()
        self._top_steps = TopLevel(module, self._events.of(scope, needed)).steps
        steps = tuple([step for step, _ in self._top_steps])
        has_handle = "__path__" in scope.bound or not (
            _HANDLES.isdisjoint(scope.outer) and _TOP_LEVEL_HANDLES.isdisjoint(scope.outer_now)
        )
        return ModuleSummary(
            steps=steps,
            uses=tuple({use.step: None for use in uses_in(skeleton, self.aliases)}),
            rebound=tuple(n for n, roles in module.global_roles.items() if roles & s.STORES),
            exports=self._exports() if _ALL in scope.bound else None,
            may_write=has_handle or any(map(_may_lead_to_namespace, steps)) or lends_itself(module),
            is_broken=skeleton.is_broken,
        )

    def _exports(self) -> Exports | None:
        from scope_ls.semantics.exports import PRESENT, read_dunder_all

        module = self.module
        self._readers_of_all = {u for u in module.functions.values() if _ALL in u.scope.outer}
        if not (found := read_dunder_all(module)):
            return None
        # An empty list is there to be filled, perhaps from another module.
        is_empty = found.is_certain and not found.names and not found.borrowed
        is_fixed = (
            found.is_certain
            and found.is_complete
            and not (found.borrowed or found.decorated or _ALL in module.scope.outer)
            and not any(node.id == _ALL for node in module.scope.chains)
            and len(module.scope.bindings(_ALL)) == 1
            and all(entry.state == PRESENT and not entry.tests for entry in found.entries)
        )
        return Exports(
            tuple(sorted(found.names)),
            tuple(map(written, found.borrowed)),
            found.is_certain,
            found.is_complete and not is_empty,
            is_fixed,
        )

    def _part(self, unit: Unit) -> _Part | None:
        """None if there is nothing to say, as for most methods."""
        outer = unit.scope.outer
        uses: tuple[Step, ...] = ()
        has_chains = (
            unit.scope.chains or len(unit.scopes) > 1 or "setattr" in outer or "vars" in outer
        )
        if unit.imports or (has_chains and not self.aliases.globals.keys().isdisjoint(outer)):
            uses = tuple({use.step: None for use in uses_in(unit, self.aliases)})
        steps: tuple[Step, ...] = ()
        if unit in self._entry_points:
            steps = tuple([step for step, _ in self._steps_in(unit)])
        may_stop = _may_stop(unit, unit.node.body[-1]) or _says_it_stops(unit.header.returns)
        has_handle = not _HANDLES.isdisjoint(outer)
        if uses or steps or may_stop or has_handle:
            return _Part(uses, steps, may_stop, has_handle)
        return None

    def _steps_in(self, unit: Unit) -> Placed:
        scope = unit.scope
        is_method = scope.parent is not self.module.scope
        if scope.yields or (is_method and not unit.imports) or unit.is_broken:
            return []
        needed = self._globals if unit in self._early else ()
        return function_steps(unit, self._events.of(scope, needed))


def qualified(function: Unit) -> str:
    parent = function.scope.parent
    is_method = parent and parent.type == s.CLASS
    return f"{parent.name}.{function.scope.name}" if parent and is_method else function.scope.name


def _entry_points(module: Module) -> dict[Unit, str]:
    """By the global whose call runs it: each plain function, and each plain class's `__init__`."""
    scope, found = module.scope, dict[str, Unit | None]()
    for header, unit in module.functions.items():
        parent: Any = unit.scope.parent
        if parent is scope:
            name, role = header.name, s.DEF
        elif header.name == "__init__" and parent.parent is scope:
            name, role = parent.name, s.CLASS_DEF
        else:
            continue
        is_plain = type(header) is ast.FunctionDef and not header.decorator_list
        is_only = scope.bound.get(name) == role and name not in found
        found[name] = unit if is_plain and is_only and name not in module.global_roles else None
    return {unit: name for name, unit in found.items() if unit}


def _may_stop(unit: Unit, last: Any) -> bool:
    """The gate of a function's graph: whether it ends in a way that need not return."""
    kind = type(last)
    if kind is ast.Expr:
        callee = getattr(last.value, "func", None)
        callee = getattr(callee, "value", callee)
        return type(callee) is ast.Name and callee.id in unit.scope.outer
    if kind is ast.Raise or kind is ast.Assert:
        return True
    if kind is ast.While:
        return type(last.test) is ast.Constant
    if kind is ast.If:
        return bool(last.orelse) and all(_may_stop(unit, block[-1]) for block in blocks(last))
    if kind in (ast.Try, ast.With, ast.Match):
        return any(_may_stop(unit, block[-1]) for block in blocks(last))
    return False


def _says_it_stops(returns: ast.expr | None) -> bool:
    if returns is None:
        return False
    return (last_name(returns) or getattr(returns, "value", None)) in ("NoReturn", "Never")


def _may_lead_to_namespace(step: Step) -> bool:
    if step.kind == k.FROM:
        return step.module == "gettext" or not _WRITING_NAMES.isdisjoint(step.name.split())
    if step.kind == k.IMPORT:
        return step.module.endswith(_WRITING_MODULES)
    return step.target.partition(".")[0] in _WRITING_NAMES


def lends_itself(module: Module) -> bool:
    """Whether it hands its `__name__` to other code, which could then reach in and bind names."""
    if "__name__" not in module.scope.outer_now:
        return False
    calls = (
        ancestors(module.tree, read)[0]
        for read, evaluated in module.scope.reads()
        if read.id == "__name__" and evaluated
    )
    return any(
        isinstance(call, ast.Call | ast.keyword)
        and last_name(getattr(call, "func", call)) not in _ONLY_READ_A_NAME
        for call in calls
    )
