"""Finding, adding and removing one simple statement. Comments and layout stay as they are."""

import ast
import re
from copy import copy
from typing import Any

from scope_ls.semantics.scopes.occurrences import Occurrence, occurrences_within
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.layout import first_word, margin
from scope_ls.syntax.source import Source, Span
from scope_ls.syntax.tree import ancestors, end_of, start_of

_FIRST_LEVEL = re.compile(r"(\t| {2,4})(?:def|return|if|for|import|from|pass|with|try)\b")


def insert_first(scope: Scope, text: str) -> tuple[Edit, ...]:
    """Make `text` the first statement of a function, class or module, after its docstring."""
    body = scope.node.body
    if ast.get_docstring(scope.node, clean=False) is None:
        return insert_before(scope.unit, body[0], text)
    if len(body) > 1:
        return insert_before(scope.unit, body[1], text, scope.unit.span(body[0]).end_line)
    docstring = scope.unit.span(body[0])
    return (_insertion(docstring.end_line, docstring.end_column, f"; {text}"),)


def insert_before(unit: Unit, node: ast.stmt, text: str, floor: int = 0) -> tuple[Edit, ...]:
    """Put `text` before a statement and the comments that lead it, but below the line `floor`."""
    source, span = unit.source, unit.span(node)
    if not starts_line(unit, node):
        return (_insertion(span.line, span.column, f"{text}; "),)
    line = span.line
    if decorators := getattr(node, "decorator_list", None):
        line = unit.line(decorators[0])
        while line > 1 and not source.line(line).lstrip().startswith("@"):
            line -= 1
    indent = source.line(span.line)[: span.column]
    # Comments at the margin are the file's, such as its coding line, and stay on top.
    if indent:
        line = start_with_comments(source, line, indent, floor)
    return (_insertion(line, 0, f"{indent}{text}\n"),)


def insert_before_uses(function: Scope, name: str, text: str) -> tuple[Edit, ...]:
    """Put `text` in a function's body, before the first statement that has the name."""
    first = min(start_of(each.node) for each in occurrences_within(function, name))
    statement = next(each for each in function.node.body if end_of(each) > first)
    floor = end_of_previous(function.unit, function.node.body, statement)
    return insert_before(function.unit, statement, text, floor)


def end_of_previous(unit: Unit, block: list[ast.stmt], statement: ast.stmt) -> int:
    """The last line of the statement before it. 0 for the first of a block."""
    index = block.index(statement)
    return unit.span(block[index - 1]).end_line if index else 0


def start_with_comments(source: Source, line: int, margin: str, floor: int) -> int:
    """Go up over the comments at this margin, but stay below the line `floor`."""
    while line - 1 > floor and source.line(line - 1).startswith(f"{margin}#"):
        line -= 1
    return line


def end_with_comments(source: Source, line: int, margin: str) -> int:
    """Go down over the comments that are indented beyond this margin."""
    while re.match(rf"{margin}[ \t]+#", source.line(line + 1)):
        line += 1
    return line


def insert_below(unit: Unit, node: ast.stmt, margin: str, text: str) -> Edit:
    """Put lines below a statement, and below the comments that are indented beyond `margin`."""
    source = unit.source
    line = end_with_comments(source, unit.span(node).end_line, margin)
    lines = "".join(f"\n{margin}{each}" for each in text.split("\n"))
    return _insertion(line, len(source.line(line)), lines)


def append_to(unit: Unit, block: list[ast.stmt], text: str) -> Edit:
    """Make a simple statement the last of a block. It takes the place of a `pass`."""
    span = unit.span(block[-1])
    if type(block[-1]) is ast.Pass:
        return Edit(span, text)
    if not starts_line(unit, block[0]):
        return _insertion(span.end_line, span.end_column, f"; {text}")
    return insert_below(unit, block[-1], margin_of(unit, block[0]), text)


def margin_of(unit: Unit, node: Any) -> str:
    """The indentation of the line on which a node starts."""
    return margin(unit.source.line(unit.line(node)))


def indent_step(source: Source) -> str:
    """One level, as the file has it."""
    return next((found[1] for line in source.lines if (found := _FIRST_LEVEL.match(line))), "    ")


def remove_annotation(annotated: Occurrence) -> tuple[Edit, ...]:
    """Leave the assignment, if there is one."""
    unit, statement = annotated.scope.unit, statement_of(annotated)
    if statement.value is None:
        return remove_statement(unit, statement)
    # Brackets and comments may stand between the annotation and the `=`.
    between = Span(*unit.span(statement.annotation)[2:], *unit.span(statement.value)[:2])
    rest = re.sub(r"\A(?:#.*|[^=])*=", " =", unit.source.slice(between))
    return (Edit(Span(*annotated.span[2:], *between[2:]), rest),)


def remove_statement(unit: Unit, node: ast.stmt) -> tuple[Edit, ...]:
    """Remove a simple statement. It becomes `pass` if alone, or if a docstring would result."""
    span, block = unit.span(node), block_of(unit, node)
    index = block.index(node)
    if len(block) == 1 or (index == 0 and _is_string(block[1])):
        return (Edit(span, "pass"),)
    if index + 1 < len(block) and not starts_line(unit, block[index + 1]):
        return (Edit(Span(*span[:2], *unit.span(block[index + 1])[:2]), ""),)
    if index and not starts_line(unit, node):
        return (Edit(Span(*unit.span(block[index - 1])[2:], *span[2:]), ""),)
    last_line = unit.source.line(span.end_line)
    if (comment := last_line.find("#", span.end_column)) >= 0:
        return (Edit(span._replace(end_column=comment), ""),)
    if span.end_line == len(unit.source.lines):
        return (Edit(Span(span.line, 0, span.end_line, len(last_line)), ""),)
    return (Edit(Span(span.line, 0, span.end_line + 1, 0), ""),)


def import_of_only(statement: Any, aliases: list[ast.alias]) -> str:
    """The text of an import statement, with these of its names."""
    part = copy(statement)
    part.names = aliases
    return ast.unparse(part)


def statement_of(occurrence: Occurrence) -> Any:
    around = ancestors(occurrence.scope.unit.node, occurrence.node)
    return next(node for node in (occurrence.node, *around) if isinstance(node, ast.stmt))


def is_in_own_assignment(read: Occurrence) -> bool:
    """Whether the read is in a statement that assigns the same name, as in `n = f(n)`."""
    statement = statement_of(read)
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return False
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    names = (each for target in targets for each in getattr(target, "elts", [target]))
    return any(type(each) is ast.Name and each.id == read.node.id for each in names)


def block_of(unit: Unit, node: ast.stmt) -> list[ast.stmt]:
    """The list of statements that holds this one."""
    parent = ancestors(unit.node, node)[0]
    return next(
        value for _, value in ast.iter_fields(parent) if type(value) is list and node in value
    )


def is_elif(unit: Unit, node: Any) -> bool:
    return type(node) is ast.If and first_word(unit.source.line(unit.line(node))) == "elif"


def _is_string(node: ast.stmt) -> bool:
    value = node.value if type(node) is ast.Expr else None
    return type(value) is ast.Constant and type(value.value) is str


def starts_line(unit: Unit, node: Any) -> bool:
    """Whether no header and no `;` comes before the statement on its logical line."""
    if hasattr(node, "body") or type(node) is ast.Match:
        return True
    span = unit.span(node)
    before = unit.source.line(span.line)[: span.column]
    above = unit.source.line(span.line - 1)
    return not before.strip() and not re.fullmatch(r"[^#]*\\", above)


def _insertion(line: int, column: int, text: str) -> Edit:
    return Edit(Span(line, column, line, column), text)
