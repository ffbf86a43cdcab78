"""Rename, with three outcomes: edits, a refusal that says why, or None where we decline.

We decline a name that other files may use, and leave it to a server that sees them.
"""

from contextlib import suppress

from scope_ls.engine.document import Document
from scope_ls.ide.index import mention_at
from scope_ls.ide.refactor.calls import keyword_edits
from scope_ls.ide.refactor.conflicts import check_meaning, check_new_name
from scope_ls.ide.refactor.obstacles import check_obstacles
from scope_ls.ide.refactor.refusal import Obstacle, RenameRefused
from scope_ls.ide.refactor.sharing import Neighbours, is_shared
from scope_ls.ide.refactor.spelling import spelling_edits
from scope_ls.ide.variables import Variable, variables_of
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Span

__all__ = ["Neighbours", "RenameRefused", "prepare_rename", "rename"]


def prepare_rename(
    document: Document, line: int, column: int, neighbours: Neighbours | None = None
) -> Span | None:
    """The name at this place, unless we decline it. Refuses if no new name could work."""
    mention = mention_at(document, line, column)
    if not mention:
        return None
    variable = variables_of(document.analysis.module, mention.occurrence)[0]
    if is_shared(document, variable, neighbours):
        return None
    check_obstacles(document, variable)
    return mention.span


def rename(
    document: Document, line: int, column: int, new_name: str, neighbours: Neighbours | None = None
) -> list[Edit] | None:
    """Edits, in order and within their lines, after which every name means what it did."""
    mention = mention_at(document, line, column)
    if not mention:
        return None
    variable = variables_of(document.analysis.module, mention.occurrence)[0]
    if not is_shared(document, variable, neighbours):
        return [] if new_name == mention.text else _edits(document, variable, new_name)
    # A conflict within this file is one whoever renames, so it is still worth naming.
    if new_name != mention.text:
        with suppress(Obstacle):
            _edits(document, variable, new_name)
    return None


def _edits(document: Document, variable: Variable, new_name: str) -> list[Edit]:
    check_obstacles(document, variable)
    renamed = check_new_name(document, variable, new_name)
    edits = spelling_edits(document, variable, new_name)
    check_meaning(document, variable, renamed, edits)
    # A keyword argument is never mangled, though its parameter is.
    return sorted(edits + keyword_edits(document, variable, renamed))
