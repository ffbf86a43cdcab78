"""The compiler's view of the lexical tree: its blocks, and where each keeps each name.

The checker never needs this. It follows CPython's passes closely, because the corners of inlined
comprehensions come from the order of those passes and from no simpler rule.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from scope_ls.semantics.compiler.collection_order import in_collection_order
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.semantics.versions import (
    CLASS_CELL_THROUGH_INLINING,
    INLINED_COMPREHENSIONS,
    LAZY_ANNOTATIONS,
)

# Storages: where a block keeps a name.
LOCAL = "local"
CELL = "cell"
FREE = "free"
IMPLICIT_GLOBAL = "implicit global"
DECLARED_GLOBAL = "declared global"

# The set of the annotated statements that have run, which lazy annotations consult.
CONDITIONAL_ANNOTATIONS = "__conditional_annotations__"


class Block:
    """One scope, or all the lazy variable annotations of one body."""

    __slots__ = (
        "added_cells",
        "bound",
        "children",
        "free",
        "inlined",
        "inlined_cells",
        "parent",
        "scopes",
        "storage",
    )

    def __init__(self, scope: Scope, parent: Block | None) -> None:
        self.scopes = [scope]
        self.parent = parent
        self.children: list[Block] = []
        self.inlined = is_inlined(scope)
        self.storage: dict[str, str] = {}
        """Includes the names of inlined comprehensions, and free names that only pass through."""
        self.bound = set(scope.bound)
        self.free: set[str] = set()
        """The cells that the block needs from outside."""
        self.inlined_cells: set[str] = set()
        self.added_cells: set[str] = set()
        """The cells that the compiler adds to a class or a module, such as `__class__`."""

    @property
    def scope(self) -> Scope:
        return self.scopes[0]

    @property
    def code(self) -> Block:
        """The block whose code object holds this one's instructions."""
        return self.parent.code if self.inlined and self.parent else self

    def storage_of(self, name: str) -> str | None:
        """Where the instructions of this block find the name."""
        inner = self.storage.get(name)
        if not self.inlined or not self.parent:
            return inner
        outer = self.parent.storage_of(name)
        if self.parent.scope.type == s.CLASS:
            return inner or (IMPLICIT_GLOBAL if outer == LOCAL else outer)
        return outer if inner in (None, FREE) or (inner, outer) == (CELL, FREE) else inner


Blocks = dict[Scope, Block]


def unit_blocks(unit: Unit) -> Blocks:
    """The blocks of one unit, kept until its next walk. The skeleton's ignore the functions."""
    if unit.scope not in unit.blocks:
        unit.blocks = _Resolver(unit.scope, is_whole=False).blocks
    return unit.blocks


def module_blocks(module: Scope) -> Blocks:
    """The blocks of all of a module's units, as one tree with the module's first."""
    return _Resolver(module, is_whole=True).blocks


def is_inlined(scope: Scope) -> bool:
    return (
        scope.type == s.COMPREHENSION
        and scope.unit.dialect.target >= INLINED_COMPREHENSIONS
        and not (scope.parent and scope.parent.visible_class)
    )


def is_only_text(scope: Scope) -> bool:
    """Whether the compiler keeps this annotation as a string."""
    if scope.type == s.ANNOTATION:
        return scope.unit.dialect.future_annotations
    return scope.type == s.QUOTED


def is_variable_annotation(scope: Scope) -> bool:
    return scope.type == s.ANNOTATION and type(scope.node) is ast.AnnAssign


