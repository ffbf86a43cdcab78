"""The blocks of a tree as they stood before a change, and what of them can be kept."""

import ast
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter
from typing import Any, NamedTuple

from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.layout import first_word, is_joined, margin, next_code
from scope_ls.syntax.nodes import Broken, FunctionNode
from scope_ls.syntax.shifting import last_line
from scope_ls.syntax.source import Change
from scope_ls.syntax.tree import blocks

_own_line = attrgetter("lineno")


class Block(NamedTuple):
    """Its methods take and give the file's line numbers, in the text from before the change."""

    statements: list[Any]
    owner: Any
    unit: Unit
    lines: list[str]

    @property
    def start(self) -> int:
        """The index of the first statement that is written in the block."""
        return int(bool(self.statements) and _is_header(self.statements[0]))

    @property
    def is_nested(self) -> bool:
        """False for an `elif`, which the tree has inside the `if` before it."""
        is_nested: bool = self.statements[self.start].col_offset != self.owner.col_offset
        return is_nested

    def first_line(self, statement: Any) -> int:
        if not getattr(statement, "decorator_list", None):
            return self.unit.line(statement)
        line = self.unit.line(statement.decorator_list[0])
        while line > 1 and first_word(self.lines[line - 1]) != "@":
            line -= 1
        return line

    def last_line(self, statement: Any) -> int:
        line: int = statement.end_lineno + self.unit.offset
        return line

    def index_at(self, line: int) -> int:
        """That of the first statement which does not end above the line."""
        return bisect_left(self.statements, line - self.unit.offset, key=last_line)

    def begins_line(self, statement: Any) -> bool:
        line = self.unit.line(statement)
        is_first: bool = statement.col_offset == len(margin(self.lines[line - 1]))
        return is_first and not is_joined(self.lines, self.first_line(statement))

    def has_begun_by(self, line: int) -> bool:
        """The blank lines before its first statement count as the block's."""
        if self.start == len(self.statements):
            return False
        first = self.first_line(self.statements[self.start])
        return line >= first or not any(self.lines[n].strip() for n in range(line - 1, first - 1))


def blocks_around(module: Module, lines: list[str], change: Change) -> Iterator[Block]:
    """From the module's inward. The lines after a statement count as those of its last block."""
    block: Block | None = Block(module.tree.body, None, module.skeleton, lines)
    line = min(change.first, change.last)
    while block:
        yield block
        statements, unit = block.statements, block.unit
        index = bisect_right(statements, line - unit.offset, key=_own_line) - 1
        if index < 0:
            return
        owner = statements[index]
        if unit is module.skeleton and isinstance(owner, FunctionNode):
            unit = module.functions[owner]
            owner = unit.node
        block = None
        for inner in reversed(blocks(owner)):
            if (candidate := Block(inner, owner, unit, lines)).has_begun_by(change.first):
                block = candidate
                break


class Unchanged:
    """The statements within a block that a change left alone."""

    def __init__(self, block: Block, change: Change, changed_through: int) -> None:
        self._block = block
        self._change = change
        self.changed_through = changed_through
        self.has_function_bodies = isinstance(block.unit.node, FunctionNode)

    def statement_at(self, line: int) -> tuple[ast.stmt, int] | None:
        first, last, growth = self._change
        if first <= line <= last + growth:
            return None
        growth = growth if line >= first else 0
        if not (statement := self._find(self._block, line - growth)):
            return None
        end, lines = self._block.last_line(statement), self._block.lines
        # The line after a statement decides that it ends there.
        if (line < first <= next_code(lines, end + 1)) or is_joined(lines, end + 1):
            return None
        return statement, end + growth

    def _find(self, block: Block, line: int) -> Any:
        """The statement that has this line and its others to itself."""
        index = block.index_at(line)
        found = block.statements[index : index + 3]
        if found and type(found[0]) is Broken:
            del found[0]  # it may only say that the next is wrongly indented
        if not found or block.first_line(found[0]) > line:
            return None
        statement, inner = found[0], blocks(found[0])
        if block.first_line(statement) == line:
            shares_line = len(found) > 1 and found[1].lineno <= statement.end_lineno
            is_broken = type(statement) is Broken or (inner and _is_header(inner[0][0]))
            return (
                None if shares_line or is_broken or not block.begins_line(statement) else statement
            )
        if isinstance(statement, FunctionNode) and not self.has_function_bodies:
            return None
        for statements in inner:
            if block.last_line(statements[-1]) >= line:
                return self._find(block._replace(statements=statements), line)
        return None


def _is_header(statement: ast.stmt) -> bool:
    return type(statement) is Broken and statement.is_header
