"""Reading a module's `__all__`."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from scope_ls.project.star_imports.finder import Unresolved
from scope_ls.syntax.tree import dotted_name, last_name

ModuleName = tuple[str, int]
"""As an import writes it: the dotted name, and the number of dots before it."""

_ALL = "__all__"
_ADDS_ITEMS = {"append": 0, "add": 0, "insert": 1}
_ADDS_NOTHING = frozenset({"remove", "sort", "reverse"})
_COPIES = frozenset({"list", "tuple", "set", "sorted"})
_LISTING_DECORATORS = ("export", "public", "api")


class Listed(NamedTuple):
    names: frozenset[str]
    borrowed: tuple[ModuleName, ...]
    """The modules whose own `__all__` is part of it."""
    is_certain: bool
    """It is set on every path, so no other name is exported."""


def read_listed(tree: ast.Module, nodes: list[ast.AST]) -> Listed | None:
    """None if there is no `__all__`. Unresolved if any use of it is not one that we know."""
    uses = {node for node in nodes if _names_the_list(node)}
    uses -= {part for node in nodes for part in _harmless_parts(node)} if uses else set()
    if not uses:
        return None
    reader = _Reader(nodes)
    for statement in tree.body:
        for inner in _module_statements(statement):
            reader.read(inner, always=inner is statement)
    if uses - reader.understood:
        raise Unresolved
    names = reader.names | _decorated_for_export(tree)
    if reader.is_certain and not names and not reader.borrowed:
        raise Unresolved  # An empty list is there to be filled, perhaps from another module.
    return Listed(frozenset(names), tuple(reader.borrowed), reader.is_certain)


def _names_the_list(node: ast.AST) -> bool:
    if type(node) is ast.alias:
        return (node.asname or node.name) == _ALL
    return last_name(node) == _ALL or (type(node) is ast.Constant and node.value == _ALL)


def _harmless_parts(node: ast.AST) -> list[ast.expr]:
    """Where `__all__` is only looked at, or is a class's attribute."""
    match node:
        case ast.Compare(comparators=parts) | ast.Call(ast.Name("len" | "sorted"), parts):
            return parts
        case ast.For(iter=part) | ast.comprehension(iter=part):
            return [part]
        case ast.FunctionDef("__dir__", body=[*_, ast.Return(ast.expr() as part)]):
            return [part]
        case ast.ClassDef(body=body):
            return [name for line in body if type(line) is ast.Assign for name in line.targets]
    return []


def _module_statements(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _module_statements(child)


def _decorated_for_export(tree: ast.Module) -> set[str]:
    """A decorator such as `@public` adds to the list from outside."""
    return {
        node.name
        for node in _module_statements(tree)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        for decorator in node.decorator_list
        for word in _LISTING_DECORATORS
        if word in (last_name(getattr(decorator, "func", decorator)) or "")
    }


class _Reader:
    """Goes through the statements in order. What may or may not run only ever adds."""

    def __init__(self, nodes: list[ast.AST]) -> None:
        self.names: set[str] = set()
        self.borrowed: list[ModuleName] = []
        self.is_certain = False
        self.understood: set[ast.AST] = set()
        self._imports: dict[str, list[ModuleName]] = {}
        for node in nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._note_import(node)

    def _note_import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.ImportFrom):
                name = alias.asname or alias.name
                meaning = f"{node.module or ''}.{alias.name}".lstrip("."), node.level
            else:
                name = alias.asname or alias.name.partition(".")[0]
                meaning = alias.name if alias.asname else name, 0
            self._imports.setdefault(name, []).append(meaning)

    def read(self, node: ast.AST, always: bool) -> None:
        match node:
            case ast.Assign([ast.Name("__all__") as name], value) | ast.AnnAssign(
                ast.Name("__all__") as name, _, ast.expr() as value
            ):
                builds_on_itself = any(map(_is_the_list, ast.walk(value)))
                if always and not builds_on_itself:
                    self.names, self.borrowed = set(), []
                self._add_all(value)
                self.is_certain |= always
                self.understood.add(name)
            case ast.AugAssign(ast.Name("__all__") as name, ast.Add() | ast.BitOr(), value):
                self._add_all(value)
                self.understood.add(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("__all__") as name, method), arguments)):
                self._call(method, arguments, always)
                self.understood.add(name)
            case ast.ImportFrom(module, aliases, dots):
                for alias in filter(_names_the_list, aliases):
                    if alias.name != _ALL:
                        raise Unresolved
                    self.borrowed.append((module or "", dots))
                    self.is_certain |= always
                    self.understood.add(alias)

    def _call(self, method: str, arguments: list[ast.expr], always: bool) -> None:
        if method in ("extend", "update"):
            for argument in arguments:
                self._add_all(argument)
        elif method in _ADDS_ITEMS:
            self.names.update(map(_string, arguments[_ADDS_ITEMS[method] :]))
        elif method not in _ADDS_NOTHING:
            raise Unresolved
        elif method == "remove" and always:
            self.names.difference_update(map(_string, arguments))

    def _add_all(self, value: ast.expr) -> None:
        match value:
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                for item in items:
                    if type(item) is ast.Starred:
                        self._add_all(item.value)
                    else:
                        self.names.add(_string(item))
            case ast.BinOp(left, ast.Add() | ast.BitOr(), right) | ast.IfExp(_, left, right):
                self._add_all(left)
                self._add_all(right)
            case ast.Call(ast.Name(function), [inner]) if function in _COPIES:
                self._add_all(inner)
            case ast.Call(ast.Attribute(inner, "copy"), []):
                self._add_all(inner)
            case ast.Call(ast.Attribute(ast.Constant(str(words)), "split"), [], []):
                self.names.update(words.split())
            case ast.Name("__all__"):
                self.understood.add(value)
            case _:
                self._borrow(dotted_name(value) or "")
                self.understood.add(value)

    def _borrow(self, expression: str) -> None:
        """From `other.__all__`, or from a name that it was imported as."""
        first, dot, rest = expression.partition(".")
        # In a package, importing from a submodule binds the submodule's name too.
        for imported, dots in self._imports.get(first) or [(first, 1)]:
            module, _, attribute = f"{imported}{dot}{rest}".rpartition(".")
            if attribute != _ALL:
                raise Unresolved
            self.borrowed.append((module, dots))


def _is_the_list(node: ast.AST) -> bool:
    return type(node) is ast.Name and node.id == _ALL


def _string(node: ast.expr) -> str:
    if type(node) is ast.Constant and type(node.value) is str:
        return node.value
    raise Unresolved
