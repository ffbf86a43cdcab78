"""Which occurrences are of one variable, however they are spelt and wherever they stand."""

from collections.abc import Iterable
from typing import NamedTuple

from scope_ls.engine.document import Document
from scope_ls.ide.index import Mention, indexes_of
from scope_ls.semantics.flow.dataflow.reaching import reaching_bindings
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit

DECLARES = s.GLOBAL | s.NONLOCAL
"""The roles that bind nothing."""


class Variable(NamedTuple):
    """Builtins, and names that nothing binds, count as the module's."""

    owner: Scope
    name: str


def variables_of(module: Module, occurrence: Occurrence) -> tuple[Variable, ...]:
    """One, or two where a class body's read falls back to the module if it finds no attribute."""
    name, role, _, scope = occurrence
    owner = scope.owner(name)
    own = Variable(owner, name)
    if owner.type != s.CLASS or role not in (s.READ, s.AUGMENT) or name in s.CLASS_CELLS:
        return (own,)
    if name not in module.builtins and not module.binds(name):
        return (own,)
    fallback = Variable(module.scope, name)
    if not owner.bound[name] & ~s.BARE_ANNOTATION:
        return (fallback,)
    if scope is owner and owner.evaluated and name not in owner.outer_now:
        return (own,)
    reaching = reaching_bindings(module, occurrence)
    if not reaching:  # an annotation that is evaluated later, or never
        return (own, fallback)
    if not reaching.may_fall_back:
        return (own,)
    return (fallback,) if role == s.READ and not reaching.bindings else (own, fallback)


def mentions_of(document: Document, variable: Variable) -> list[Mention]:
    """Every occurrence of the variable, in the order of the text."""
    owner, name = variable
    module = document.analysis.module
    if owner.unit is not module.skeleton:
        return _mentions_in(document, variable, [owner.unit])
    functions: Iterable[Unit] = ()
    if owner.type == s.MODULE:
        functions = module.functions.values()
    elif owner.type == s.TYPE_PARAMETERS or name in s.CLASS_CELLS:
        functions = dict.fromkeys(inner.unit for inner in owner.walk())
    users = [unit for unit in functions if unit is not owner.unit and _may_use(unit, name)]
    return _mentions_in(document, variable, [owner.unit, *users])


def bindings_of_variable(document: Document, variable: Variable) -> list[Mention]:
    """Where it is bound, deleted or annotated. No function that only reads it is opened."""
    owner, name = variable
    units = {owner.unit: None}
    if owner.type == s.MODULE:
        binders = document.analysis.module.global_binders(name)
        units.update(dict.fromkeys(scope.unit for scope in binders))
    return [
        mention
        for mention in _mentions_in(document, variable, units, reads=False)
        if mention.occurrence.role & ~DECLARES and mention.occurrence.owner is owner
    ]


def _may_use(unit: Unit, name: str) -> bool:
    for scope in unit.scopes:
        if name in scope.outer or (scope.type == s.CLASS and name in scope.bound):
            return True
    return False


def _mentions_in(
    document: Document, variable: Variable, units: Iterable[Unit], reads: bool = True
) -> list[Mention]:
    module = document.analysis.module
    found = [
        mention
        for index in indexes_of(document, list(units))
        for mention in index.named(variable.name, reads)
        if variable in variables_of(module, mention.occurrence)
    ]
    return sorted(found, key=lambda mention: (mention.line, mention.column))


def writes(occurrence: Occurrence) -> bool:
    """Whether it stores or deletes."""
    return bool(occurrence.role & ~(DECLARES | s.BARE_ANNOTATION))
