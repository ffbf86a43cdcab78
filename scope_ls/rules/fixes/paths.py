"""Fixes that close the path on which a variable is unbound."""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.rules.findings import Fix, likely_if
from scope_ls.rules.fixes.initialising import initialise_above
from scope_ls.rules.fixes.statements import (
    append_to,
    block_of,
    indent_step,
    insert_below,
    is_elif,
    margin_of,
    starts_line,
)
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import bindings_of
from scope_ls.semantics.triggers import Turn, UnboundRead
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.indentation import reindented
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import (
    JUMPS,
    LOOPS,
    ancestors,
    blocks,
    contains,
    dotted_name,
    end_of,
    own_nodes,
    own_statements,
    start_of,
)

_MAY_SKIP = (ast.IfExp, ast.BoolOp, ast.Lambda, ast.GeneratorExp, ast.ExceptHandler, ast.match_case)


def path_fixes(trigger: UnboundRead, may_initialise: bool) -> list[Fix]:
    """Best first."""
    path = _Path(trigger)
    if not path.bindings:
        return []
    fixes = [*path.acquire_first(), *path.raise_in_last_branch(), *path.raise_again()]
    if may_initialise and path.name in path.unit.source.slice(path.first_binding):
        first = initialise_above(trigger.read)
        # Code that asks whether there is a value means to go on without one.
        fixes.insert(0 if first.is_preferred else len(fixes), first)
    return sorted(fixes, key=lambda fix: fix.grade)


