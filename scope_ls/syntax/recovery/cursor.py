"""A place in text that may be broken, and the ways to get past lines that cannot be used."""

import ast
from typing import Any

from scope_ls.syntax.layout import (
    LONE_BACKSLASH,
    Indent,
    indent_at,
    is_prose,
    margin,
    next_code,
    starts_definition,
)
from scope_ls.syntax.nodes import Fault
from scope_ls.syntax.recovery.guessing import Guess
from scope_ls.syntax.recovery.logical_lines import LogicalLine, read_line, swallowed_end
from scope_ls.syntax.recovery.single_lines import SIMPLE, parse_line
from scope_ls.syntax.recovery.stand_ins import StandIns
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import block_end

MIXED_TABS = "inconsistent use of tabs and spaces in indentation"


class Cursor:
    """It stands on a line of code, or past the last. Its nodes' lines count from `origin`."""

    line: int
    indent: Indent

    def __init__(self, lines: list[str], start: int, origin: int) -> None:
        self.lines = lines
        self.origin = origin
        self.stand_ins = StandIns(lines, origin)
        self.reaches: dict[int, int] = {}
        """For each line where something is amiss, the last line that had a say in its node."""
        self.unsure: int | None = None
        """A line that only a parse of the whole file can judge."""
        self.end = (0, 0)
        """Where the last statement ended, as a node would have it."""
        self.after_block = 0
        """The line that ended the last indented block."""
        self.move_past(start - 1)

    def move_past(self, last: int) -> None:
        self.line = next_code(self.lines, last + 1)
        self.indent = indent_at(self.lines, self.line)

    def read(self) -> LogicalLine:
        if LONE_BACKSLASH.match(self.lines[self.line - 1]):
            self.unsure = self.line
        return read_line(self.lines, self.line, len(self.lines))

    def note_end(self, statement: Any, line: int | None = None) -> None:
        line = line or statement.end_lineno + self.origin
        self.end = line - self.origin, block_end(self.lines[line - 1], statement)

    def note_amiss(self, first: int, reach: int = 0) -> None:
        """Call after moving past the text, since the next line has a say too."""
        self.reaches[first] = max(reach, self.line, self.reaches.get(first, 0))

    def fault_on(self, line: int, message: str, is_knock_on: bool = False) -> Fault:
        text = self.lines[line - 1]
        return Fault(message, Span(line, len(margin(text)), line, len(text)), is_knock_on)

    def fault_of_absence(self, header: int, indent: Indent, message: str) -> Fault:
        """Blames this line if it stands where the missing one should, and else the header."""
        is_other = self.indent != indent or starts_definition(self.lines[self.line - 1])
        return self.fault_on(header if is_other else self.line, message)

    def fault_of_indentation(self, wanted: Indent) -> Fault:
        message = "unindent does not match any outer indentation level"
        if self.indent.width == wanted.width:
            message = MIXED_TABS
        elif self.indent.width > wanted.width and self.line != self.after_block:
            message = "unexpected indent"
        return self.fault_on(self.line, message, is_knock_on=True)

    def set_aside(self, read: list[LogicalLine], fault: Fault, reach: int = 0) -> list[ast.stmt]:
        """Move past these lines, and keep only their names."""
        guess = Guess(self.lines)
        for line in read:
            guess.add(line.tokens)
        first, last = read[0].first, read[-1].last
        statements = self.stand_ins.statements(first, last, guess, fault)
        self.note_end(statements[-1])
        self.move_past(last)
        self.note_amiss(first, max(reach, *(line.reach for line in read)))
        return statements

    def skip_string(self, line: LogicalLine) -> list[ast.stmt]:
        """Set aside a string that is never closed. It may have swallowed code."""
        read, last = [line], swallowed_end(self.lines, line)
        while (number := next_code(self.lines, read[-1].last + 1)) <= last:
            prose = LogicalLine(number, number, [], number)
            is_text = is_prose(self.lines[number - 1])
            read.append(prose if is_text else read_line(self.lines, number, last))
        fault = parse_line(self.lines, line._replace(last=last), SIMPLE, 0)
        return self.set_aside(read, fault)

    def skip(
        self, indent: Indent, floor: int, fault: Fault, past_definitions: bool
    ) -> list[ast.stmt]:
        """Set aside this line, and those up to the next that has the block's indentation."""
        read = []
        while True:
            read.append(self.read())
            self.move_past(read[-1].last)
            if self.indent == indent or self.indent.width <= floor:
                break
            if not past_definitions and starts_definition(self.lines[self.line - 1]):
                break
        return self.set_aside(read, fault)
