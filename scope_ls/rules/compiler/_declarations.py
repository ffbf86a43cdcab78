"""What stands against a `global` or `nonlocal` statement. Each of its names gets one finding."""

import ast
from collections.abc import Iterator

from scope_ls.semantics import scope as s
from scope_ls.semantics.occurrences import Occurrence, occurrences
from scope_ls.semantics.questions import Context, View
from scope_ls.semantics.scope import Scope
from scope_ls.semantics.unit import Site, Unit
from scope_ls.semantics.versions import HANDLERS_COLLECTED_BEFORE_ELSE
from scope_ls.syntax.nodes import Broken
from scope_ls.syntax.tree import start_of

ANNOTATES = s.ANNOTATED_ASSIGN | s.BARE_ANNOTATION
_HARMLESS = s.IMPORT | s.GUESSED | s.GLOBAL | s.NONLOCAL


def declared_by(site: Site) -> list[Occurrence]:
    role = s.GLOBAL if type(site.node) is ast.Global else s.NONLOCAL
    names = dict.fromkeys(map(site.scope.mangle, site.node.names))
    return [Occurrence(name, role, site.node, site.scope) for name in names]


def obstacle(declared: Occurrence, context: Context) -> Occurrence | None:
    """The earlier occurrence of the name for which the compiler refuses the declaration."""
    if declared.scope.type == s.MODULE and context.options.is_notebook:
        return None  # IPython compiles each statement alone
    return min(
        (each for each in split_at(declared)[0] if not each.role & _HARMLESS),
        key=lambda each: (each.role != s.PARAMETER, each.role != s.READ, not each.role & ANNOTATES),
        default=None,
    )


def split_at(declared: Occurrence) -> tuple[list[Occurrence], list[Occurrence]]:
    """The name's other occurrences in its scope: those that the compiler meets before and after."""
    found = list(_occurrences(declared.scope, declared.name))
    if declared.scope.unit.dialect.target >= HANDLERS_COLLECTED_BEFORE_ELSE:
        found.sort(key=lambda each: start_of(each.node))
    index = found.index(declared)
    after = [each for each in found[index:] if each != declared]
    return _implicit(declared) + found[:index], after


def _occurrences(scope: Scope, name: str) -> Iterator[Occurrence]:
    guessed = _guessed_reads(scope.unit)
    for item in scope.trace:
        if type(item) is ast.Name:
            is_super = item.id == "super" and name == "__class__" and scope.type == s.FUNCTION
            # The compiler turns a read of `__debug__` into a constant first.
            if (is_super or scope.mangle(item.id) == name != "__debug__") and item not in guessed:
                yield Occurrence(name, s.READ, item, scope)
        elif type(item) is tuple and item[0] == name:
            yield Occurrence(name, item[1], item[2], scope)
        elif type(item) is Scope and scope.type == s.FUNCTION and name in scope.bound:
            yield from (
                each
                for inner in item.walk()
                if name in inner.declared and inner is not inner.walrus_home is scope
                for each in occurrences(inner)
                if each.name == name and each.role == s.WALRUS
            )


def _guessed_reads(unit: Unit) -> set[ast.Name]:
    return {name for node, _, _ in unit.sites if type(node) is Broken for name in node.reads}


def _implicit(declared: Occurrence) -> list[Occurrence]:
    """What the compiler does with the name, though the text does not say so."""
    scope, name = declared.scope, declared.name
    if name == "__type_params__" and scope.type == s.CLASS:
        parameters = getattr(scope.node, "type_params", ())
        return [Occurrence(name, s.ASSIGN, each, scope) for each in parameters[:1]]
    return []


def is_declared_both_ways(declared: Occurrence, context: Context) -> bool:
    scope = declared.scope
    if scope.declared[declared.name] == s.GLOBAL | s.NONLOCAL:
        return True
    # A `global` anywhere in the file also declares the name in the module's own scope.
    is_nonlocal_at_top = scope.type == s.MODULE and declared.role == s.NONLOCAL
    return is_nonlocal_at_top and context.ask(_is_declared_global, declared.name)


def _is_declared_global(view: View, name: str) -> bool:
    scopes = (scope for scopes in view.module.declarers.values() for scope in scopes)
    return any(scope.declared.get(name, 0) & s.GLOBAL for scope in scopes)


def unopposed_nonlocals(site: Site, context: Context) -> Iterator[Occurrence]:
    """The names that the compiler goes on to look for in the enclosing scopes."""
    for declared in declared_by(site):
        if not obstacle(declared, context) and not is_declared_both_ways(declared, context):
            yield declared


def is_unreachable_nonlocal(declared: Occurrence) -> bool:
    owner = declared.scope.enclosing_owner(declared.name)
    return declared.role == s.NONLOCAL and owner.type == s.MODULE


def module_binds(view: View, name: str) -> bool:
    return view.module.binds(name)
