"""Where a `break`, `continue` or `return` goes, and what runs on the way."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from scope_ls.engine.document import Document
from scope_ls.ide.outline import scope_at
from scope_ls.ide.wording import describe, listing
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.scope import Frame, Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.nodes import BreakLevels, FunctionNode
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import LOOPS, ancestors, blocks, own_statements, start_line, start_of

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
    unit, loops = scope.unit, []
    if word == "return" and scope.type != s.FUNCTION:
        yield "`return` has no function to leave."
        return
    if word != "return":
        around = [frame for frame in frames if frame.kind == s.IN_LOOP]
        levels = (node.levels or len(around)) if type(node) is BreakLevels else 1
        if not 0 < levels <= len(around):
            yield f"`{word}` has {'too few loops' if around else 'no loop'} around it."
            return
        frames = frames[: frames.index(around[levels - 1])]
        loops = [frame.node for frame in around[:levels]]
    aim = _aim(word, scope, loops)
    rivals: list[str] = []
    for index, frame in enumerate(frames):
        final = frame.node.finalbody if frame.kind == s.BEFORE_FINALLY else []
        rivals += [f"the `{_word(each)}` on line {unit.line(each)}" for each in _exits(final)]
        if _always_leaves(final):
            yield f"`{word}` is called off: {listing(rivals, last=' or ')} takes its place."
            yield _on_the_way(unit, frames[: index + 1])
            return
    unless = f", unless {listing(rivals, last=' or ')} takes its place" if rivals else ""
    if word == "break":
        destination, ended = _after(unit, loops[-1])
        yield f"`break` {aim}, and {destination}{unless}."
        if skipped := [_clause(unit, "else", loop.orelse) for loop in loops if loop.orelse]:
            yield f"It skips {listing(skipped)}."
    else:
        ended = []
        yield f"`{word}` {aim}{unless}."
    if steps := _on_the_way(unit, frames + ended):
        yield steps
    if any(frame.kind == s.IN_FINALLY for frame in frames):
        yield "It leaves a `finally` block, which drops any exception or result under way."
    if any(frame.kind == s.IN_STAR_HANDLER for frame in frames):
        yield "It may not leave an `except*` block."


def _aim(word: str, scope: Scope, loops: list[Any]) -> str:
    if word == "return":
        return f"{'ends the generator of' if scope.yields else 'leaves'} {describe(scope)}"
    named = listing([_loop(scope.unit, loop) for loop in loops])
    return f"starts the next pass of {named}" if word == "continue" else f"leaves {named}"


def _loop(unit: Unit, node: ast.AST) -> str:
    return f"the `{'while' if type(node) is ast.While else 'for'}` loop on line {unit.line(node)}"


def _word(node: ast.stmt) -> str:
    return "break" if isinstance(node, ast.Break) else type(node).__name__.lower()


def _exits(block: list[ast.stmt]) -> list[ast.stmt]:
    """The statements that may leave a `finally` block, and so drop what was under way."""
    found = [each for each in own_statements(block) if type(each) is ast.Raise]
    for node, frame in _jumps(block, None):
        is_in_loop = frame and any(each.kind == s.IN_LOOP for each in frame.outward())
        if type(node) is ast.Return or not is_in_loop:
            found.append(node)
    return sorted(found, key=start_of)


def _always_leaves(block: list[ast.stmt]) -> bool:
    """False where we cannot tell."""
    return any(
        isinstance(node, ast.Return | ast.Break | ast.Continue | ast.Raise)
        or (type(node) is ast.If and _always_leaves(node.body) and _always_leaves(node.orelse))
        for node in block
    )


def _after(unit: Unit, statement: Any) -> tuple[str, list[Frame]]:
    """Where control goes once a statement is over, and the blocks that end on the way there."""
    ended: list[Frame] = []
    proviso, runs = "", partial(_has_code, unit)
    parent: Any
    for parent in ancestors(unit.node, statement):
        if type(parent) in (ast.ExceptHandler, ast.match_case):
            continue
        block = next(each for each in blocks(parent) if statement in each)
        following = block[block.index(statement) + 1 :]
        if not any(map(runs, following)) and isinstance(parent, ast.Try | ast.TryStar):
            handler = next((each for each in parent.handlers if each.body is block), None)
            if block is parent.finalbody:
                proviso = ", if no exception or jump is waiting for the `finally` block to end"
            elif handler:
                ended.append(Frame(s.IN_HANDLER, handler, None))
                following = parent.finalbody
                if type(parent) is ast.TryStar:
                    proviso = ", if no exception is left for another `except*`"
            else:
                following = parent.orelse * (block is parent.body) + parent.finalbody
        if upcoming := next(filter(runs, following), None):
            line = start_line(upcoming) + unit.offset
            # The statement that parts a notebook's cells is ours.
            is_between_cells = line in unit.source.cell_starts
            destination = "then the cell ends" if is_between_cells else f"goes on at line {line}"
            return destination + proviso, ended
        if isinstance(parent, LOOPS) and block is parent.body:
            return f"goes back to {_loop(unit, parent)}{proviso}", ended
        if isinstance(parent, ast.With | ast.AsyncWith):
            ended.append(Frame(s.IN_WITH, parent, None))
        elif isinstance(parent, FunctionNode):
            return f"then function `{parent.name}` ends{proviso}", ended
        statement = parent
    return f"then the module ends{proviso}", ended


def _has_code(unit: Unit, statement: ast.stmt) -> bool:
    if type(statement) is ast.AnnAssign and statement.simple and not statement.value:
        return not unit.scope.parent
    return not isinstance(statement, ast.Global | ast.Nonlocal)


def _on_the_way(unit: Unit, frames: Iterable[Frame]) -> str:
    steps = list(_steps(unit, frames))
    return f"On the way, {listing(steps, last=', then ')}." if steps else ""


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
