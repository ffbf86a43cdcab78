"""The four lists of names in each code object that the target's compiler makes."""

import ast
from typing import NamedTuple

from scope_ls.semantics.compiler.code_objects import definitions, order
from scope_ls.semantics.compiler.code_objects.emitter import Code, Emitter
from scope_ls.semantics.compiler.resolve import CELL, FREE, Block, Blocks, is_only_text
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.versions import CELLS_AMONG_LOCALS

__all__ = ["CodeNames", "code_names", "definitions", "order"]

# The cell in which a generic class gets the value of its `__type_params__`.
_TYPE_PARAMS = ".type_params"


class CodeNames(NamedTuple):
    varnames: tuple[str, ...] = ()
    cellvars: tuple[str, ...] = ()
    freevars: tuple[str, ...] = ()
    names: tuple[str, ...] = ()


def code_names(blocks: Blocks) -> dict[Block, CodeNames]:
    """For a whole module's blocks. Those that are inlined or never compiled have no entry."""
    emitter = Emitter(blocks)
    emitter.visit(emitter.block.scope.node)
    return {code.block: _lists(code) for code in emitter.finished}


def _lists(code: Code) -> CodeNames:
    if is_only_text(code.block.scope):
        return CodeNames(tuple(code.varnames))
    return CodeNames(tuple(code.varnames), _cellvars(code), _freevars(code), tuple(code.names))


def _cellvars(code: Code) -> tuple[str, ...]:
    block = code.block
    cells = {name for name, storage in block.storage.items() if storage == CELL}
    cells |= block.inlined_cells
    if block.scope.type == s.TYPE_PARAMETERS and type(block.scope.node) is ast.ClassDef:
        cells.add(_TYPE_PARAMS)
    ordered = [*sorted(cells), *sorted(block.added_cells)]
    if block.scope.unit.dialect.target >= CELLS_AMONG_LOCALS:
        ordered = [name for name in code.varnames if name in ordered] + ordered
    return tuple(dict.fromkeys(ordered))


def _freevars(code: Code) -> tuple[str, ...]:
    block = code.block
    free = {name for name, storage in block.storage.items() if storage == FREE}
    if block.scope.type == s.CLASS or block.scope.visible_class:
        # A class passes a cell on to its methods even if it has a variable of the same name.
        free |= block.free
    if block.scope.type == s.CLASS and getattr(block.scope.node, "type_params", None):
        free.add(_TYPE_PARAMS)
    return (*sorted(free), *code.added_free)
