"""Queries about the names that a global lookup can find."""

from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes.scope import Scope


def unavailable(view: View, scope: Scope) -> set[str]:
    missing = scope.outer - view.module.at_hand
    return missing and missing - view.module.starred


def is_available(view: View, name: str) -> bool:
    return view.module.has(name)


def has_cells(view: View) -> bool:
    return view.module.options.is_notebook or view.module.source.has_cells
