"""Building a tree from text that may be broken, one logical line at a time.

The parser reads each line, and we nest them by their indentation. What a rightly indented line
becomes depends only on the text from there on, so the work can begin at any such statement. Runs
of clean statements, and statements of an earlier tree, are short cuts to the same result.
"""

import ast
from typing import Any, Protocol

from scope_ls.syntax.layout import (
    CLAUSES,
    DEFINITIONS,
    Indent,
    indent_at,
    next_code,
    starts_definition,
    word_at,
)
from scope_ls.syntax.nodes import Fault
from scope_ls.syntax.recovery.clean_runs import parse_run, run_end
from scope_ls.syntax.recovery.cursor import MIXED_TABS, Cursor
from scope_ls.syntax.recovery.logical_lines import LogicalLine, with_continuations
from scope_ls.syntax.recovery.single_lines import SIMPLE, body_of, missing_block_message, parse_line
from scope_ls.syntax.recovery.stand_ins import OPENING, intended_keyword

_FOLLOWERS = {
    "if": ("elif", "else"),
    "elif": ("elif", "else"),
    "for": ("else",),
    "while": ("else",),
    "try": ("except", "finally"),
    "except": ("except", "else", "finally"),
}
_MIXED_HANDLERS = "cannot have both 'except' and 'except*' on the same 'try'"
_RUN_LINES = 80
_MOST_LEVELS = 99
_MOST_BRANCHES = 1_000


class Earlier(Protocol):
    """The tree from before an edit."""

    changed_through: int
    """The last line that must be parsed again."""
    has_function_bodies: bool

    def statement_at(self, line: int) -> tuple[ast.stmt, int] | None:
        """The unchanged statement that now begins on this line, and the line where it now ends."""


