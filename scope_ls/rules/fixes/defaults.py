"""The fix that gives a closure its own copy of a variable, as a default."""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.rules.findings import Fix, likely_if
from scope_ls.rules.fixes.statements import statement_of
from scope_ls.semantics.flow.dataflow.entry import binders_elsewhere
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import header_of
from scope_ls.semantics.scopes.occurrences import Occurrence, Place, bindings_of
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.edits import Edit, Position
from scope_ls.syntax.nodes import Arrow, Broken
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import LOOPS, ancestors, blocks, contains, end_of


def bind_as_default(
    view: View, closure: Scope, read: Occurrence, handed_on: Place | None = None
) -> Iterator[Fix]:
    """`handed_on` is given for a closure that outlives an iteration of its loop."""
    name, owner = read.name, read.owner
    is_unsure = any(
        type(candidate.node) in (Broken, Arrow) for candidate in closure.unit.candidates
    )
    if is_unsure or type(closure.node) is ast.GeneratorExp or not closure.parent:
        return
    # A default is evaluated around the closure, where a class may have a name of its own.
    is_assigned = any(name in each.bound and each.owner(name) is owner for each in closure.walk())
    if is_assigned or closure.parent.owner(name) is not owner:
        return
    previous, (line, column) = _last_token_of_parameters(closure)
    default = f"{read.node.id}={read.node.id}"
    if closure.node.args.kwarg:
        text = {"(": "", ",": " ", "lambda": " "}[previous] + f"{default},"
        text += " " * (previous == "(")
    else:
        text = {"(": "", ",": " ", "lambda": " "}.get(previous, ", ") + default
    is_final = not (binders_elsewhere(view, owner, name) or _is_set_later(closure, read, handed_on))
    edit = Edit(Span(line, column, line, column), text)
    title, within = f"Bind '{read.node.id}' as a default", closure.unit.span(closure.node)
    yield Fix(title, (edit,), likely_if(is_final), (name,), within)


def _is_set_later(closure: Scope, read: Occurrence, handed_on: Place | None) -> bool:
    """Whether the value that the closure is meant to see may be bound only after it is made."""
    owner, node = read.owner, header_of(closure)
    if owner.type in s.COMPREHENSIONS:
        return False
    around: list[Any] = ancestors(owner.node, node)
    loops = [each for each in around if isinstance(each, LOOPS)] if handed_on else []
    tested = {
        each.id
        for loop in loops
        if type(loop) is ast.While
        for each in ast.walk(loop.test)
        if type(each) is ast.Name
    }
    for binding in bindings_of(owner, read.name):
        is_outside = loops and not contains(loops[-1], binding.node)
        if is_outside or not binding.role & s.STORES & ~s.EXCEPT_TARGET:
            continue
        statement = statement_of(binding)
        # In `timer = Timer(lambda: timer.stop())`, the target comes first and is bound last.
        bound_at = end_of(binding.node if blocks(statement) else statement)
        if bound_at < end_of(node) or _are_in_different_branches(around, node, binding.node):
            continue
        # `i += 1` or `node = node.next`, once the closure is stored, is for the next iteration.
        is_step = binding.role == s.AUGMENT or read.node.id in tested or _is_derived(binding)
        if not (is_step and handed_on and handed_on.span[2:] <= binding.span[:2]):
            return True
    return False


def _is_derived(binding: Occurrence) -> bool:
    statement = statement_of(binding)
    return type(statement) is ast.Assign and any(
        type(each) is ast.Name and each.id == binding.node.id for each in ast.walk(statement.value)
    )


def _are_in_different_branches(around: list[Any], closure: ast.AST, binding: ast.AST) -> bool:
    """`around` are the closure's ancestors."""
    for statement in around:
        if isinstance(statement, ast.If | ast.Match):
            first, second = (
                [any(contains(each, node) for each in block) for block in blocks(statement)]
                for node in (closure, binding)
            )
            if any(first) and any(second):
                return first != second
    return False


def _last_token_of_parameters(closure: Scope) -> tuple[str, Position]:
    """The token after which a parameter with a default can go, and its end."""
    import tokenize

    unit, node = closure.unit, closure.node
    span = unit.span(node)
    is_lambda = isinstance(node, ast.Lambda)
    body = unit.span(node.body if is_lambda else node.body[0])
    stop = unit.span(node.args.kwarg)[:2] if node.args.kwarg else None
    # The bracket joins the lines, whatever their indentation.
    lines = iter(f"({unit.source.slice(Span(*span[:2], *body[:2]))}\n".split("\n"))
    seen: list[tuple[str, Position]] = []
    depth, lambdas, is_list = -1, 0, False
    for token in tokenize.generate_tokens(lambda: next(lines) + "\n"):
        if token.type in (tokenize.COMMENT, tokenize.NL):
            continue
        text, (row, column) = token.string, token.end
        end = span.line + row - 1, column + (span.column - 1 if row == 1 else 0)
        if stop and end > stop:
            return seen[-2]
        if token.type == tokenize.OP and text in "([{":
            depth += 1
            is_list = text == "(" if depth == 1 else is_list
        elif token.type == tokenize.OP and text in ")]}":
            depth -= 1
        lambdas += (text == "lambda") - (text == ":") if is_lambda and not depth else 0
        if not depth and (text == ":" and not lambdas if is_lambda else is_list):
            break
        seen.append((text, end))
    return seen[-1]