class _Path:
    def __init__(self, trigger: UnboundRead) -> None:
        read = trigger.read
        self.name, self.owner = read.name, read.owner
        self.unit = self.owner.unit
        found = [each for each in bindings_of(self.owner, self.name) if each.role & s.GIVES_VALUE]
        self.bindings = [each.node for each in found]
        self.first_binding = found[0].span if found else read.span
        cause = trigger.call or read
        self.cause = cause.node if cause.scope.unit is self.unit else None
        """What the owner runs that fails. None for a function's read of an optional global."""
        self.turns = [
            (each.turn, each.place.node, self.around(each.place.node))
            for each in trigger.path
            if each.place.scope.unit is self.unit
        ]

    def around(self, node: Any) -> list[Any]:
        return ancestors(self.unit.node, node)

    def binds_in(self, block: list[Any]) -> bool:
        return any(contains(statement, each) for statement in block for each in self.bindings)

    def is_closed(self, block: list[Any]) -> bool:
        return self.binds_in(block) or isinstance(block[-1], JUMPS)

    def is_over(self, statement: ast.stmt) -> bool:
        """Whether it holds a binding, and not the read."""
        return self.binds_in([statement]) and not (self.cause and contains(statement, self.cause))

    def always_fails_after(self, statement: ast.stmt) -> bool:
        """Whether a run that leaves the statement without binding the variable gets to the read."""
        if not self.cause or not all(contains(statement, each) for each in self.bindings):
            return False
        block, node = block_of(self.unit, statement), self.cause
        if any(isinstance(each, LOOPS) for each in self.around(statement)):
            return False  # The value of an earlier iteration may be meant.
        for parent in self.around(node):
            is_body = isinstance(node, ast.stmt) and not isinstance(parent, ast.With)
            if isinstance(parent, _MAY_SKIP) or (is_body and node not in block):
                return False
            if node in block:
                break
            node = parent
        between = block[block.index(statement) + 1 : block.index(node)] if node in block else []
        is_later = node in block and start_of(node) >= end_of(statement)
        return is_later and not any(isinstance(each, JUMPS) for each in own_statements(between))

    def raise_in_last_branch(self) -> Iterator[Fix]:
        for turn, node, around in self.turns:
            statement: Any = next((each for each in around if isinstance(each, ast.stmt)), None)
            if turn is Turn.NO_CASE_MATCHES and self.is_over(statement):
                margin = margin_of(self.unit, statement.cases[0].pattern)
                yield from self._raise(statement, blocks(statement), [node], margin, "case _")
                return
            if type(statement) is ast.If and turn in (Turn.TRUE, Turn.FALSE):
                chain = self._chain_of(statement)
                if not chain[-1].orelse and self.is_over(chain[0]):
                    bodies, tests = [e.body for e in chain], [e.test for e in chain]
                    margin = margin_of(self.unit, statement)
                    yield from self._raise(chain[0], bodies, tests, margin, "else")
                    return

    def _chain_of(self, branch: ast.If) -> list[Any]:
        """An `if` and each of its `elif`s."""
        chain: list[Any] = [branch]
        while is_elif(self.unit, chain[0]):
            chain.insert(0, self.around(chain[0])[0])
        while chain[-1].orelse and is_elif(self.unit, chain[-1].orelse[0]):
            chain.append(chain[-1].orelse[0])
        return chain

    def _raise(
        self, statement: Any, bodies: list[Any], tests: list[Any], margin: str, clause: str
    ) -> Iterator[Fix]:
        is_fatal = self.always_fails_after(statement)
        if all(map(self.is_closed, bodies)) and (is_fatal or len(bodies) > 1):
            subject = _common_subject(tests)
            message = f'f"unexpected {subject}: {{{subject}!r}}"'
            message = message if subject else f"\"no branch gives '{self.name}' a value\""
            step = margin_of(self.unit, bodies[-1][0])[len(margin) :] or indent_step(
                self.unit.source
            )
            edit = insert_below(
                self.unit, statement, margin, f"{clause}:\n{step}raise ValueError({message})"
            )
            title = f"Add {'an' if clause == 'else' else 'a'} '{clause}' that raises ValueError"
            yield Fix(title, (edit,), likely_if(is_fatal and len(bodies) > 1))

    def raise_again(self) -> Iterator[Fix]:
        for turn, _, around in self.turns:
            catchers = (each for each in around if isinstance(each, ast.Try | ast.TryStar))
            statement = next((each for each in catchers if each.handlers), None)
            if turn in (Turn.MAY_RAISE, Turn.RAISES) and statement and self.is_over(statement):
                bodies = [each.body for each in statement.handlers if not self.is_closed(each.body)]
                if edits := tuple(append_to(self.unit, body, "raise") for body in bodies):
                    title = f"Re-raise in the handler{'s' * (len(edits) > 1)}"
                    yield Fix(title, edits, likely_if(self.always_fails_after(statement)))
                    return

    def acquire_first(self) -> Iterator[Fix]:
        """For `try: f = open(path)` with `finally: f.close()`."""
        for statement in self.around(self.cause) if self.cause else ():
            if type(statement) is ast.Try and any(
                contains(e, self.cause) for e in statement.finalbody
            ):
                yield from self._move_above(statement)
                return

    def _move_above(self, statement: ast.Try) -> Iterator[Fix]:
        unit, body = self.unit, statement.body
        count = next((i + 1 for i, each in enumerate(body) if self.binds_in([each])), len(body))
        moved, rest = body[:count], body[count:]
        if (
            not rest
            or any(map(blocks, moved))
            or not all(starts_line(unit, e) for e in (body[0], rest[0]))
        ):
            return
        # What is acquired earlier would stay unreleased if this one failed.
        released = {each.id for each in own_nodes(statement.finalbody) if type(each) is ast.Name}
        earlier = (each for each in own_nodes(moved[:-1]) if type(each) is ast.Name)
        if any(type(each.ctx) is ast.Store and each.id in released for each in earlier):
            return
        line, last = unit.line(statement), unit.span(moved[-1]).end_line
        text = "\n".join(unit.source.lines[line:last])
        if lines := reindented(text, margin_of(unit, body[0]), margin_of(unit, statement)):
            edits = (
                Edit(Span(line, 0, line, 0), f"{lines}\n"),
                Edit(Span(line + 1, 0, last + 1, 0), ""),
            )
            # If the acquisition fails today, all else in the `finally` is cut short as well.
            is_same = not statement.handlers and contains(statement.finalbody[0], self.cause)
            title = f"Move the assignment of '{self.name}' above the 'try'"
            yield Fix(title, edits, likely_if(is_same), (self.name,))


def _common_subject(tests: list[ast.expr]) -> str | None:
    subjects = set(map(_subject_of, tests))
    return subjects.pop() if len(subjects) == 1 else None


def _subject_of(test: ast.expr) -> str | None:
    """What a test asks about, if that is a dotted name."""
    match test:
        case ast.Compare(left) | ast.Call(ast.Name("isinstance"), [left, _]):
            return dotted_name(left)
        case ast.Call(ast.Attribute(receiver, "startswith" | "endswith")):
            return dotted_name(receiver)
        case ast.BoolOp(_, values):
            return _common_subject(values)
    return dotted_name(test)
