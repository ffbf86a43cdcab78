"""Building a tree from text that may be broken, one logical line at a time.

The parser reads each line, and we nest them by their indentation. What a line becomes depends
only on the block that it is in and on the text from there on, so the work can begin at any
statement. Runs of clean statements and statements of an earlier tree are only short cuts.
"""

import ast
from typing import Any, Protocol

from scope_ls.syntax.clean_runs import parse_run, run_end
from scope_ls.syntax.guessing import Guess
from scope_ls.syntax.layout import (
    CLAUSES,
    DEFINITIONS,
    Indent,
    indent_at,
    is_prose,
    margin,
    next_code,
    starts_definition,
    word_at,
)
from scope_ls.syntax.logical_lines import LogicalLine, read_line, swallowed_end, with_continuations
from scope_ls.syntax.nodes import Fault
from scope_ls.syntax.single_lines import SIMPLE, body_of, missing_block_message, parse_line
from scope_ls.syntax.source import Span, utf8
from scope_ls.syntax.stand_ins import OPENING, StandIns, intended_keyword

_FOLLOWERS = {
    "if": ("elif", "else"),
    "elif": ("elif", "else"),
    "for": ("else",),
    "while": ("else",),
    "try": ("except", "finally"),
    "except": ("except", "else", "finally"),
}
_MIXED_TABS = "inconsistent use of tabs and spaces in indentation"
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


