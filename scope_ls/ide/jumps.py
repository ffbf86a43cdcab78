"""Where a `break`, `continue` or `return` goes, and what runs on the way."""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import Any

from scope_ls.engine.document import Document
from scope_ls.ide.outline import scope_at
from scope_ls.ide.wording import describe, listing
from scope_ls.semantics import scope as s
from scope_ls.semantics.scope import Frame, Scope
from scope_ls.semantics.unit import Unit
from scope_ls.syntax.nodes import BreakLevels, FunctionNode
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import LOOPS

_JUMP_WORD = re.compile(r"\b(?:break|continue|return)\b")
_HAS_BODY = (s.MODULE, s.CLASS, s.FUNCTION)


def explain_jump(document: Document, line: int, column: int) -> tuple[Span, list[str]] | None:
    """The keyword at this place and the facts about it, if it is one that jumps."""
    for word in _JUMP_WORD.finditer(document.source.line(line)):
        if word.start() <= column <= word.end():
            scope = scope_at(document, line, word.start())
            # The word may also be in a string or a comment.
            for node, frame in _jumps(scope.node.body if scope.type in _HAS_BODY else [], None):
                if scope.unit.span(node)[:2] == (line, word.start()):
                    facts = _facts(word[0], node, scope, list(frame.outward()) if frame else [])
                    return Span(line, word.start(), line, word.end()), list(facts)
    return None


def _jumps(body: list[Any], frame: Frame | None) -> Iterator[tuple[Any, Frame | None]]:
    """Each jump in one scope's statements, with the blocks around it."""
    for node in body:
        if isinstance(node, ast.Break | ast.Continue | ast.Return):
            yield node, frame
        elif isinstance(node, ast.Try | ast.TryStar):
            guarded = Frame(s.BEFORE_FINALLY, node, frame) if node.finalbody else frame
            yield from _jumps(node.body + node.orelse, guarded)
            kind = s.IN_HANDLER if type(node) is ast.Try else s.IN_STAR_HANDLER
            for handler in node.handlers:
                yield from _jumps(handler.body, Frame(kind, handler, guarded))
            yield from _jumps(node.finalbody, Frame(s.IN_FINALLY, node, frame))
        elif isinstance(node, LOOPS):
            yield from _jumps(node.body, Frame(s.IN_LOOP, node, frame))
            yield from _jumps(node.orelse, frame)
        elif isinstance(node, ast.With | ast.AsyncWith):
            yield from _jumps(node.body, Frame(s.IN_WITH, node, frame))
        elif not isinstance(node, FunctionNode | ast.ClassDef):
            for field in ("body", "orelse", "cases"):
                yield from _jumps(getattr(node, field, []), frame)


def _facts(word: str, node: Any, scope: Scope, frames: list[Frame]) -> Iterator[str]:
    unit = scope.unit
    if word == "return":
        yield _return_target(scope)
    else:
        loops = [frame for frame in frames if frame.kind == s.IN_LOOP]
        levels = (node.levels or len(loops)) if type(node) is BreakLevels else 1
        if not 0 < levels <= len(loops):
            yield f"`{word}` has {'too few loops' if loops else 'no loop'} around it."
            return
        frames = frames[: frames.index(loops[levels - 1])]
        yield from _loop_target(word, unit, [loop.node for loop in loops[:levels]])
    if steps := list(_steps(unit, frames)):
        yield f"On the way, {listing(steps, last=', then ')}."
    if any(frame.kind == s.IN_FINALLY for frame in frames):
        yield "It leaves a `finally` block, which drops any exception or result under way."
    if any(frame.kind == s.IN_STAR_HANDLER for frame in frames):
        yield "It may not leave an `except*` block."


def _return_target(scope: Scope) -> str:
    if scope.type != s.FUNCTION:
        return "`return` has no function to leave."
    return f"`return` {'ends the generator of' if scope.yields else 'leaves'} {describe(scope)}."


def _loop_target(word: str, unit: Unit, loops: list[Any]) -> Iterator[str]:
    named = listing(
        [
            f"the `{'while' if type(loop) is ast.While else 'for'}` loop on line {unit.line(loop)}"
            for loop in loops
        ]
    )
    if word == "continue":
        yield f"`continue` starts the next pass of {named}."
        return
    yield f"`break` leaves {named}, and goes on after line {unit.span(loops[-1]).end_line}."
    skipped = [_clause(unit, "else", loop.orelse) for loop in loops if loop.orelse]
    if skipped:
        yield f"It skips {listing(skipped)}."


def _steps(unit: Unit, frames: Iterable[Frame]) -> Iterator[str]:
    for kind, node, _ in frames:
        if kind == s.IN_WITH:
            keyword = "async with" if type(node) is ast.AsyncWith else "with"
            yield f"the `{keyword}` on line {unit.line(node)} exits"
        elif kind == s.BEFORE_FINALLY:
            yield f"{_clause(unit, 'finally', node.finalbody)} runs"
        elif kind == s.IN_HANDLER:
            clean_up = f"unbinds `{node.name}`" if node.name else "clears its exception"
            yield f"the `except` on line {unit.line(node)} {clean_up}"


def _clause(unit: Unit, keyword: str, body: list[ast.stmt]) -> str:
    """`ast` gives `else` and `finally` no position."""
    start = unit.line(body[0])
    opens = re.compile(rf"\s*{keyword}\b").match
    line = next((line for line in range(start, 0, -1) if opens(unit.source.line(line))), start)
    return f"the `{keyword}` block on line {line}"
