"""What one module offers to a star import."""

import ast
import os
from collections.abc import Callable
from typing import NamedTuple

from scope_ls.project.problems import Problem
from scope_ls.project.reading import read_text
from scope_ls.project.star_imports.finder import Unresolved
from scope_ls.project.star_imports.listed import Listed, ModuleName, read_listed
from scope_ls.semantics.module import Module
from scope_ls.semantics.options import Options
from scope_ls.syntax.nodes import Broken
from scope_ls.syntax.parsing import parse_module
from scope_ls.syntax.source import Source
from scope_ls.syntax.tree import dotted_name, last_name

# Ways to bind a module's names that leave no binding in its text.
_WRITES_NAMES = frozenset(
    {"globals", "exec", "_convert_", "global_enum", "export_to", "f_globals", "import_all"}
)
_WRITES_NAMES_AT_TOP = frozenset({"locals", "vars", "__name__"})
_ONLY_READ_A_NAME = frozenset({"getLogger", "get_logger", "Flask", "Blueprint", "version", "print"})


class Exports(NamedTuple):
    listed: Listed | None
    """Its `__all__`."""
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
    source, options = Source(text), Options(is_stub=path.endswith(".pyi"))
    try:
        module = Module(source, parse_module(source, options.target), options)
        nodes = list(ast.walk(module.tree))
        listed = read_listed(module.tree, nodes)
    except (Unresolved, RecursionError):
        return None
    if any(type(node) is Broken for node in nodes):
        return None
    stars = tuple(
        (node.module or "", node.level)
        for node in nodes
        if type(node) is ast.ImportFrom and node.names[0].name == "*"
    )
    return Exports(listed, _bound(module), stars, _is_open(module, nodes))


def _bound(module: Module) -> frozenset[str]:
    names = set(module.scope.bound)
    for statement in module.tree.body:
        if type(statement) is ast.Delete:
            for target in statement.targets:
                if type(target) is ast.Name and module.scope.bindings(target.id)[-1][2] is target:
                    names.discard(target.id)
    for scopes in module.declarers.values():
        names.update(name for s in scopes for name in s.declared if module.binds(name))
    return frozenset(names)


def _is_open(module: Module, nodes: list[ast.AST]) -> bool:
    if module.options.is_stub and "__getattr__" in module.scope.bound:
        return True
    harmless = {id(part) for node in nodes for part in _harmless_operands(node)}
    return any(
        last_name(node) in _WRITES_NAMES or dotted_name(node) == "sys.modules"
        for node in nodes
        if id(node) not in harmless
    ) or any(
        read.id in _WRITES_NAMES_AT_TOP and id(read) not in harmless
        for read, _ in module.scope.reads()
    )


def _harmless_operands(node: ast.AST) -> list[ast.expr]:
    """Given the module's `__name__`, most other code could reach in and bind something."""
    if type(node) is ast.Compare:
        return [node.left, *node.comparators]
    if type(node) is ast.FormattedValue:
        return [node.value]
    if type(node) is ast.Call and last_name(node.func) in _ONLY_READ_A_NAME:
        return node.args
    return []