class Builder:
    """Its nodes have lines that count from `origin`."""

    def __init__(
        self, lines: list[str], start: int, origin: int = 0, earlier: Earlier | None = None
    ) -> None:
        self.lines = lines
        self.origin = origin
        self.depth = 0
        self.reaches: dict[int, int] = {}
        """For each line where something is amiss, the last line that had a say in its node."""
        self.unsure: int | None = None
        """A line that only a parse of the whole file can judge."""
        self._earlier = earlier
        self._stand_ins = StandIns(lines, origin)
        self._suspect = 0
        self._end = (0, 0)
        self._pass(start - 1)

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

    def _pass(self, last: int) -> None:
        self.line = next_code(self.lines, last + 1)
        self.indent = indent_at(self.lines, self.line)

    def _read(self) -> LogicalLine:
        if self.lines[self.line - 1].strip() == "\\":
            self.unsure = self.line  # it takes its indentation from the lines below
        return read_line(self.lines, self.line, len(self.lines))

    def _ended(self, statement: Any, line: int | None = None) -> None:
        line = line or statement.end_lineno + self.origin
        self._end = line - self.origin, block_end(self.lines[line - 1], statement)

    def _amiss(self, first: int, reach: int = 0) -> None:
        """Call once the cursor has passed the text, since the next line has a say too."""
        self.reaches[first] = max(reach, self.line, self.reaches.get(first, 0))

    def _fault(self, message: str, line: int, is_knock_on: bool = False) -> Fault:
        text = self.lines[line - 1]
        return Fault(message, Span(line, len(margin(text)), line, len(text)), is_knock_on)

    def _reused(self) -> list[ast.stmt]:
        if not self._earlier or word_at(self.lines, self.line) in CLAUSES:
            return []
        if not (found := self._earlier.statement_at(self.line)):
            return []
        statement, last = found
        if indent_at(self.lines, next_code(self.lines, last + 1)).width > self.indent.width:
            return []
        self._ended(statement, last)
        self._pass(last)
        return [statement]

    def _clean_run(self) -> list[ast.stmt]:
        first = self.line
        limit = first + _RUN_LINES
        if self._earlier:
            limit = self._earlier.changed_through
            limit = min(limit, first + _RUN_LINES) if self._suspect else limit
        if first <= self._suspect:
            limit = min(limit, self._suspect - 1)
        if not (last := run_end(self.lines, first, limit)):
            return []
        statements = parse_run(self.lines, first, last, self.origin)
        if isinstance(statements, int):
            self._suspect = statements
            return []
        if statements:
            self._ended(statements[-1])
            self._pass(last)
        return statements

    def _statement(self, outer: int) -> list[ast.stmt]:
        """`outer` is the width of the block that it belongs to."""
        line = self._read()
        keyword = line.keyword
        if keyword == "@":
            return self._decorated(line, outer)
        if keyword in OPENING or (keyword == "match" and line.ends_in_colon):
            return [self._compound(line, keyword, outer)]
        parsed = parse_line(self.lines, line, SIMPLE, self.origin)
        if isinstance(parsed, Fault):
            return self._unknown(line, parsed._replace(is_knock_on=keyword in CLAUSES), outer)
        self._pass(line.last)
        if parsed.body:
            self._ended(parsed.body[-1])
        return list(parsed.body)

    def _unknown(self, line: LogicalLine, fault: Fault, outer: int) -> list[ast.stmt]:
        """A line that does not parse, and does not begin as a header does."""
        below = next_code(self.lines, line.last + 1)
        may_be_header = line.ends_in_colon or line.keyword in CLAUSES or line.keyword == "match"
        if may_be_header and indent_at(self.lines, below).width > self.indent.width:
            keyword = intended_keyword(line, word_at(self.lines, below))
            return [self._compound(line, keyword, outer, fault)]
        guess, last = Guess(self.lines), line.last
        guess.add(line.tokens)
        if line.in_string:
            last = swallowed_end(self.lines, line)
            fault = parse_line(self.lines, line._replace(last=last), SIMPLE, 0)
            self._guess_in_string(guess, line.last, last)
        return self._set_aside(line.first, last, line.reach, guess, fault)

    def _guess_in_string(self, guess: Guess, after: int, last: int) -> None:
        while (number := next_code(self.lines, after + 1)) <= last:
            after = number
            if not is_prose(self.lines[number - 1]):
                line = read_line(self.lines, number, last)
                guess.add(line.tokens)
                after = line.last

    def _set_aside(
        self, first: int, last: int, reach: int, guess: Guess, fault: Fault
    ) -> list[ast.stmt]:
        statements = self._stand_ins.statements(first, last, guess, fault)
        self._ended(statements[-1])
        self._pass(last)
        self._amiss(first, reach)
        return statements

    def _astray(self, indent: Indent, floor: int) -> list[ast.stmt]:
        """Lines with the wrong indentation. Only a definition among them is still analysed.

        The others may have lost their header, and with it their parameters or their loop.
        """
        first, width = self.line, self.indent.width
        fault = self._fault(_indentation_message(width, indent.width), first, is_knock_on=True)
        if not starts_definition(self.lines[first - 1]):
            return self._skip(indent, floor, fault, past_definitions=False)
        statements = (width >= indent.width and self._reused()) or self._statement(indent.width)
        if width < indent.width:
            self._amiss(first)
        return [self._stand_ins.broken(first, first, fault), *statements]

    def _skip(
        self, indent: Indent, floor: int, fault: Fault, past_definitions: bool
    ) -> list[ast.stmt]:
        """Set aside this line, and those up to the next that has the block's indentation."""
        first, guess, reach = self.line, Guess(self.lines), 0
        while True:
            line = self._read()
            guess.add(line.tokens)
            reach = max(reach, line.reach)
            self._pass(line.last)
            if self.indent == indent or self.indent.width <= floor:
                break
            if not past_definitions and starts_definition(self.lines[self.line - 1]):
                break
        return self._set_aside(first, line.last, reach, guess, fault)

    def _decorated(self, line: LogicalLine, outer: int) -> list[ast.stmt]:
        indent, read, nodes = self.indent, [], []
        while self.indent == indent and (line := self._read() if read else line).keyword == "@":
            read.append(line)
            nodes.append(parse_line(self.lines, line, "@", self.origin))
            self._pass(line.last)
        faults = [node for node in nodes if isinstance(node, Fault)]
        if self.indent == indent and line.keyword in DEFINITIONS and not faults:
            definition = self._compound(line, line.keyword, outer)
            definition.decorator_list = nodes
            return [definition]
        guess, reach = Guess(self.lines), max(each.reach for each in (*read, line))
        for decorator in read:
            guess.add(decorator.tokens)
        fault = faults[0] if faults else self._fault("invalid syntax", read[-1].first)
        return self._set_aside(read[0].first, read[-1].last, reach, guess, fault)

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
            node.end_lineno, node.end_col_offset = self._end
        return statement

    def _attach(self, chain: list[Any], word: str, outer: int) -> None:
        line, statement, fault = self._read(), chain[-1], None
        if word == "except":
            is_star = [token.text for token in line.tokens[1:2]] == ["*"]
            if is_star and not statement.handlers:
                statement.__class__ = ast.TryStar
            elif is_star != (type(statement) is ast.TryStar):
                fault = self._fault(_MIXED_HANDLERS, line.first)
        clause = self._clause(line, word, outer, fault)
        if word == "except":
            clause.end_lineno, clause.end_col_offset = self._end
            statement.handlers.append(clause)
        elif word == "elif":
            statement.orelse = [clause]
            chain.append(clause)
        else:
            setattr(statement, "orelse" if word == "else" else "finalbody", clause.body)

    def _lacks_handler(self, statement: Any, first: int, indent: Indent) -> None:
        fault = self._fault("expected 'except' or 'finally' block", self._blamed(first, indent))
        last = self._end[0] + self.origin
        broken = self._stand_ins.broken(last, last, fault)
        broken.is_header = True
        broken.col_offset = broken.end_col_offset = self._end[1]
        statement.finalbody = [broken]
        self._amiss(first)

    def _blamed(self, header: int, indent: Indent) -> int:
        """Where something is missing: the next line if it should have been that, or the header."""
        is_other = self.indent != indent or starts_definition(self.lines[self.line - 1])
        return header if is_other else self.line

    def _clause(self, line: LogicalLine, kind: str, outer: int, fault: Fault | None = None) -> Any:
        """A header and its block."""
        indent = self.indent
        node = fault or parse_line(self.lines, line, kind, self.origin)
        if isinstance(node, Fault):
            line = with_continuations(self.lines, line)
            node = self._stand_ins.header(line, kind, node)
            self._pass(line.last)
            self._amiss(line.first, line.reach)
        else:
            self._pass(line.last)
            if body_of(node):
                self._ended(node.body[-1])
                return node
            self._check_opening(node, line, kind, indent)
        body = body_of(node)
        if body:
            self._ended(body[-1].body[-1] if kind == "match" else body[-1])
        # A definition that is indented too little must not take in its neighbours.
        floor = outer if indent.width < outer < self.indent.width else indent.width
        body += self._inner_block(kind, floor)
        return node

    def _check_opening(self, node: Any, line: LogicalLine, kind: str, indent: Indent) -> None:
        if self.indent.width <= indent.width:
            message = missing_block_message(self.lines, line, kind)
            is_clause = word_at(self.lines, self.line) in CLAUSES
            fault = self._fault(message, line.first if is_clause else self._blamed(line.first, indent))
        elif self.indent.characters <= indent.characters:
            fault = self._fault(_MIXED_TABS, self.line)
        else:
            return
        self._stand_ins.mark(node, self._stand_ins.broken(line.first, line.last, fault))
        self._amiss(line.first)

    def _inner_block(self, kind: str, floor: int) -> list[Any]:
        if self.indent.width <= floor:
            return []
        earlier = self._earlier
        if kind == "def" and earlier and not earlier.has_function_bodies:
            self._earlier = None
        self.depth += 1
        body: list[Any]
        if self.depth > _MOST_LEVELS:
            self.unsure = self.line
            fault = self._fault("too many levels of indentation", self.line)
            body = self._skip(Indent(floor, -1), floor, fault, past_definitions=True)[-1:]
            body = [self._stand_ins.case(body[0])] if kind == "match" else body
        else:
            body = self._cases(floor) if kind == "match" else self.block(self.indent, floor)
        self.depth -= 1
        self._earlier = earlier
        return body

    def _cases(self, floor: int) -> list[Any]:
        indent, cases = self.indent, []
        while self.indent.width > floor:
            if self.indent == indent and word_at(self.lines, self.line) == "case":
                cases.append(self._clause(self._read(), "case", indent.width))
                continue
            width = self.indent.width
            is_placed = self.indent == indent
            message = "invalid syntax" if is_placed else _indentation_message(width, indent.width)
            fault = self._fault(message, self.line)
            skipped: Any = self._skip(indent, floor, fault, past_definitions=True)[-1]
            cases.append(self._stand_ins.case(skipped))
        return cases


def block_end(text: str, statement: Any) -> int:
    """The column where a block ends on this line: a semicolon after its last statement counts."""
    column: int = statement.end_col_offset
    if ";" in text and (rest := utf8(text)[column:]).lstrip()[:1] == b";":
        return column + rest.index(b";") + 1
    return column


def _indentation_message(width: int, wanted: int) -> str:
    if width == wanted:
        return _MIXED_TABS
    if width > wanted:
        return "unexpected indent"
    return "unindent does not match any outer indentation level"
