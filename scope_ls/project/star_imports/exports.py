"""What one module offers to a star import."""

import ast
import os
from collections.abc import Callable
from typing import NamedTuple

from scope_ls.project.files.contents import read_text
from scope_ls.project.problems import Problem
from scope_ls.project.star_imports.finder import Unresolved
from scope_ls.semantics.exports import read_dunder_all
from scope_ls.semantics.imports import STAR, ModuleName, imports_in
from scope_ls.semantics.namespaces import module_writes
from scope_ls.semantics.options import Options
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes.module import Module
from scope_ls.syntax.parsing import parse_module
from scope_ls.syntax.source import Source
from scope_ls.syntax.tree import ancestors, last_name

_ONLY_READ_A_NAME = frozenset({"getLogger", "get_logger", "Flask", "Blueprint", "version", "print"})


class Listed(NamedTuple):
    """A complete `DunderAll` without its nodes, so that the cache holds no tree."""

    names: frozenset[str]
    borrowed: tuple[ModuleName, ...]
    is_certain: bool


class Exports(NamedTuple):
    listed: Listed | None
    bound: frozenset[str]
    stars: tuple[ModuleName, ...]
    is_open: bool
    """It may bind names that we cannot see."""


class ExportsCache:
    """Reads a module again only when it has changed, on disk or in the editor."""

    def __init__(self, open_text: Callable[[str], str | None]) -> None:
        self._open_text = open_text
        self._known: dict[str, tuple[object, Exports | None]] = {}

    def exists(self, path: str) -> bool:
        return os.path.isfile(path) or self._open_text(path) is not None

    def forget(self, path: str) -> None:
        self._known.pop(path, None)

    def of(self, path: str) -> Exports:
        text = self._open_text(path)
        try:
            stamp = _stamp(path) if text is None else text
            if path not in self._known or self._known[path][0] != stamp:
                self._known[path] = stamp, _read(read_text(path) if text is None else text, path)
        except (OSError, Problem):
            raise Unresolved from None
        if exports := self._known[path][1]:
            return exports
        raise Unresolved


def _stamp(path: str) -> tuple[int, ...]:
    status = os.stat(path)
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _read(text: str, path: str) -> Exports | None:
    # Its own star imports are followed later, by `Resolution`.
    options = Options(is_stub=path.endswith(".pyi"), resolve_star=lambda module, dots: frozenset())
    source = Source(text)
    try:
        module = Module(source, parse_module(source), options)
        listed = _listed(module)
    except (Unresolved, RecursionError):
        return None
    if any(unit.is_broken for unit in module.units):
        return None
    stars = tuple(each.module for each in imports_in(module.tree.body) if each.name == STAR)
    writes = module_writes(View(module))
    is_partial_stub = options.is_stub and "__getattr__" in module.scope.bound
    is_open = writes.is_open or is_partial_stub or _lends_itself(module)
    return Exports(listed, _bound(module) | writes.names, stars, is_open)


def _listed(module: Module) -> Listed | None:
    found = read_dunder_all(module)
    if not found:
        return None
    # An empty list is there to be filled, perhaps from another module.
    is_empty = found.is_certain and not found.names and not found.borrowed
    if is_empty or not found.is_complete:
        raise Unresolved
    return Listed(found.names, found.borrowed, found.is_certain)


def _bound(module: Module) -> frozenset[str]:
    names = set(module.scope.bound)
    for statement in module.tree.body:
        if type(statement) is ast.Delete:
            for target in statement.targets:
                if type(target) is ast.Name and module.scope.bindings(target.id)[-1].node is target:
                    names.discard(target.id)
    for scopes in module.declarers.values():
        names.update(name for s in scopes for name in s.declared if module.binds(name))
    return frozenset(names)


def _lends_itself(module: Module) -> bool:
    """Whether it hands its `__name__` to other code, which could then reach in and bind names."""
    calls = (
        ancestors(module.tree, read)[0]
        for read, evaluated in module.scope.reads()
        if read.id == "__name__" and evaluated
    )
    return any(
        isinstance(call, ast.Call | ast.keyword)
        and last_name(getattr(call, "func", call)) not in _ONLY_READ_A_NAME
        for call in calls
    )
