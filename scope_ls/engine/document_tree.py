"""Keeping a module's tree equal to what a fresh parse of its text would give.

After a change, the innermost block around it is built again from the statement that was touched,
until the builder meets a statement of the old tree or the old end of the block. If it meets
neither, the change reaches further, and the next block out is tried.
"""

import ast
from copy import copy
from typing import Any, NamedTuple

from scope_ls.engine.document_blocks import Block, Unchanged, blocks_around
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.layout import (
    CLAUSES,
    FLUSH,
    LONE_BACKSLASH,
    Indent,
    indent_at,
    is_joined,
    may_open_string,
    next_code,
    word_at,
)
from scope_ls.syntax.nodes import FunctionNode
from scope_ls.syntax.recovery.builder import Builder
from scope_ls.syntax.shifting import shift
from scope_ls.syntax.source import CELL_MARKER, Change
from scope_ls.syntax.tree import block_end, blocks


class Update(NamedTuple):
    function: Unit | None
    """The one that holds the change."""
    has_new_skeleton: bool
    """Its statements or its cells changed, and not only their lines."""


class _Rebuilt(NamedTuple):
    replaced: slice
    statements: list[ast.stmt]
    builder: Builder


class EditedTree:
    def __init__(self, module: Module, reaches: dict[int, int]) -> None:
        self._module = module
        self._reaches = reaches
        self._old_lines = list(module.source.lines)

    def update(self, change: Change) -> Update | None:
        """Follow a change of the source. None if the whole text must be parsed again."""
        source = self._module.source
        lines = source.lines
        changed = lines[change.first - 1 : change.last + change.growth]
        # A byte order mark is legal on the first line alone.
        moves_mark = change.first == 1 and "\ufeff" in lines[0][:1] + self._old_lines[0][:1]
        if (moves_mark and change.growth) or "\0" in "".join(changed):
            return None
        reached = self._widened(change, changed)
        path = list(blocks_around(self._module, self._old_lines, reached))
        while not (rebuilt := self._rebuild(path, reached)):
            path.pop()
        is_broken = self._reaches or rebuilt.builder.reaches
        if rebuilt.builder.unsure or (is_broken and source.lines_matching(LONE_BACKSLASH)):
            return None
        gone = self._old_lines[change.first - 1 : change.last]
        self._old_lines[change.first - 1 : change.last] = changed
        self._commit(path, reached, rebuilt)
        has_new_cells = any(map(CELL_MARKER.match, gone + changed))
        if path[-1].unit is not self._module.skeleton:
            return Update(path[-1].unit, has_new_cells)
        is_spliced = bool(rebuilt.statements) or rebuilt.replaced.start < rebuilt.replaced.stop
        return Update(None, has_new_cells or is_spliced)

    def _widened(self, change: Change, changed: list[str]) -> Change:
        """Take in the broken text above that looked at the changed lines, or that they may end."""
        if not self._reaches:
            return change
        may_end_string = _has_triple_quotes(changed)
        firsts = [
            first
            for first, reach in self._reaches.items()
            if reach >= change.first
            or (may_end_string and _has_triple_quotes(self._old_lines[first - 1 : reach]))
        ]
        return change._replace(first=min([change.first, *firsts]))

    def _rebuild(self, path: list[Block], change: Change) -> _Rebuilt | None:
        """Build the innermost of the blocks again, if the change stays within it."""
        block, lines = path[-1], self._module.source.lines
        if not (bounds := _bounds(block)) or bounds[1] <= change.last:
            return None
        indent, end = bounds[0], bounds[1] + change.growth
        if not (restart := _restart(block, change, lines, indent, end)):
            return None
        start, line = restart
        unchanged = Unchanged(block, change, _changed_through(block, change))
        depth = sum(outer.is_nested for outer in path[1:])
        builder = Builder(lines, line, block.unit.offset, depth, unchanged)
        statements: list[ast.stmt] = []
        while builder.indent.width >= indent.width:
            stop = _rejoined(block, change, builder.line) if builder.indent == indent else None
            if stop is not None:
                return _Rebuilt(slice(start, stop), statements, builder)
            statements += builder.step(indent, indent.width - 1)
        rest = slice(start, len(block.statements))
        return _Rebuilt(rest, statements, builder) if builder.line == end else None

    def _commit(self, path: list[Block], change: Change, rebuilt: _Rebuilt) -> None:
        block, module = path[-1], self._module
        (first, last, growth), unit = change, block.unit
        if growth:

            def function_moved(header: FunctionNode) -> None:
                module.functions[header].offset += growth

            if unit is not module.skeleton:
                shift(unit.node.body, last - unit.offset, growth)
            shift(module.tree.body, last, growth, function_moved)
        is_at_end = rebuilt.replaced.stop == len(block.statements)
        block.statements[rebuilt.replaced] = rebuilt.statements
        if growth or is_at_end:
            for outer in reversed(path[1:]):
                _set_ends(outer, module.source.lines)
        kept = {
            line + growth * (line > last): reach + growth * (line > last)
            for line, reach in self._reaches.items()
            if not first <= line <= last
        }
        self._reaches = kept | rebuilt.builder.reaches


