"""The variables and class members that hide another name, where that may do harm."""

import ast
from collections.abc import Iterator

from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Binding, Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.semantics.triggers import HiddenInClass, HidingVariable

TAKE_CLASS = frozenset({"isinstance", "issubclass"})
TAKE_FUNCTION = frozenset({"map", "filter", "defaultdict"})
_TAKE_NAMES = TAKE_CLASS | TAKE_FUNCTION | {"sorted", "min", "max"}


def hiding_variables(unit: Unit, module: Module) -> list[HidingVariable]:
    """This is the gate too, and most units leave at its first test."""
    root, hideable = unit.scope, module.hideable
    is_simple = len(unit.scopes) == 1 and not (module.hiding or unit.imports)
    if is_simple and hideable.isdisjoint(root.bound):
        return []
    shared = module.hiding & root.outer if root.parent else module.hiding
    found = [HidingVariable(module.scope, name) for name in sorted(shared)]
    for scope in unit.scopes:
        if scope.parent and scope.type != s.CLASS:
            found += [
                HidingVariable(scope, name)
                for name, roles in scope.bound.items()
                if (name in hideable or roles & s.IMPORT) and roles & s.HOLDS_DATA
                if name not in scope.declared
            ]
    return [each for each in found if _may_be_used_as_hidden(unit, module, each.name)]


def _may_be_used_as_hidden(unit: Unit, module: Module, name: str) -> bool:
    for callee in unit.calls:
        if type(callee) is ast.Name and (callee.id == name or callee.id in _TAKE_NAMES):
            return True
    is_defined = name not in module.builtins or name in module.scope.bound
    return is_defined and any(root.id == name for each in unit.scopes for root in each.chains)


def hiding_in(view: View, root: Scope) -> list[HidingVariable]:
    return hiding_variables(root.unit, view.module)


def hidden_in_classes(view: View, root: Scope) -> list[HiddenInClass]:
    hideable = view.module.hideable
    reads: dict[Occurrence, list[Occurrence]] = {}
    for cls in root.unit.scopes:
        if cls.type == s.CLASS and cls.evaluated and not hideable.isdisjoint(cls.bound):
            names = hideable.intersection(cls.bound).difference(cls.declared)
            for read, member in _hidden_in(cls, names):
                reads.setdefault(member, []).append(read)
    return [HiddenInClass(member, tuple(found)) for member, found in reads.items()]


def _hidden_in(cls: Scope, names: frozenset[str]) -> Iterator[tuple[Occurrence, Occurrence]]:
    """Each read, with its member. An annotation that is put off finds the class complete."""
    members: dict[str, Occurrence] = {}
    deferred: list[Occurrence] = []
    evaluated = {node for node, is_evaluated in cls.reads() if is_evaluated and node.id in names}
    for item in cls.trace:
        if type(item) is Binding and item.name in names:
            if item.role == s.DELETE:
                members.pop(item.name, None)
            elif item.role & cls.bound[item.name] & s.GIVES_VALUE:
                members[item.name] = Occurrence(*item, cls)
        elif type(item) is ast.Name and item.id in members and item in evaluated:
            yield Occurrence(item.id, s.READ, item, cls), members[item.id]
        elif type(item) is Scope and item.type in s.SEES_CLASS and not names.isdisjoint(item.outer):
            for read in _reads_seeing_class(item, names):
                if read.scope.type != s.TYPE_PARAMETERS:
                    deferred.append(read)
                elif read.name in members:
                    yield read, members[read.name]
    yield from ((e, members[e.name]) for e in deferred if e.name in members)


def _reads_seeing_class(scope: Scope, names: frozenset[str]) -> Iterator[Occurrence]:
    for node, _ in scope.reads():
        if node.id in names and scope.owner(node.id).type == s.CLASS:
            yield Occurrence(node.id, s.READ, node, scope)
    for inner in scope.own_children:
        if inner.type in s.SEES_CLASS:
            yield from _reads_seeing_class(inner, names)
