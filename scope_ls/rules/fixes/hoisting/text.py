"""The text of a function at module level, and of the calls to it."""

import ast
import re

from scope_ls.rules.fixes.hoisting.obstacles import CannotMove
from scope_ls.rules.fixes.hoisting.uses import Use
from scope_ls.rules.fixes.statements import (
    block_of,
    end_of_previous,
    end_with_comments,
    indent_step,
    margin_of,
    remove_statement,
    start_with_comments,
)
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.edits import Edit, apply_edits
from scope_ls.syntax.fragments import parse_fragment
from scope_ls.syntax.indentation import reindented
from scope_ls.syntax.source import Source, Span
from scope_ls.syntax.tree import end_of

_NEEDS_BRACKETS = (ast.NamedExpr, ast.Yield, ast.YieldFrom)


def lines_of(function: Scope) -> Span:
    """Those of a `def`, with the comments that lead it and that end its body."""
    unit, node = function.unit, function.node
    source, margin, block = unit.source, margin_of(unit, node), block_of(unit, node)
    first, _, last, _ = unit.span(node)
    first = start_with_comments(source, first, margin, end_of_previous(unit, block, node))
    last = end_with_comments(source, last, margin)
    return Span(first, 0, last, len(source.line(last)))


def rewritten_call(use: Use, name: str, arguments: str) -> list[Edit]:
    call, span, unit = use.call, use.place.span, use.place.scope.unit
    assert call
    if not arguments:
        return [Edit(span, name)]
    if len(call.args) == 1 and end_of(call.args[0]) == end_of(call):
        # A generator expression needs brackets of its own once it has company.
        end = unit.span(call)[2:]
        opening = _opening(unit.source, span, name, arguments, False)
        return [Edit(opening.span, f"{opening.text}, ("), Edit(Span(*end, *end), ")")]
    return [_opening(unit.source, span, name, arguments, bool(call.args or call.keywords))]


def _opening(source: Source, span: Span, name: str, items: str, has_more: bool) -> Edit:
    """Replace a name, and put items first in the brackets that follow it."""
    found = re.match(r"\s*\((\s*(?:#|$))?", source.line(span.line)[span.end_column :])
    if not found:
        raise CannotMove(f"on line {span.line}, no bracket follows its name")
    separator = "" if not has_more else "," if found[1] is not None else ", "
    end = span.end_column + found[0].index("(") + 1
    return Edit(span._replace(end_column=end), f"{name}({items}{separator}")


def definition_text(function: Scope, name: str, captures: str, edits: list[Edit]) -> str:
    """`edits` are those of its recursive uses."""
    unit, node = function.unit, function.node
    # `**kwargs` must still take a keyword that is spelt like a captured variable.
    if captures and node.args.kwarg and not node.args.posonlyargs:
        captures += ", /"
    if function.type == s.LAMBDA:
        parameters = ", ".join(filter(None, (captures, ast.unparse(node.args))))
        return f"def {name}({parameters}):\n{_return_of(function)}"
    span = Occurrence(function.name, s.DEF, node, function.parent or function).span
    has_parameters = bool(ast.unparse(node.args))
    header = _opening(unit.source, span, name, captures, has_parameters and bool(captures))
    declarations = {each.node for each in function.bindings() if each.role == s.NONLOCAL}
    edits = [header, *edits, *(e for each in declarations for e in remove_statement(unit, each))]
    whole = lines_of(function)
    up = whole.line - 1
    shifted = [
        Edit(at._replace(line=at.line - up, end_line=at.end_line - up), text) for at, text in edits
    ]
    text = apply_edits(unit.source.slice(whole), shifted)
    return _moved(text, margin_of(unit, node), "")


def _return_of(function: Scope) -> str:
    unit, body = function.unit, function.node.body
    whole, span = unit.span(function.node), unit.span(body)
    around = Span(*whole[:2], *span[:2]), Span(*span[2:], *whole[2:])
    if whole.line != whole.end_line and any("#" in unit.source.slice(each) for each in around):
        raise CannotMove("a comment in it would be lost")
    text, margin = unit.source.slice(span), margin_of(unit, function.node)
    is_one_statement = len(getattr(parse_fragment(f"_ = {text}"), "body", ())) == 1
    if isinstance(body, _NEEDS_BRACKETS) or not is_one_statement:
        text = f"({text})"
    return _moved(f"{margin}return {text}", margin, indent_step(unit.source))


def _moved(text: str, old: str, new: str) -> str:
    moved = reindented(text, old, new)
    if moved is None:
        raise CannotMove("its lines cannot be indented anew")
    return moved