class _Resolver:
    def __init__(self, root: Scope, is_whole: bool) -> None:
        self.blocks: Blocks = {}
        self.is_whole = is_whole
        self._resolve(Block(root, None))

    def _resolve(self, block: Block) -> None:
        self.blocks.update(dict.fromkeys(block.scopes, block))
        items = [item for scope in block.scopes for item in self._items(scope)]
        self._adopt_children(block, items)
        for name in self._names(block, items):
            storage = block.storage[name] = self._decide(block, name)
            if storage == FREE:
                block.free.add(name)
        wanted: set[str] = set()
        for child in block.children:
            self._resolve(child)
            if child.inlined:
                wanted |= _inline(child, block)
            elif not is_only_text(child.scope):
                wanted |= child.free
        _supply_cells(block, wanted)

    def _items(self, scope: Scope) -> list[s.TraceItem]:
        """The trace. Sorting it takes a second walk, so we do that only where the order shows."""
        shows_in_slots = self.is_whole and is_inlined(scope)
        if shows_in_slots or any(_hides_a_cell(each, scope) for each in scope.own_children):
            return in_collection_order(scope)
        return scope.trace

    def _adopt_children(self, block: Block, items: list[s.TraceItem]) -> None:
        annotations = None
        for item in items:
            if type(item) is Unit and self.is_whole:
                item = item.scope
            if type(item) is not Scope:
                continue
            if not is_variable_annotation(item):
                block.children.append(Block(item, block))
            elif annotations:
                annotations.scopes.append(item)
            else:
                annotations = Block(item, block)
                block.children.append(annotations)

    def _names(self, block: Block, items: list[s.TraceItem]) -> dict[str, None]:
        """Those that the block itself mentions, in order, and those that the compiler adds."""
        scope = block.scope
        if is_variable_annotation(scope) and scope.parent and scope.parent.type == s.FUNCTION:
            return {}
        names: dict[str, None] = {}
        for item in items:
            if type(item) is s.Binding:
                names[item.name] = None
            elif type(item) is ast.Name:
                names[scope.mangle(item.id)] = None
                if item.id == "super" and scope.type not in (s.MODULE, s.CLASS):
                    names["__class__"] = None
        names.update(dict.fromkeys(scope.bound))  # what comprehensions bind here by walrus
        return names | dict.fromkeys(_add_implicit_names(block))

    def _decide(self, block: Block, name: str) -> str:
        scope = block.scope
        declared = scope.declared.get(name, 0)
        if declared & s.GLOBAL:
            return DECLARED_GLOBAL
        if not declared and name in block.bound:
            return LOCAL
        if visible := scope.visible_class:
            declared = visible.declared.get(name, 0)
            if declared & s.GLOBAL:
                return DECLARED_GLOBAL
            if not declared and name in self.blocks[visible].bound:
                return IMPLICIT_GLOBAL
        return IMPLICIT_GLOBAL if scope.enclosing_owner(name).type == s.MODULE else FREE


def _add_implicit_names(block: Block) -> Iterator[str]:
    """Note what the compiler adds to a block, and yield the names that the block then uses."""
    scope = block.scope
    dialect = scope.unit.dialect
    if scope.visible_class:
        yield "__classdict__"
    if scope.type == s.CLASS and getattr(scope.node, "type_params", None):
        block.bound.add("__type_params__")
        yield "__type_params__"
    if dialect.target < LAZY_ANNOTATIONS or scope.type not in (s.MODULE, s.CLASS):
        return
    inner = [part for child in block.children for part in child.scopes]
    # A method has an annotation scope that sees the class, even if it has no annotations.
    has_methods = scope.type == s.CLASS and any(part.type == s.FUNCTION for part in inner)
    if has_methods and not dialect.future_annotations:
        block.added_cells.add("__classdict__")
    # A class body is sure to run its outermost statements, but a module can be seen half run.
    sure = set(scope.node.body) if scope.type == s.CLASS else set()
    if any(is_variable_annotation(part) and part.node not in sure for part in inner):
        block.added_cells.add(CONDITIONAL_ANNOTATIONS)
        yield CONDITIONAL_ANNOTATIONS


def _hides_a_cell(inner: Scope, scope: Scope) -> bool:
    """Whether inlining brings into the scope a variable that could also be free there."""
    return is_inlined(inner) and (
        any(name in s.CLASS_CELLS or scope.enclosing_owner(name).parent for name in inner.bound)
        or any(_hides_a_cell(child, scope) for child in inner.children)
    )


def _inline(comprehension: Block, block: Block) -> set[str]:
    """Merge a comprehension's names into its parent's. Returns those that still need a cell."""
    wanted, in_class = set(comprehension.free), block.scope.type == s.CLASS
    for name, storage in list(comprehension.storage.items()):
        if storage == CELL or name in comprehension.inlined_cells:
            block.inlined_cells.add(name)
        if in_class and storage == FREE and name in s.CLASS_CELLS:
            storage = IMPLICIT_GLOBAL
            may_pass = block.scope.unit.dialect.target >= CLASS_CELL_THROUGH_INLINING
            if not (may_pass and _is_captured(name, comprehension)):
                wanted.discard(name)
            del comprehension.storage[name]
        if name not in block.storage:
            block.storage[name] = storage
            if name in comprehension.bound:
                block.bound.add(name)
        elif name in block.bound and not in_class and not _is_captured(name, comprehension):
            wanted.discard(name)
    return wanted


def _is_captured(name: str, block: Block) -> bool:
    return any(
        _is_captured(name, child) if child.inlined else child.storage.get(name) == FREE
        for child in block.children
        if not is_only_text(child.scope)
    )


def _supply_cells(block: Block, wanted: set[str]) -> None:
    """Turn the locals that inner blocks want into cells, and pass the other names outward."""
    if block.scope.type == s.CLASS:
        block.added_cells |= wanted & s.CLASS_CELLS
        wanted -= s.CLASS_CELLS
    elif block.scope.type != s.MODULE:
        for name in wanted | block.inlined_cells:
            if block.storage.get(name) == LOCAL:
                block.storage[name] = CELL
                wanted.discard(name)
    for name in sorted(wanted):
        block.storage.setdefault(name, FREE)
    block.free |= wanted
