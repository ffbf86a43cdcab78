"""The action that moves a nested function or a lambda to module level."""

from typing import NamedTuple

from scope_ls.engine.document import Document
from scope_ls.engine.fixes import passes_trial
from scope_ls.ide.closures import closure_at
from scope_ls.semantics.queries import View
from scope_ls.syntax.edits import Edit


class Move(NamedTuple):
    title: str
    edits: tuple[Edit, ...] = ()
    refusal: str = ""
    """Plain text. If there is one, there are no edits."""


def move_at(document: Document, line: int, column: int, is_exact: bool = False) -> Move | None:
    """None if there is nothing to move. It is tried on the document, whose text is put back."""
    if not (function := closure_at(document, line, column, is_exact)):
        return None
    from scope_ls.rules.fixes.hoisting import CannotMove, move_out, title_of

    title = title_of(function)
    try:
        fix = move_out(View(document.analysis.module), function)
    except CannotMove as refusal:
        return Move(title, refusal=str(refusal))
    if not passes_trial(document, fix):
        return Move(title, refusal="the moved code would have an error, or mean other variables")
    return Move(title, fix.edits)
