"""The nodes that take the place of text which does not parse."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from scope_ls.syntax.fragments import parse_fragment
from scope_ls.syntax.layout import CLAUSES, DEFINITIONS, margin
from scope_ls.syntax.nodes import Broken, Fault
from scope_ls.syntax.recovery.guessing import Guess, spelling, split_header
from scope_ls.syntax.recovery.logical_lines import HEADERS, LogicalLine
from scope_ls.syntax.recovery.single_lines import body_of, extract
from scope_ls.syntax.scanning import OPENERS, Token
from scope_ls.syntax.shifting import move
from scope_ls.syntax.source import utf8

OPENING = HEADERS - CLAUSES

_PARAMETER = re.compile(r"(?:^|,|\(\()[\s*]*(\w+)\s*(?:(?=[,:=)])|$)")
# A call stands for the unknown expression: nothing can be concluded about its value.
_TEMPLATES = {
    "if": "if ...():0",
    "elif": "if 0:0\nelif ...():0",
    "else": "if 0:0\nelse:0",
    "for": "for () in ...():0",
    "while": "while ...():0",
    "with": "with ...():0",
    "try": "try:0\nfinally:0",
    "except": "try:0\nexcept ...():0",
    "finally": "try:0\nfinally:0",
    "match": "match ...():\n case _:0",
    "case": "match 0:\n case 0 if ...():0",
    "def": "def _():0",
    "async": "async def _():0",
    "class": "class _:0",
}


class StandIns:
    """Takes the file's line numbers, and makes nodes whose lines count from `origin`."""

    def __init__(self, lines: list[str], origin: int) -> None:
        self.lines = lines
        self.origin = origin

    def statements(self, first: int, last: int, guess: Guess, fault: Fault) -> list[ast.stmt]:
        """The declarations, which decide what names mean in all the scope, then the `Broken`."""
        broken = self.broken(first, last, fault, guess)
        return [*(ast.copy_location(node, broken) for node in guess.declarations), broken]

    def broken(self, first: int, last: int, fault: Fault, guess: Guess | None = None) -> Broken:
        guess = guess or Guess(self.lines)
        node = Broken(guess.reads, guess.binds, fault.moved(-first))
        node.lineno, node.col_offset = first, len(margin(self.lines[first - 1]))
        node.end_lineno, node.end_col_offset = last, len(utf8(self.lines[last - 1]))
        move([node], -self.origin)
        return node

    def header(self, line: LogicalLine, kind: str, fault: Fault) -> Any:
        """A header of the same kind, with a `Broken` first in its block."""
        guess, tokens = Guess(self.lines), line.tokens
        start = _keyword_index(tokens)
        node = self._template("async" if kind == "def" and start else kind, line.first)
        if kind in DEFINITIONS:
            tokens = self._sign(node, line, guess)
        elif kind != "if" and line.keyword not in HEADERS:
            tokens = [tokens[0]._replace(text=kind), *tokens[1:]]  # it may be misspelt
        guess.add(tokens, is_header=True)
        self.mark(node, self.broken(line.first, line.last, fault, guess))
        return node

    def mark(self, header: Any, broken: Broken) -> None:
        broken.is_header = True
        body_of(header).append(self.case(broken) if type(header) is ast.Match else broken)

    def case(self, broken: Any) -> Any:
        """Only cases can stand in a `match` statement."""
        case = self._template("case", broken.lineno + self.origin)
        self.mark(case, broken)
        return case

    def _template(self, kind: str, line: int) -> Any:
        header = extract(parse_fragment(_TEMPLATES[kind]), kind)
        body_of(header).clear()
        line, column = line - self.origin, len(margin(self.lines[line - 1]))
        place = {"lineno": line, "end_lineno": line, "col_offset": column, "end_col_offset": column}
        for node in ast.walk(header):
            if hasattr(node, "lineno"):
                vars(node).update(place)
        return header

    def _sign(self, node: Any, line: LogicalLine, guess: Guess) -> list[Token]:
        """Give a definition its name and its parameters. Returns the tokens that are left."""
        tokens = line.tokens[_keyword_index(line.tokens) :]
        named = len(tokens) > 1 and tokens[1].is_name
        node.name = spelling(tokens[named]) if tokens[named].text.isidentifier() else "_"
        tokens = tokens[named + 1 :]
        generic = _type_parameters(tokens)
        own = []
        if type(node) is not ast.ClassDef:
            own = _parameters(tokens)
            if _is_unbalanced(tokens):
                own += self._hidden_parameters(line)
            node.args = guess.parameters(own)
            move([node.args], -self.origin)
        if generic and (type_variable := getattr(ast, "TypeVar", None)):
            node.type_params = [guess.place(type_variable(spelling(t)), t) for t in generic]
            move(node.type_params, -self.origin)
        taken = {(token.line, token.column) for token in (*generic, *own)}
        return [token for token in tokens if (token.line, token.column) not in taken]

    def _hidden_parameters(self, line: LogicalLine) -> Iterator[Token]:
        """A bracket or a quote that is left open hides those after it from the scanner."""
        for number in range(line.first, line.last + 1):
            for match in _PARAMETER.finditer(self.lines[number - 1].partition("#")[0]):
                if (token := Token(match[1], number, match.start(1), 1)).is_name:
                    yield token


def intended_keyword(line: LogicalLine, first_in_block: str) -> str:
    """What a line that ends in a colon, and has a block under it, was meant to begin with."""
    from difflib import get_close_matches

    tokens = line.tokens[_keyword_index(line.tokens) :]
    word = tokens[0].text
    if first_in_block == "case":
        return "match"
    if word in CLAUSES or word in ("case", "match"):
        return "if"
    run_together = [keyword for keyword in DEFINITIONS if word.startswith(keyword)]
    if close := run_together or get_close_matches(word, sorted(HEADERS), 1, 0.74):
        return close[0] if close[0] in OPENING else "if"
    is_signature = tokens[0].is_name and tokens[1].text == "(" and tokens[-2].text == ")"
    return "def" if is_signature else "if"


def _keyword_index(tokens: list[Token]) -> int:
    """1 if `async`, or what is left of it, comes first."""
    return len(tokens) > 1 and (tokens[0].text == "async" or tokens[1].text == "def")


def _is_unbalanced(tokens: list[Token]) -> bool:
    texts = [token.text for token in tokens]
    return any(texts.count(closer) != texts.count(opener) for closer, opener in OPENERS.items())


def _type_parameters(tokens: list[Token]) -> list[Token]:
    if not tokens or tokens[0].text != "[":
        return []
    end = next((i for i, t in enumerate(tokens[1:], 1) if not t.depth or t.text == "("), None)
    return list({spelling(token): token for token in _listed_names(tokens[:end])}.values())


def _parameters(tokens: list[Token]) -> list[Token]:
    tokens, _ = split_header(tokens)
    texts = [token.text for token in tokens]
    start = texts.index("(") if texts[:1] == ["["] and "(" in texts else 0
    return _listed_names(tokens[start : texts.index("->") if "->" in texts else None])


def _listed_names(tokens: list[Token]) -> list[Token]:
    """The names that begin an item of a list, even where the comma before one is missing."""
    names, before, in_value = [], ",", False
    for token in tokens:
        if token.depth > 1:
            continue
        follows_item = before in OPENERS or before[0] in "'\"" or before[0].isdigit()
        if token.is_name and (not in_value or follows_item or Token(before, 0, 0, 0).is_name):
            names.append(token)
            in_value = False
        elif token.text in (":", "=", ","):
            in_value = token.text != ","
        before = token.text
    return names
