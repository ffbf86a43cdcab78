"""The names that a line which does not parse seems to read and to bind."""

import ast
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, TypeVar

from scope_ls.syntax.recovery.logical_lines import HEADERS
from scope_ls.syntax.scanning import OPENERS, Token
from scope_ls.syntax.source import utf8

Node = TypeVar("Node", bound=ast.AST)

_ASSIGNS = frozenset(f"{sign}=" for sign in ["", "**", "//", "<<", ">>", *"+-*/%&|^@"])
_COMPREHENSIONS: dict[str, Any] = {"(": ast.GeneratorExp, "[": ast.ListComp, "{": ast.SetComp}
_NOTHING = Token("", 0, 0, 0)


class Guess:
    """Gathers the names of one or more logical lines. Its nodes have the file's line numbers."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.reads: list[ast.expr] = []
        self.binds: list[ast.Name] = []
        self.declarations: list[ast.stmt] = []

    def add(self, tokens: list[Token], is_header: bool = False) -> None:
        first = tokens[0].text if tokens else ""
        if first in HEADERS or first == "async":
            header, tokens = split_header(tokens)
            self._names(header, set())
        elif is_header or (first in ("case", "match") and tokens[-1].text == ":"):
            header, tokens = split_header(tokens)
            header = header[first in ("case", "match") :]
            self._names(header, _captures(header) if first == "case" else set())
        for statement in _split(tokens, ";"):
            texts = [token.text for token in statement]
            if texts[0] in ("global", "nonlocal"):
                self._declare(statement)
            elif "import" in texts or texts[0] == "from":
                self.binds += [self._name(token, ast.Store()) for token in _imported(statement)]
            else:
                self._names(statement, _targets(statement))

    def place(self, node: Node, first: Token, last: Token | None = None) -> Node:
        last = last or first
        vars(node).update(
            lineno=first.line,
            col_offset=self._offset(first.line, first.column),
            end_lineno=last.line,
            end_col_offset=self._offset(last.line, last.column + len(last.text)),
        )
        return node

    def parameters(self, tokens: list[Token]) -> ast.arguments:
        """Of those that share a name, the first."""
        by_name = {spelling(token): token for token in reversed(tokens)}
        nodes = [self.place(ast.arg(name), token) for name, token in reversed(by_name.items())]
        return ast.arguments([], nodes, None, [], [], None, [])

    def _offset(self, line: int, column: int) -> int:
        text = self.lines[line - 1]
        return column if text.isascii() else len(utf8(text[:column]))

    def _name(self, token: Token, context: ast.expr_context) -> ast.Name:
        node = self.place(ast.Name(spelling(token), context), token)
        vars(node)["guessed"] = True
        return node

    def _declare(self, tokens: list[Token]) -> None:
        if names := [token for token in tokens if token.is_name]:
            kind = ast.Global if tokens[0].text == "global" else ast.Nonlocal
            node = kind([spelling(name) for name in names])
            vars(node)["guessed"] = True
            self.declarations.append(node)

    def _names(self, tokens: list[Token], targets: set[Token]) -> None:
        targets |= _bound_in_passing(tokens) | set(_loop_targets(tokens, 0))
        self.binds += [self._name(token, ast.Store()) for token in sorted(targets, key=_start)]
        reads = set(_variables(tokens)) - targets
        for inner in _inner_scopes(tokens):
            if inner[0].text == "lambda" or any(token.text == "for" for token in inner):
                self.reads.append(self._inner_scope(inner, reads))
            elif inner[0] in reads:
                self.reads.append(self._name(inner[0], ast.Load()))

    def _inner_scope(self, tokens: list[Token], reads: set[Token]) -> ast.expr:
        """One lambda or comprehension, with the variables of any that are within it."""
        own = [*_lambda_parameters(tokens), *_loop_targets(tokens, None)]
        reads = reads.intersection(tokens).difference(own)

        def group(members: set[Token], context: ast.expr_context) -> ast.expr:
            names: list[ast.expr] = [self._name(t, context) for t in sorted(members, key=_start)]
            return self.place(ast.Tuple(names, context), tokens[0], tokens[-1])

        if tokens[0].text == "lambda":
            node: ast.expr = ast.Lambda(self.parameters(own), group(reads, ast.Load()))
        else:
            outside = reads.intersection(_first_iterable(tokens))
            targets, iterable = group(set(own), ast.Store()), group(outside, ast.Load())
            clause = ast.comprehension(targets, iterable, [], 0)
            node = _COMPREHENSIONS[tokens[0].text](group(reads - outside, ast.Load()), [clause])
        return self.place(node, tokens[0], tokens[-1])


def spelling(token: Token) -> str:
    return unicodedata.normalize("NFKC", token.text)


def split_header(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    """A header, and the statements that follow its colon."""
    colon = next((i for i, t in enumerate(tokens) if t.text == ":" and not t.depth), len(tokens))
    return tokens[:colon], tokens[colon + 1 :]


def _start(token: Token) -> tuple[int, int]:
    return token.line, token.column


def _in_context(tokens: list[Token]) -> Iterator[tuple[Token, Token, Token]]:
    """Each token, between the one before and the one after."""
    return zip([_NOTHING, *tokens], tokens, [*tokens[1:], _NOTHING], strict=False)


def _split(tokens: list[Token], separator: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def _variables(tokens: list[Token]) -> Iterator[Token]:
    """The names, but for attributes and the keywords of calls."""
    for before, token, after in _in_context(tokens):
        is_keyword = token.depth and after.text == "=" and before.text in ("(", ",")
        if token.is_name and before.text != "." and not is_keyword:
            yield token


def _bare_names(tokens: list[Token]) -> Iterator[Token]:
    """The names that a list of targets binds: not those of attributes, subscripts and calls."""
    trailer = None
    for before, token, after in _in_context(tokens):
        if trailer is not None and token.depth > trailer:
            continue
        is_trailer = token.text in ("(", "[") and (before.is_name or before.text in OPENERS)
        trailer = token.depth if is_trailer else None
        if token.is_name and before.text != "." and after.text not in (".", "(", "["):
            yield token


def _targets(tokens: list[Token]) -> set[Token]:
    """What an assignment, an annotation or `del` binds."""
    if tokens[0].text == "del":
        return set(_bare_names(tokens))
    # A line that ends in a comma is more likely a stray argument.
    if tokens[-1].text == "," and not tokens[-1].depth:
        return set()
    # Of two operands side by side, the first may have lost its `=`, unless it is Python 2's.
    is_beside = len(tokens) > 1 and (tokens[1].is_name or tokens[1].text[0] in "0123456789'\"")
    end = int(is_beside and tokens[0].text not in ("print", "exec"))
    for index, token in enumerate(tokens):
        if token.depth:
            continue
        if token.text in _ASSIGNS or (token.text == ":" and not end):
            end = index
        if token.text in (":", "lambda", "return", "raise", "assert", "yield"):
            break
    return set(_bare_names(tokens[:end]))


def _captures(tokens: list[Token]) -> set[Token]:
    guard = next((i for i, token in enumerate(tokens) if token.text == "if"), len(tokens))
    return {
        token
        for before, token, after in _in_context(tokens[:guard])
        if token.is_name and token.text != "_"
        if before.text != "." and after.text not in (".", "(", "=")
    }


def _bound_in_passing(tokens: list[Token]) -> set[Token]:
    return {
        token
        for before, token, after in _in_context(tokens)
        if token.is_name and before.text != "." and after.text != "."
        if before.text in ("as", "def", "class") or after.text == ":="
    }


def _imported(tokens: list[Token]) -> Iterator[Token]:
    texts = [token.text for token in tokens]
    is_plain = texts[0] == "import"
    start = texts.index("import") + 1 if "import" in texts else len(["from", "module"])
    for part in _split(tokens[start:], ","):
        names = [t for before, t, _ in _in_context(part) if t.is_name and before.text != "."]
        # Where a comma is missing, each name counts. One before `as` is not bound.
        renamed = {token for token, after in pairwise(part) if after.text == "as"}
        if is_plain and any(token.text == "as" for token in part) and len(names) > 1:
            names = names[1:]
        yield from (name for name in names if name not in renamed or name is names[-1])


def _loop_targets(tokens: list[Token], depth: int | None) -> Iterator[Token]:
    """The names between `for` and `in`, at one depth or at any."""
    start = None
    for index, token in enumerate([*tokens, _NOTHING]):
        if start is not None and token.text in ("in", ""):
            yield from _bare_names(tokens[start:index])
            start = None
        elif token.text == "for" and depth in (None, token.depth):
            start = index + 1


def _lambda_parameters(tokens: list[Token]) -> Iterator[Token]:
    depth = None
    for before, token in pairwise([_NOTHING, *tokens]):
        if token.text == "lambda":
            depth = token.depth
        elif token.depth == depth and token.text == ":":
            depth = None
        elif token.depth == depth and token.is_name and before.text in ("lambda", ",", "*", "**"):
            yield token


def _first_iterable(tokens: list[Token]) -> list[Token]:
    """That of a comprehension, which is evaluated outside it."""
    depth = tokens[0].depth + 1
    marks = [i for i, t in enumerate(tokens) if t.depth == depth and t.text in ("for", "if", "in")]
    marks = marks[[tokens[index].text for index in marks].index("for") + 1 :]
    return tokens[marks[0] : marks[1] if len(marks) > 1 else None] if marks else []


def _inner_scopes(tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens of each outermost lambda or comprehension together, and each other by itself."""
    comprehensions, brackets = set(), {}
    for token in tokens:
        if token.text in _COMPREHENSIONS:
            brackets[token.depth] = token
        elif token.text == "for" and token.depth - 1 in brackets:
            comprehensions.add(brackets[token.depth - 1])
    index = 0
    while index < len(tokens):
        first, end = tokens[index], index + 1
        if first.text == "lambda":
            end = _lambda_end(tokens, index)
        elif first in comprehensions:
            while end < len(tokens) and tokens[end].depth > first.depth:
                end += 1
        if first.text != "for":
            yield tokens[index:end]
        index = end


def _lambda_end(tokens: list[Token], start: int) -> int:
    depth, in_body = tokens[start].depth, False
    for index in range(start, len(tokens)):
        token = tokens[index]
        if token.depth < depth or (in_body and token.depth == depth and token.text == ","):
            return index
        in_body |= token.depth == depth and token.text == ":"
    return len(tokens)
