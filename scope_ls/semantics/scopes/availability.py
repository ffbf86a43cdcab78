"""Queries about the names that a global lookup can find."""

from scope_ls.semantics.dependencies import by_name
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes.scope import TYPING_ONLY, Scope


def unavailable(view: View, scope: Scope) -> set[str]:
    missing = scope.outer - view.module.at_hand
    return missing and missing - view.module.starred


@by_name
def is_available(view: View, name: str) -> bool:
    view.names.add(name)
    if name in view.module.at_hand:
        return True
    # No binding shows which names the star imports bring.
    view.dependencies.add(view.module.skeleton)
    return name in view.module.starred


def typing_only_names(view: View) -> frozenset[str]:
    """Those that the module binds under `if TYPE_CHECKING` alone."""
    module = view.module
    bound = module.scope.bound.items()
    return frozenset(name for name, roles in bound if roles & TYPING_ONLY) - module.at_hand


def has_cells(view: View) -> bool:
    return view.module.options.is_notebook or view.module.source.has_cells
