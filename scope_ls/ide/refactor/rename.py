"""Renaming one variable within its file. `project/navigation/` decides which ones to rename."""

import ast
from collections.abc import Container

from scope_ls.engine.document import Document
from scope_ls.ide.refactor.conflicts import check_meaning, check_new_name
from scope_ls.ide.refactor.obstacles import check_obstacles
from scope_ls.ide.refactor.spelling import spelling_edits
from scope_ls.ide.variables import Variable
from scope_ls.syntax.edits import Edit


def variable_edits(
    document: Document, variable: Variable, new_name: str, linked: Container[ast.AST] = ()
) -> list[Edit]:
    """Edits, in order and within their lines, after which every name means what it did.

    `linked` are the aliases that import a name which is being renamed too.
    """
    check_obstacles(document, variable)
    renamed = check_new_name(document, variable, new_name)
    edits = spelling_edits(document, variable, new_name, linked)
    check_meaning(document, variable, renamed, edits)
    return edits
