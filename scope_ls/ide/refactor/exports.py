"""Where `__all__` spells its names."""

import ast
import re
from typing import NamedTuple

from scope_ls.engine.document import Document
from scope_ls.ide.variables import Variable, mentions_of
from scope_ls.semantics.scopes import scope as s
from scope_ls.syntax.tree import ancestors


class Exports(NamedTuple):
    entries: list[ast.Constant]
    """The strings in the skeleton's statements about `__all__`."""
    exists: bool
    is_complete: bool
    """It exists and is built from those strings alone."""

    def of(self, name: str) -> list[ast.Constant]:
        """Those that hold the name, alone or as `"a b".split()` does."""
        return [entry for entry in self.entries if name in re.findall(r"[^\s,]+", str(entry.value))]


def read_exports(document: Document) -> Exports:
    module = document.analysis.module
    mentions = mentions_of(document, Variable(module.scope, "__all__"))
    entries: dict[ast.Constant, None] = {}
    is_complete = bool(mentions)
    for mention in mentions:
        _, role, name, scope = mention.occurrence
        around = ancestors(module.tree, name) if scope is module.scope else []
        statement = next((node for node in around if isinstance(node, ast.stmt)), None)
        if not isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Expr):
            is_complete = False
        elif statement.value and (role != s.READ or type(statement) is ast.Expr):
            for node in ast.walk(statement.value):
                if type(node) is ast.Constant and type(node.value) is str:
                    entries[node] = None
                elif type(node) is ast.Name and node.id != "__all__":
                    is_complete = False
    return Exports(list(entries), bool(mentions), is_complete)