class Builder(Cursor):
    """`depth` is the number of blocks around the first line."""

    def __init__(
        self,
        lines: list[str],
        start: int = 1,
        origin: int = 0,
        depth: int = 0,
        earlier: Earlier | None = None,
    ) -> None:
        super().__init__(lines, start, origin)
        self._depth = depth
        self._earlier = earlier
        self._suspect = 0
        """The line on which the last run failed."""

    def block(self, indent: Indent, floor: int) -> list[ast.stmt]:
        """The statements up to a line that is indented no more than `floor`."""
        body: list[ast.stmt] = []
        while self.indent.width > floor:
            body += self.step(indent, floor)
        return body

    def step(self, indent: Indent, floor: int) -> list[ast.stmt]:
        """The next statements of a block with that indentation."""
        if self.indent != indent:
            return self._astray(indent, floor)
        return self._reused() or self._clean_run() or self._statement(indent.width)

    def _reused(self) -> list[ast.stmt]:
        found = self._earlier and self._earlier.statement_at(self.line)
        if not found or word_at(self.lines, self.line) in CLAUSES:
            return []
        statement, last = found
        if indent_at(self.lines, next_code(self.lines, last + 1)).width > self.indent.width:
            return []
        self.note_end(statement, last)
        self.move_past(last)
        return [statement]

    def _clean_run(self) -> list[ast.stmt]:
        first = self.line
        limit = self._earlier.changed_through if self._earlier else first + _RUN_LINES
        if self._suspect:
            # Short runs keep the time linear, however many faults there are.
            limit = min(limit, first + _RUN_LINES if first > self._suspect else self._suspect - 1)
        if not (last := run_end(self.lines, first, limit)):
            return []
        statements = parse_run(self.lines, first, last, self.origin)
        if isinstance(statements, int):
            self._suspect = statements
            return []
        if statements:
            self.note_end(statements[-1])
            self.move_past(last)
        return statements

    def _statement(self, outer: int) -> list[ast.stmt]:
        """`outer` is the width of the block that it belongs to."""
        line = self.read()
        keyword = line.keyword
        if keyword == "@":
            return self._decorated(line, outer)
        if keyword in OPENING or (keyword == "match" and line.ends_in_colon):
            return [self._compound(line, keyword, outer)]
        parsed = parse_line(self.lines, line, SIMPLE, self.origin)
        if isinstance(parsed, Fault):
            fault = parsed._replace(is_knock_on=keyword in CLAUSES)
            if intended := self._intended(line):
                return [self._compound(line, intended, outer, fault)]
            return self.skip_string(line) if line.in_string else self.set_aside([line], fault)
        self.move_past(line.last)
        if parsed.body:
            self.note_end(parsed.body[-1])
        return list(parsed.body)

    def _intended(self, line: LogicalLine) -> str | None:
        """The keyword of a header that does not begin with it."""
        below = next_code(self.lines, line.last + 1)
        may_be_header = line.ends_in_colon or line.keyword in CLAUSES or line.keyword == "match"
        if may_be_header and indent_at(self.lines, below).width > self.indent.width:
            return intended_keyword(line, word_at(self.lines, below))
        return None

    def _astray(self, indent: Indent, floor: int) -> list[ast.stmt]:
        """Lines with the wrong indentation. Only a definition among them is still analysed.

        The others may have lost their header, and with it their parameters or their loop.
        """
        first, is_shallow = self.line, self.indent.width < indent.width
        fault = self.fault_of_indentation(indent)
        if not starts_definition(self.lines[first - 1]):
            return self.skip(indent, floor, fault, past_definitions=False)
        statements = (not is_shallow and self._reused()) or self._statement(indent.width)
        if is_shallow:
            self.note_amiss(first)
        self.reaches.setdefault(first, first)
        self.after_block = self.line
        return [self.stand_ins.broken(first, first, fault), *statements]

    def _decorated(self, line: LogicalLine, outer: int) -> list[ast.stmt]:
        indent, read, nodes = self.indent, [], []
        while line.keyword == "@":
            read.append(line)
            nodes.append(parse_line(self.lines, line, "@", self.origin))
            self.move_past(line.last)
            if self.indent != indent:
                break
            line = self.read()
        fault = next((node for node in nodes if isinstance(node, Fault)), None)
        keyword = line.keyword if line.keyword in ("@", *OPENING) else self._intended(line)
        if not fault and keyword and keyword in DEFINITIONS:
            definition = self._compound(line, keyword, outer)
            definition.decorator_list = nodes
            return [definition]
        fault = fault or self._slip(indent)
        fault = fault or self.fault_of_absence(read[-1].first, indent, "invalid syntax")
        return self.set_aside(read, fault, max(line.reach, next_code(self.lines, line.last + 1)))

    def _slip(self, indent: Indent) -> Fault | None:
        """The fault of this line, if it just misses the indentation that would complete another."""
        is_slip = self.indent.width >= 0 and abs(self.indent.width - indent.width) == 1
        return self.fault_of_indentation(indent)._replace(is_knock_on=False) if is_slip else None

    def _compound(
        self, line: LogicalLine, keyword: str, outer: int, fault: Fault | None = None
    ) -> Any:
        first, indent = line.first, self.indent
        chain = [statement := self._clause(line, keyword, outer, fault)]
        followers = _FOLLOWERS.get(keyword, ())
        while self.indent == indent and (word := word_at(self.lines, self.line)) in followers:
            if len(chain) > _MOST_BRANCHES:
                self.unsure = first
                break
            self._attach(chain, word, outer)
            is_else_of_try = word == "else" and keyword == "try"
            followers = ("finally",) if is_else_of_try else _FOLLOWERS.get(word, ())
        if keyword == "try" and not (statement.handlers or statement.finalbody):
            self._lacks_handler(statement, first, indent)
        for node in chain:
            node.end_lineno, node.end_col_offset = self.end
        return statement

    def _attach(self, chain: list[Any], word: str, outer: int) -> None:
        line, statement, fault = self.read(), chain[-1], None
        if word == "except":
            is_star = [token.text for token in line.tokens[1:2]] == ["*"]
            if is_star and not statement.handlers:
                statement.__class__ = ast.TryStar
            elif is_star != (type(statement) is ast.TryStar):
                fault = self.fault_on(line.first, _MIXED_HANDLERS)
        clause = self._clause(line, word, outer, fault)
        if word == "except":
            clause.end_lineno, clause.end_col_offset = self.end
            statement.handlers.append(clause)
        elif word == "elif":
            statement.orelse = [clause]
            chain.append(clause)
        else:
            setattr(statement, "orelse" if word == "else" else "finalbody", clause.body)

    def _lacks_handler(self, statement: Any, first: int, indent: Indent) -> None:
        message = "expected 'except' or 'finally' block"
        fault = self._slip(indent) or self.fault_of_absence(first, indent, message)
        last = self.end[0] + self.origin
        broken = self.stand_ins.broken(last, last, fault)
        broken.is_header = True
        broken.col_offset = broken.end_col_offset = self.end[1]
        statement.finalbody = [broken]
        self.note_amiss(first)

    def _clause(self, line: LogicalLine, kind: str, outer: int, fault: Fault | None = None) -> Any:
        """A header and its block."""
        indent = self.indent
        node = fault or parse_line(self.lines, line, kind, self.origin)
        if isinstance(node, Fault):
            line = with_continuations(self.lines, line)
            node = self.stand_ins.header(line, kind, node)
            self.move_past(line.last)
            self.note_amiss(line.first, line.reach)
        else:
            self.move_past(line.last)
            if body_of(node):
                self.note_end(node.body[-1])
                return node
            self._check_opening(node, line, kind, indent)
        if body := body_of(node):
            self.note_end(body[-1].body[-1] if kind == "match" else body[-1])
        if self.indent.width > indent.width:
            # A definition that is indented too little must not take in its neighbours.
            width = outer if indent.width < outer < self.indent.width else indent.width
            # A line between two levels goes to the nearer.
            body += self._inner_block(kind, (width + self.indent.width - 1) // 2)
            self.after_block = self.line
        return node

    def _check_opening(self, node: Any, line: LogicalLine, kind: str, indent: Indent) -> None:
        if self.indent.width <= indent.width:
            message = missing_block_message(self.lines, line, kind)
            fault = self.fault_of_absence(line.first, indent, message)
            if word_at(self.lines, self.line) in CLAUSES:
                fault = self.fault_on(line.first, message)
        elif self.indent.characters <= indent.characters:
            fault = self.fault_on(self.line, MIXED_TABS)
        else:
            return
        self.stand_ins.mark(node, self.stand_ins.broken(line.first, line.last, fault))
        self.note_amiss(line.first)

    def _inner_block(self, kind: str, floor: int) -> list[Any]:
        if self._depth >= _MOST_LEVELS:
            self.unsure = self.line
            fault = self.fault_on(self.line, "too many levels of indentation")
            broken = self.skip(Indent(floor, -1), floor, fault, past_definitions=True)[-1]
            return [self.stand_ins.case(broken) if kind == "match" else broken]
        earlier = self._earlier
        if kind == "def" and earlier and not earlier.has_function_bodies:
            self._earlier = None
        self._depth += 1
        body = self._cases(floor) if kind == "match" else self.block(self.indent, floor)
        self._depth -= 1
        self._earlier = earlier
        return body

    def _cases(self, floor: int) -> list[Any]:
        indent, cases = self.indent, []
        while self.indent.width > floor:
            if self.indent != indent:
                fault = self.fault_of_indentation(indent)
            elif word_at(self.lines, self.line) != "case":
                fault = self.fault_on(self.line, "invalid syntax")
            else:
                cases.append(self._clause(self.read(), "case", indent.width))
                continue
            broken = self.skip(indent, floor, fault, past_definitions=True)[-1]
            cases.append(self.stand_ins.case(broken))
        return cases
