"""Moving a nested function or a lambda to module level.

What it captures becomes its first parameters. A direct call passes them, and any other use gets a
`functools.partial`.
"""

import ast
import re
from typing import Any

from scope_ls.rules.findings import POSSIBLE, Fix
from scope_ls.rules.fixes.hoisting.obstacles import CannotMove, captures_of, check_definition
from scope_ls.rules.fixes.hoisting.text import definition_text, lines_of, rewritten_call
from scope_ls.rules.fixes.hoisting.timing import check_copies
from scope_ls.rules.fixes.hoisting.uses import Use, check_partial, may_repeat, uses_of
from scope_ls.rules.fixes.statements import block_of, margin_of, starts_line
from scope_ls.rules.fixes.top_level import (
    insert_above,
    is_unused,
    joined,
    line_above,
    standard_name,
    statement_at,
    unused_global,
)
from scope_ls.semantics.modules.project import is_taken
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Place
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.tree import ancestors, last_name

__all__ = ["CannotMove", "move_out", "title_of"]

_HOOKS = re.compile(r"(?i)__|test|pytest_|set_?up|tear_?down|load_tests")
"""Names that mean something to Python or to a test runner once a module has them."""


def title_of(function: Scope) -> str:
    what = "the lambda" if function.type == s.LAMBDA else f"'{function.name}'"
    return f"Move {what} to module level"


def move_out(view: View, function: Scope, grade: int = POSSIBLE) -> Fix:
    """Raises `CannotMove` where that could change what the program does."""
    module, unit, parent = view.module, function.unit, function.parent
    assert parent
    top = statement_at(module, unit.line(function.node))
    if not starts_line(module.skeleton, top):
        raise CannotMove("its statement shares a line with another")
    check_definition(view, function, top)
    captures, uses = captures_of(view, function), uses_of(view, function)
    outside = [use for use in uses if not use.is_recursive]
    recursive = [use for use in uses if use.is_recursive]
    passed = [use for use in uses if captures and not use.call]
    for use in passed:
        check_partial(view, function, use)
    for use in () if captures else uses:
        if type(ancestors(unit.node, use.place.node)[0]) is ast.Compare:
            line = use.place.span.line
            raise CannotMove(f"line {line} compares it, and all its copies would be one object")
    # Two partials are not equal, so code that may compare them must get one and the same.
    kept = [use for use in passed if use.is_kept and not use.is_recursive]
    is_shared = len(kept) > 1 or any(may_repeat(function, use) for use in kept)
    if is_shared:
        outside = [Use(Place(function.node, parent), None, True, False)]
        uses = recursive
    check_copies(view, function, captures, outside, recursive)

    users = [parent, *(use.place.scope for use in uses)]
    name, arguments = _new_name(view, function, users, is_shared), ", ".join(captures)
    value, edits = name, list[Edit]()
    if passed:
        partial, imports = standard_name(view, "functools.partial", users, top.lineno)
        value, edits = f"{partial}({name}, {arguments})", list(imports)
    rewrites = {
        use: (use.call and rewritten_call(use, name, arguments)) or [Edit(use.place.span, value)]
        for use in uses
    }
    inner = [edit for use in recursive for edit in rewrites[use]]
    definition = definition_text(function, name, arguments, inner)
    edits.append(insert_above(module, top, f"{_gap(view, top, edits)}{definition}\n\n\n"))
    edits += [edit for use in uses if not use.is_recursive for edit in rewrites[use]]
    if function.type == s.FUNCTION:
        edits.append(_removal(function, f"{function.name} = {value}" if is_shared else ""))
    return Fix(title_of(function), joined(edits), grade, (function.name, name))


def _gap(view: View, top: ast.stmt, imports: list[Edit]) -> str:
    """The blank lines that the new definition lacks above it."""
    line, source = line_above(view.module, top), view.module.source
    for edit in imports:
        if edit.span.line == line:
            return "\n" * max(3 - len(edit.text) + len(edit.text.rstrip("\n")), 0)
    above = [source.line(number).strip() for number in (line - 1, line - 2)]
    is_first = line == 1 or above[0].startswith(("#", "pass #"))
    return "" if is_first else "\n\n" if above[0] else "\n" if above[1] else ""


def _new_name(view: View, function: Scope, users: list[Scope], is_shared: bool) -> str:
    name, parent = function.name, users[0]
    may_keep = not (is_shared or _HOOKS.match(name) or parent.enclosing_owner(name).parent)
    if function.type == s.LAMBDA:
        around: Any = ancestors(function.unit.node, function.node)[0]
        label = getattr(around, "arg", None) or last_name(getattr(around, "targets", [around])[0])
        name = label or f"{parent.host.name}_lambda".replace("<module>_", "")
    # A star import of this module must bring no new name.
    elif may_keep and is_unused(view, name) and not is_taken(view.module.options.project, name):
        return name
    return unused_global(view, "_" + re.sub(r"\W", "", name).strip("_"), [*users, function])


def _removal(function: Scope, replacement: str) -> Edit:
    unit, node = function.unit, function.node
    block, span = block_of(unit, node), lines_of(function)
    index = block.index(node)
    is_last = index + 1 == len(block)
    # A string that came first would be a docstring.
    match block:
        case [_] | [_, ast.Expr(ast.Constant()), *_] if not index:
            replacement = replacement or "pass"
    if replacement:
        return Edit(span, margin_of(unit, node) + replacement)
    source, first, last = unit.source, span.line, span.end_line
    while not is_last and not source.line(last + 1).strip():
        last += 1
    while (is_last or not index) and not source.line(first - 1).strip():
        first -= 1
    above = first - 1, len(source.line(first - 1))
    return Edit(
        span._replace(
            line=above[0], column=above[1], end_line=last, end_column=len(source.line(last))
        ),
        "",
    )
