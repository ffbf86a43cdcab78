"""The state of a dry run of code generation, which emits nothing but names."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from scope_ls.semantics.compiler.resolve import CELL, FREE, LOCAL, Block, Blocks
from scope_ls.semantics.scopes import scope as s

Visit = TypeVar("Visit", bound=Callable[..., None])

_VISITS: dict[str, Callable[[Emitter, Any], None]] = {}


def emits(*type_names: str) -> Callable[[Visit], Visit]:
    """Register a visit. A node without one has its fields visited in order."""

    def register(visit: Visit) -> Visit:
        _VISITS.update(dict.fromkeys(type_names, visit))
        return visit

    return register


class Code:
    """A code object in the making. Its dictionaries are ordered sets."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self.varnames: dict[str, None] = {}
        self.names: dict[str, None] = {}
        self.added_free: list[str] = []
        """Free variables that the resolve pass does not know of."""
        self.exits: list[list[ast.stmt] | None] = []
        """What a jump would leave: a `finally` body, emptied once emitted, or None for a loop."""
        self.lazy_annotations: list[ast.AnnAssign] = []


class Emitter:
    def __init__(self, blocks: Blocks) -> None:
        self.block = next(iter(blocks.values()))
        self.target, self.future_annotations = self.block.scope.unit.dialect
        self.code = Code(self.block)
        self.finished = [self.code]
        # The tree around a unit holds its header, which an edit leaves with a stale body or none.
        self.blocks = {
            (scope.type, scope.unit.header if scope is scope.unit.scope else scope.node): block
            for scope, block in blocks.items()
        }

    def visit(self, *nodes: Any) -> None:
        """Visit nodes and lists of them. Other values of a node's fields are passed over."""
        for node in nodes:
            if type(node) is list:
                self.visit(*node)
            elif visit := _VISITS.get(type(node).__name__):
                visit(self, node)
            elif isinstance(node, ast.AST):
                self.visit(*[getattr(node, field, None) for field in node._fields])

    def variable(self, name: str) -> None:
        """Load, store or delete a variable."""
        scope = self.block.scope
        name = scope.mangle(name)
        storage = self.block.storage_of(name)
        if storage == LOCAL and scope.type not in (s.MODULE, s.CLASS):
            self.slots(name)
        elif storage not in (CELL, FREE):
            self.code.names[name] = None

    def attribute(self, name: str) -> None:
        self.code.names[self.block.scope.mangle(name)] = None

    def slots(self, *names: str) -> None:
        self.code.varnames.update(dict.fromkeys(names))

    @contextmanager
    def entering(self, scope_type: str, node: ast.AST) -> Iterator[Code]:
        """Emit into the block that the node opens."""
        outer = self.block, self.code
        self.block = self.blocks[scope_type, node]
        if not self.block.inlined:
            self.code = Code(self.block)
            self.finished.append(self.code)
        yield self.code
        self.block, self.code = outer