def detach(unit: Unit) -> None:
    """Give a function a node of its own, whose lines stay put while its header's are shifted."""
    if unit.node is unit.header:
        unit.node = unit.scope.node = copy(unit.header)


def _has_triple_quotes(lines: list[str]) -> bool:
    return any('"""' in line or "'''" in line for line in lines)


def _is_indented(block: Block) -> bool:
    """False for the rest of a header's line, and for an `elif`."""
    first = block.statements[block.start]
    own, outer = block.first_line(first), block.unit.line(block.owner)
    is_deeper = indent_at(block.lines, own).width > indent_at(block.lines, outer).width
    return is_deeper and block.begins_line(first)


def _bounds(block: Block) -> tuple[Indent, int] | None:
    """A block's indentation, and the first line of code after it."""
    if block.owner is None:
        return FLUSH, len(block.lines) + 1
    if not _is_indented(block):
        return None
    indent = indent_at(block.lines, block.first_line(block.statements[block.start]))
    return indent, next_code(block.lines, block.last_line(block.statements[-1]) + 1)


def _restart(
    block: Block, change: Change, lines: list[str], indent: Indent, end: int
) -> tuple[int, int] | None:
    """The index and the line from which to build: where no statement above is affected."""
    statements, index, line = block.statements, block.index_at(change.first), change.first
    if index < len(statements):
        line = min(line, block.first_line(statements[index]))
    while index > block.start:
        above = block.last_line(statements[index - 1])
        code = next_code(lines, line)
        found = indent_at(lines, code)
        if code != end and found.width < indent.width:
            return None
        is_new = code == end or (found == indent and word_at(lines, code) not in CLAUSES)
        if (
            is_new
            and above < line
            and not (is_joined(lines, line) or may_open_string(lines, above))
        ):
            return index, line
        index -= 1
        line = block.first_line(statements[index])
    if block.owner is None:
        return 0, 1
    is_same = indent_at(lines, next_code(lines, line)) == indent and not is_joined(lines, line)
    return (index, line) if is_same and index == block.start else None


def _changed_through(block: Block, change: Change) -> int:
    """A simple statement is parsed whole, however few of its lines changed."""
    last = change.last
    for statement in block.statements[(index := block.index_at(last)) : index + 1]:
        if block.first_line(statement) <= last and not blocks(statement):
            last = block.last_line(statement)
    return last + change.growth


def _rejoined(block: Block, change: Change, line: int) -> int | None:
    """The index of the old statement below the change that now begins on this line."""
    line -= change.growth
    if line <= change.last or is_joined(block.lines, line):
        return None
    index = block.index_at(line)
    is_there = index < len(block.statements) and block.first_line(block.statements[index]) == line
    return index if is_there else None


def _set_ends(block: Block, lines: list[str]) -> None:
    """The owner of a block, and each of its handlers, ends where its last statement does."""
    unit, owner = block.unit, block.owner
    node: Any
    for node in (*getattr(owner, "handlers", ()), owner):
        last = blocks(node)[-1][-1]
        node.end_lineno = last.end_lineno
        node.end_col_offset = block_end(lines[block.last_line(last) - 1], last)
    if owner is unit.node:
        unit.header.end_lineno = block.last_line(owner)
        unit.header.end_col_offset = owner.end_col_offset
