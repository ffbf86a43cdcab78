"""The summary of whatever a call calls: from the settings, from this file, or from the library."""

import sys
from typing import NamedTuple

from scope_ls.semantics.dependencies import by_name
from scope_ls.semantics.modules.project import never_returns
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes.definitions import methods_named
from scope_ls.semantics.scopes.referents import Referent, functions_run, resolve
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.summaries import derived
from scope_ls.semantics.summaries.library import SUMMARIES
from scope_ls.semantics.summaries.summary import Summary, Swallows, Use

_STANDARD_MODULES = sys.stdlib_module_names | {"os.path"}
DEEPEST_CALL = 6
"""How many calls deep a summary looks. Unlike a fixed point, that needs no order of work."""


class Callee(NamedTuple):
    name: str = ""
    """The qualified name, or `.method` if the receiver is not known."""
    summary: Summary = Summary()
    is_ours: bool = False
    is_certain: bool = False
    """False where a subclass, a decorator or unfinished text may do otherwise."""


@by_name
def describe_callee(
    view: View, scope: Scope, spelt: str, depth: int = DEEPEST_CALL, wants_proof: bool = False
) -> Callee:
    referent, project = resolve(view, scope, spelt), view.module.options.project
    if referent.scopes:
        functions = functions_run(view, referent)
        summary = derived.summarise(view, functions, depth, wants_proof)
        is_certain = (
            summary.never_returns
            and "." not in spelt
            and all(
                derived.runs_as_written(view, each) and not each.unit.is_broken
                for each in functions
            )
        )
        callee = Callee("", summary, True, is_certain)
    else:
        callee = _from_library(referent, spelt)
        if depth and is_imported(referent) and never_returns(project, referent.name, depth - 1):
            callee = Callee(referent.name, Summary(never_returns=True))
    options = view.module.options
    if options.never_returns and _is_listed(referent, spelt, options.never_returns):
        callee = callee._replace(summary=callee.summary._replace(never_returns=True))
    if options.calls_at_once and _is_listed(referent, spelt, options.calls_at_once):
        callee = callee._replace(summary=callee.summary._replace(use=Use.CALLS))
    return callee


def is_imported(referent: Referent) -> bool:
    """Whether it comes from a module that may be the project's."""
    return bool(referent.name) and referent.name.partition(".")[0] not in _STANDARD_MODULES


def _from_library(referent: Referent, spelt: str) -> Callee:
    name = referent.name
    if name in SUMMARIES:
        return Callee(name, SUMMARIES[name], False, not referent.is_instance)
    _, dot, last = spelt.rpartition(".")
    # What is imported from elsewhere may be an object as well as a module.
    module = name.rpartition(".")[0]
    is_function = module in _STANDARD_MODULES and not referent.is_instance
    if dot and not is_function and (method := dot + last) in SUMMARIES:
        return Callee(method, SUMMARIES[method])
    return Callee("" if referent.is_instance else name)


def _is_listed(referent: Referent, spelt: str, listed: frozenset[str]) -> bool:
    """By the last parts of the name, as written or as imported. `Class.name` fits any receiver."""
    spellings = (f".{spelt}".replace("()", ""), f".{referent.name}")
    has_receiver = "." in spelt and not (referent.name in SUMMARIES and not referent.is_instance)
    for entry in listed:
        owner, _, last = entry.lstrip("*.").rpartition(".")
        is_of_class = has_receiver and owner.rpartition(".")[2].lstrip("_")[:1].isupper()
        suffix = f".{owner}.{last}" if owner and not is_of_class else f".{last}"
        if any(each.endswith(suffix) for each in spellings):
            return True
    return False


@by_name
def swallowed_by(view: View, scope: Scope, spelt: str) -> Swallows:
    """For the context manager that a call makes."""
    referent = resolve(view, scope, spelt)
    if not referent.scopes and spelt.rpartition(".")[2] == "suppress":
        # Many packages have a copy of their own, and a wrong guess only adds a path.
        return Swallows.ARGUMENTS
    if not referent.scopes:
        return _from_library(referent, spelt).summary.swallows
    return Swallows.ANY if derived.swallows(view, referent) else Swallows.UNKNOWN


def do_namesakes_return(view: View, method: str, depth: int) -> bool | None:
    """Whether any of this file's methods of that name returns. None if it has none."""
    found = view.cached(methods_named, method)
    return not derived.summarise(view, found, depth).never_returns if found else None
