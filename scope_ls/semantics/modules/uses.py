"""The places where a module imports others, and reaches into them through attributes."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.summary import Alias, Step, bound_by
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.tree import ancestors

_ONLY_IMPORTED = s.IMPORT | s.TYPING_ONLY | s.DELETE


class Use(NamedTuple):
    step: Step
    node: Any
    """The import statement, the whole attribute expression, or the argument of `setattr`."""
    scope: Scope


def import_steps(node: ast.Import | ast.ImportFrom, guard: int, is_global: bool) -> list[Step]:
    """One for a `from` statement, else one for each module."""
    if getattr(node, "is_lazy", False):
        guard = max(guard, k.LAZY)
    if isinstance(node, ast.Import):
        return [
            Step(
                k.IMPORT,
                alias.name,
                alias.name.rpartition(".")[2] if alias.asname else "",
                (alias.asname or alias.name.partition(".")[0]) if is_global else "",
                guard,
            )
            for alias in node.names
        ]
    module = "." * node.level + (node.module or "")
    names = " ".join([alias.name for alias in node.names])
    if names == "*":
        return [Step(k.STAR, module, guard=guard)]
    targets = " ".join([alias.asname or alias.name for alias in node.names]) if is_global else ""
    return [Step(k.FROM, module, names, targets, guard)]


def aliases_in(owner: Scope, rebound: Any = ()) -> dict[str, Alias]:
    """The variables of a scope that only imports bind, and all to the same thing."""
    found: dict[str, Alias] = {}
    unclear = set(rebound)
    for node, scope in owner.unit.imports:
        if scope is owner:
            for step in import_steps(node, k.ALWAYS, True):
                for name, alias in bound_by(step):
                    if found.setdefault(name, alias) != alias:
                        unclear.add(name)
    bound = owner.bound
    return {
        name: alias
        for name, alias in found.items()
        if name not in unclear and not bound.get(name, -1) & ~_ONLY_IMPORTED
    }


class Aliases:
    """What the imported names of one module mean."""

    def __init__(self, module: Module) -> None:
        self.globals = aliases_in(module.scope, module.global_roles)
        self._inner: tuple[Scope | None, dict[str, Alias]] = None, {}

    def of(self, scope: Scope, name: str) -> Alias | None:
        owner = scope.owner(name)
        if not owner.parent:
            return self.globals.get(name)
        if not owner.bound.get(name, 0) & s.IMPORT:
            return None
        if self._inner[0] is not owner:
            self._inner = owner, aliases_in(owner)
        return self._inner[1].get(name)


def attributes_of(node: ast.expr) -> str:
    """`b.c` for `a.b.c`."""
    if type(node) is not ast.Attribute:
        return ""
    if type(node.value) is ast.Name:
        return node.attr
    return f"{attributes_of(node.value)}.{node.attr}"


def uses_in(unit: Unit, aliases: Aliases) -> Iterator[Use]:
    """Those that a summary lists in `uses`, with their places."""
    imports, known = unit.imports, aliases.globals
    if unit.scope.parent:
        for node, scope in imports:
            for step in import_steps(node, k.ALWAYS, False):
                yield Use(step, node, scope)
    for scope in unit.scopes:
        for root, whole in scope.chains.items():
            if (imports or root.id in known) and (alias := aliases.of(scope, root.id)):
                attributes = attributes_of(whole)
                kind = k.STORE if type(whole.ctx) is ast.Store else k.READ
                if "__dict__" in attributes or "__setattr__" in attributes:
                    holder = attributes.partition("__dict__")[0].partition("__setattr__")[0]
                    kind, attributes = k.STORE, holder + k.ANY_NAME
                yield Use(Step(kind, *alias, attributes), whole, scope)
        if "setattr" in scope.outer_now or "vars" in scope.outer_now:
            yield from _stores_by_call(scope, aliases)


def _stores_by_call(scope: Scope, aliases: Aliases) -> Iterator[Use]:
    for callee, _ in scope.reads():
        if callee.id not in ("setattr", "vars"):
            continue
        match ancestors(scope.unit.node, callee)[:1]:
            case [ast.Call(ast.Name(), [holder, *rest])]:
                root = holder
                while type(root) is ast.Attribute:
                    root = root.value
                if type(root) is ast.Name and (alias := aliases.of(scope, root.id)):
                    is_spelt = rest and type(rest[0]) is ast.Constant
                    name = str(vars(rest[0])["value"]) if is_spelt else k.ANY_NAME
                    attributes = f"{attributes_of(holder)}.{name}".lstrip(".")
                    yield Use(Step(k.STORE, *alias, attributes), holder, scope)
