"""What typeshed says of the standard library. Its client is slow to import, and seldom needed."""

import ast
import sys
from functools import cache
from typing import Any, NamedTuple

from scope_ls.semantics.versions import Version


class StandardModule(NamedTuple):
    names: frozenset[str] = frozenset()
    members: frozenset[str] = frozenset()
    """Those of the instances of its classes."""


@cache
def _search_context(target: Version) -> Any:
    from typeshed_client import get_search_context

    # One platform for all, so that no finding depends on where the check runs.
    return get_search_context(search_path=[], version=target, platform="linux")


@cache
def standard_stub(module: str, target: Version) -> str | None:
    """Its path."""
    from typeshed_client import get_stub_file

    path = get_stub_file(module, search_context=_search_context(target))
    return str(path) if path else None


@cache
def standard_module(module: str, target: Version) -> StandardModule:
    """Its public names. Empty for any module that is not standard."""
    if module.partition(".")[0] not in sys.stdlib_module_names:
        return StandardModule()
    from typeshed_client import get_stub_names

    found = get_stub_names(module, search_context=_search_context(target)) or {}
    names = {name for name, info in found.items() if info.is_exported and name[0] != "_"}
    members = {member for info in found.values() for member in info.child_nodes or ()}
    # As in `random`, whose functions are the methods of a hidden instance.
    members.update(
        name for name in names if type(getattr(found[name].ast, "value", None)) is ast.Attribute
    )
    return StandardModule(frozenset(names), frozenset(members))
