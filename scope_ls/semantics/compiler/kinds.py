"""What the target's bytecode says about one occurrence of a name.

An answer depends on the occurrence's unit, and beyond it only on which builtins the module hides,
which names any scope declares `global`, and which functions capture a type parameter.
"""

import ast
from itertools import pairwise

from scope_ls.semantics.compiler.resolve import (
    CELL,
    DECLARED_GLOBAL,
    FREE,
    IMPLICIT_GLOBAL,
    LOCAL,
    is_inlined,
    is_only_text,
    is_variable_annotation,
    unit_blocks,
)
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.versions import INLINED_COMPREHENSIONS
from scope_ls.syntax.tree import ancestors

GLOBAL = "global"
BUILTIN = "builtin"
KINDS = (LOCAL, CELL, FREE, GLOBAL, BUILTIN)

_NO_INSTRUCTION = s.GLOBAL | s.NONLOCAL | s.BARE_ANNOTATION | s.PARAMETER | s.GUESSED


def kind_of(module: Module, occurrence: Occurrence) -> str:
    """One of `KINDS`. A name that is never compiled gets the kind that it would have."""
    return kind_in(module, occurrence.scope, occurrence.name)


def kind_in(module: Module, scope: Scope, name: str) -> str:
    """The kind that every occurrence of the (mangled) name has in this scope."""
    storage = _storage(scope, name)
    if storage == LOCAL:
        if scope.type != s.MODULE:
            return LOCAL
    elif storage in (CELL, FREE):
        return storage
    if name not in module.builtins or not module.is_builtin(name):
        return GLOBAL
    # An annotation scope looks in its class first, though the compiler calls that lookup global.
    return GLOBAL if scope.owner(name).type == s.CLASS else BUILTIN


def instruction_of(module: Module, occurrence: Occurrence) -> str | None:
    """The family of the instruction, such as `LOAD_FAST`; of `x += 1`, the store.

    None for a declaration, a parameter, and code that is never compiled.
    """
    name, role, _, scope = occurrence
    if role & _NO_INSTRUCTION or name == "__debug__" or not _is_compiled(occurrence):
        return None
    storage = _storage(scope, name)
    code = unit_blocks(scope.unit)[scope].code.scope
    if scope.type == s.MODULE and name in declared_globals(module):
        storage = DECLARED_GLOBAL
    if storage in (CELL, FREE):
        place = "DEREF"
    elif storage == LOCAL:
        place = "NAME" if scope.type in (s.MODULE, s.CLASS) else "FAST"
    elif storage == IMPLICIT_GLOBAL and (code.type == s.MODULE or scope.type == s.CLASS):
        place = "NAME"
    else:
        place = "GLOBAL"
    if role != s.READ:
        return f"DELETE_{place}" if role == s.DELETE else f"STORE_{place}"
    if place == "DEREF" and (scope.type == s.CLASS or scope.visible_class):
        is_old = module.options.target < INLINED_COMPREHENSIONS
        return "LOAD_CLASSDEREF" if is_old else "LOAD_FROM_DICT_OR_DEREF"
    if storage == IMPLICIT_GLOBAL and scope.visible_class:
        return "LOAD_FROM_DICT_OR_GLOBALS"
    return f"LOAD_{place}"


def declared_globals(module: Module) -> set[str]:
    """The names that an inner scope declares `global`, which holds for the module's code too."""
    return {
        name
        for scopes in module.declarers.values()
        for scope in scopes
        for name, declared in scope.declared.items()
        if declared & s.GLOBAL
    }


def _storage(scope: Scope, name: str) -> str:
    block = unit_blocks(scope.unit)[scope]
    storage = block.storage_of(name)
    is_unseen = name not in block.storage and name not in s.CLASS_CELLS
    if storage is None or is_unseen or (scope.type in s.SEES_CLASS and is_only_text(scope)):
        return _would_be_storage(scope, name)
    if storage == LOCAL and not scope.unit.scope.parent:
        while block.parent and block.storage.get(name) == FREE:
            block = block.parent
        if block.scope.type == s.TYPE_PARAMETERS and _a_function_captures(block.scope, name):
            return CELL
    return storage


def _would_be_storage(scope: Scope, name: str) -> str:
    """For a name that the compiler does not see: as if it were read in the code around it."""
    owner = scope.owner(name)
    if owner.type == s.MODULE:
        return IMPLICIT_GLOBAL
    while scope is not owner and scope.parent:
        if scope.type not in (s.ANNOTATION, s.QUOTED) and not is_inlined(scope):
            return FREE
        scope = scope.parent
    if owner.type in (s.ANNOTATION, s.QUOTED) or name not in owner.bound:
        return LOCAL
    return _storage(owner, name)


def _a_function_captures(owner: Scope, name: str) -> bool:
    """The skeleton's blocks outlive edits to functions, so they cannot hold this answer."""
    pending = owner.children
    while pending:
        scope = pending.pop()
        if scope.unit is owner.unit:
            pending += scope.children
        elif name in unit_blocks(scope.unit)[scope].free and scope.enclosing_owner(name) is owner:
            return True
    return False


def _is_compiled(occurrence: Occurrence) -> bool:
    node, scope = occurrence.node, occurrence.scope
    if hasattr(node, "guessed"):
        return False
    while scope.parent:
        if is_only_text(scope) or (is_variable_annotation(scope) and not scope.node.simple):
            return False
        if scope.type == s.FUNCTION and _is_in_annotation(node, scope):
            return False
        if scope.type in (s.FUNCTION, s.CLASS):
            break
        scope = scope.parent
    return True


def _is_in_annotation(node: ast.AST, function: Scope) -> bool:
    path = [node, *ancestors(function.node, node)]
    return any(type(up) is ast.AnnAssign and up.annotation is down for down, up in pairwise(path))
