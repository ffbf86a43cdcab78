"""Where a `break`, `continue` or `return` goes, and what runs on the way."""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import Any

from scope_ls.engine.document import Document
from scope_ls.ide.outline import scope_at
from scope_ls.ide.wording import describe, listing
from scope_ls.semantics.flow.jumps import Route, route_of
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.scope import Frame, Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.nodes import BreakLevels
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import own_statements, start_line

_JUMP_WORD = re.compile(r"\b(?:break|continue|return)\b")
_PROVISOS = {
    s.IN_FINALLY: ", if no exception or jump is waiting for the `finally` block to end",
    s.IN_STAR_HANDLER: ", if no exception is left for another `except*`",
}
_HAS_BODY = (s.MODULE, s.CLASS, s.FUNCTION)


def explain_jump(document: Document, line: int, column: int) -> tuple[Span, list[str]] | None:
    """The keyword at this place and the facts about it, if it is one that jumps."""
    for word in _JUMP_WORD.finditer(document.source.line(line)):
        if word.start() <= column <= word.end():
            scope = scope_at(document, line, word.start())
            # The word may also be in a string or a comment.
            for node in own_statements(scope.node.body if scope.type in _HAS_BODY else []):
                is_jump = isinstance(node, ast.Break | ast.Continue | ast.Return)
                if is_jump and scope.unit.span(node)[:2] == (line, word.start()):
                    facts = _facts(View(document.analysis.module), node, scope)
                    return Span(line, word.start(), line, word.end()), list(facts)
    return None


def _facts(view: View, node: Any, scope: Scope) -> Iterator[str]:
    unit, word = scope.unit, _word(node)
    if word == "return" and scope.type != s.FUNCTION:
        yield "`return` has no function to leave."
        return
    route = route_of(view, scope, node)
    levels = (node.levels or len(route.loops)) if type(node) is BreakLevels else 1
    if word != "return" and not 0 < levels <= len(route.loops):
        yield f"`{word}` has {'too few loops' if route.loops else 'no loop'} around it."
        return
    loops = route.loops[:levels]
    rivals = (
        listing(
            [f"the `{_word(each)}` on line {unit.line(each)}" for each in route.rivals], last=" or "
        )
        if route.rivals
        else ""
    )
    if route.is_called_off:
        yield f"`{word}` is called off: {rivals} takes its place."
        yield _on_the_way(unit, route.left)
        return
    aim, unless = _aim(word, scope, loops), rivals and f", unless {rivals} takes its place"
    if word == "break":
        yield f"`break` {aim}, and {_destination(scope, route)}{unless}."
        if skipped := [_clause(unit, "else", loop.orelse) for loop in loops if loop.orelse]:
            yield f"It skips {listing(skipped)}."
    else:
        yield f"`{word}` {aim}{unless}."
    if steps := _on_the_way(unit, route.left + route.ended):
        yield steps
    if any(frame.kind == s.IN_FINALLY for frame in route.left):
        yield "It leaves a `finally` block, which drops any exception or result under way."
    if any(frame.kind == s.IN_STAR_HANDLER for frame in route.left):
        yield "It may not leave an `except*` block."


def _aim(word: str, scope: Scope, loops: list[Any]) -> str:
    if word == "return":
        return f"{'ends the generator of' if scope.yields else 'leaves'} {describe(scope)}"
    named = listing([_loop(scope.unit, loop) for loop in loops])
    return f"starts the next iteration of {named}" if word == "continue" else f"leaves {named}"


def _loop(unit: Unit, node: ast.AST) -> str:
    return f"the `{'while' if type(node) is ast.While else 'for'}` loop on line {unit.line(node)}"


def _word(node: ast.stmt) -> str:
    return "break" if isinstance(node, ast.Break) else type(node).__name__.lower()


def _destination(scope: Scope, route: Route) -> str:
    unit = scope.unit
    provisos = [_PROVISOS[frame.kind] for frame in route.ended if frame.kind in _PROVISOS]
    if route.next_statement:
        line = start_line(route.next_statement) + unit.offset
        # The statement that parts a notebook's cells is ours.
        is_between_cells = line in unit.source.cell_starts
        text = "then the cell ends" if is_between_cells else f"goes on at line {line}"
    elif route.next_loop:
        text = f"goes back to {_loop(unit, route.next_loop)}"
    else:
        text = (
            f"then function `{scope.host.name}` ends"
            if scope.host.parent
            else "then the module ends"
        )
    return text + "".join(provisos[-1:])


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
        elif kind in (s.IN_HANDLER, s.IN_STAR_HANDLER):
            clean_up = f"unbinds `{node.name}`" if node.name else "clears its exception"
            yield f"the `except` on line {unit.line(node)} {clean_up}"


def _clause(unit: Unit, keyword: str, body: list[ast.stmt]) -> str:
    """`ast` gives `else` and `finally` no position."""
    start = unit.line(body[0])
    opens = re.compile(rf"\s*{keyword}\b").match
    line = next((line for line in range(start, 0, -1) if opens(unit.source.line(line))), start)
    return f"the `{keyword}` block on line {line}"
