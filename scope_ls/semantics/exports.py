"""What a module's `__all__` holds, read from the statements that build it."""

import ast
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from scope_ls.semantics.imports import Import, ModuleName, imports_in
from scope_ls.semantics.modules.project import has_submodule, is_supplied
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes.builtins import MODULE_NAMES
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import blocks, dotted_name, last_name, own_statements, start_line

ALL = "__all__"

# What has become of an entry when the module's top level ends.
PRESENT, MAYBE_PRESENT, REMOVED = "present", "maybe present", "removed"

_MENTION = re.compile(ALL)
_WORD = re.compile(r"[^\s,]+")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_REMOVING_METHODS = frozenset(
    {"remove", "discard", "pop", "clear", "difference_update", "intersection_update"}
)
_COPIES = frozenset({"list", "tuple", "set", "sorted"})
_LISTING_DECORATORS = ("export", "public", "api")

Tests = tuple[ast.expr, ...]


class Entry(NamedTuple):
    """A name that a statement about `__all__` spells."""

    name: str
    node: ast.Constant
    """Its string, in the skeleton. The names of `"a b".split()` share one."""
    tests: Tests
    """The expressions that decide whether it is added."""
    state: str

    def spans(self, skeleton: Unit) -> list[Span]:
        """Where the name stands within the string. Empty if it is split or escaped."""
        whole = skeleton.span(self.node)
        word = re.compile(rf"""(?<=[\s,"']){re.escape(self.name)}(?=[\s,"'])""")
        found = (
            Span(line, match.start() - 1, line, match.end() - 1)
            for line in range(whole.line, whole.end_line + 1)
            for match in word.finditer(f" {skeleton.source.line(line)} ")
        )
        return [span for span in found if whole[:2] < span[:2] < whole[2:]]


class DunderAll(NamedTuple):
    entries: tuple[Entry, ...]
    borrowed: tuple[ModuleName, ...]
    """The modules whose own `__all__` is part of it."""
    decorated: frozenset[str]
    """The definitions that a decorator such as `@public` may add from outside."""
    is_certain: bool
    """It is set on every path."""
    is_complete: bool
    """Every use of it is understood, so it holds no names but these and the borrowed ones."""

    @property
    def names(self) -> frozenset[str]:
        """Those that it may hold in the end, the borrowed ones aside."""
        return self.decorated.union(each.name for each in self.entries if each.state != REMOVED)


def read_dunder_all(module: Module) -> DunderAll | None:
    """None if nothing in the file can set or change it. This looks into every function."""
    lines = module.source.lines_matching(_MENTION)
    nodes = list(_nodes_on(lines, module.tree, module.functions))
    uses = {node for node in nodes if _names_the_list(node)}
    uses.difference_update(*map(_harmless_parts, nodes))
    if not uses:
        return None
    reader = _Reader(module.skeleton)
    return DunderAll(
        tuple(reader.entries),
        tuple(reader.borrowed),
        _decorated_for_export(module.tree),
        reader.is_certain,
        reader.is_complete and uses <= reader.understood,
    )


def top_level_entries(scope: Scope) -> list[Entry]:
    """The entries alone, which follow from the skeleton."""
    return _Reader(scope.unit).entries


def missing_exports(view: View) -> frozenset[str]:
    module = view.module
    own = (module.implicit - module.builtins) | MODULE_NAMES
    names = {each.name for each in top_level_entries(module.scope) if each.state == PRESENT}
    project, is_package = module.options.project, module.options.is_package
    if is_package and (not project or "__path__" in module.scope.outer | module.scope.bound.keys()):
        return frozenset()  # We cannot tell which submodules it has.
    return frozenset(
        name
        for name in sorted(names - own)
        if not module.binds(name)
        and not module.has_inexact_star
        and not (is_package and has_submodule(project, name))
        and not is_supplied(project, name)
    )


def may_remove_entries(root: ast.AST) -> bool:
    """Whether this code may take names out of `__all__`."""
    return any(map(_may_remove, ast.walk(root)))


def _may_remove(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(ast.Name("__all__"), method):
            return method in _REMOVING_METHODS
        case ast.Name("__all__", context) | ast.Subscript(ast.Name("__all__"), _, context):
            return type(context) is not ast.Load
    return False


def _spans_any(lines: list[int], node: Any, offset: int = 0) -> bool:
    if not hasattr(node, "lineno"):
        return True
    index = bisect_left(lines, start_line(node) + offset)
    return index < len(lines) and lines[index] <= node.end_lineno + offset


def _nodes_on(
    lines: list[int], node: Any, functions: Mapping[Any, Unit], offset: int = 0
) -> Iterator[ast.AST]:
    """Those that span one of the lines. Walking the whole tree would cost more than parsing it."""
    children = [(child, offset) for child in ast.iter_child_nodes(node)]
    if unit := functions.get(node):
        # After an edit, only the unit has the function's current body.
        node = unit.node
        children = [pair for pair in children if not isinstance(pair[0], ast.stmt)]
        children += [(statement, unit.offset) for statement in node.body]
    yield node
    for child, shift in children:
        if _spans_any(lines, child, shift):
            yield from _nodes_on(lines, child, functions, shift)


def _names_the_list(node: ast.AST) -> bool:
    if type(node) is ast.alias:
        return (node.asname or node.name) == ALL
    return last_name(node) == ALL or (type(node) is ast.Constant and node.value == ALL)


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


def _decorated_for_export(tree: ast.Module) -> frozenset[str]:
    return frozenset(
        node.name
        for node in own_statements(tree.body)
        if isinstance(node, _DEFINITIONS)
        for decorator in node.decorator_list
        for word in _LISTING_DECORATORS
        if word in (last_name(getattr(decorator, "func", decorator)) or "")
    )


class _Reader:
    """Goes through the top level in order. What may or may not run removes nothing for certain."""

    def __init__(self, skeleton: Unit) -> None:
        self.entries: list[Entry] = []
        self.borrowed: list[ModuleName] = []
        self.is_certain = False
        self.is_complete = True
        self.understood: set[ast.AST] = set()
        """The mentions of `__all__` that are accounted for."""
        self._tree = skeleton.node
        self._lines = skeleton.source.lines_matching(_MENTION)
        self._imports: list[Import] | None = None
        self._block(self._tree.body, (), always=True)

    def _block(self, body: list[ast.stmt], tests: Tests, always: bool) -> None:
        for statement in body:
            if not _spans_any(self._lines, statement) or isinstance(statement, _DEFINITIONS):
                continue
            inner = blocks(statement)
            if not inner:
                self._statement(statement, tests, always)
            fields = vars(statement)
            deciding = [fields[name] for name in ("test", "iter", "subject") if name in fields]
            for block in inner:
                self._block(block, (*tests, *deciding), always=False)

    def _statement(self, node: ast.stmt, tests: Tests, always: bool) -> None:
        match node:
            case ast.Assign(targets, value) if any(map(_is_the_list, targets)):
                self._assign(value, tests, always)
                if len(targets) == 1:  # Else it can be changed under another name.
                    self.understood.add(targets[0])
            case ast.AnnAssign(ast.Name("__all__") as name, _, value):
                if value:
                    self._assign(value, tests, always)
                self.understood.add(name)
            case ast.AugAssign(ast.Name("__all__") as name, ast.Add() | ast.BitOr(), value):
                self._add_all(value, tests)
                self.understood.add(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("__all__") as name, method), arguments)):
                self._call(method, arguments, tests, always)
                self.understood.add(name)
            case ast.ImportFrom():
                self._import(node, always)
            case _ if may_remove_entries(node):
                self._unknown(node, tests)
                self._may_lose_any()

    def _assign(self, value: ast.expr, tests: Tests, always: bool) -> None:
        if always and not any(map(_is_the_list, ast.walk(value))):
            self._replace()
        self.is_certain |= always
        self._add_all(value, tests)

    def _replace(self) -> None:
        self.entries = [entry._replace(state=REMOVED) for entry in self.entries]
        self.borrowed = []

    def _import(self, node: ast.ImportFrom, always: bool) -> None:
        for each in imports_in([node]):
            if each.name == each.attribute == ALL:
                if always:
                    self._replace()
                self.is_certain |= always
                self.borrowed.append(each.module)
        self.understood.update(alias for alias in node.names if alias.name == ALL)

    def _call(self, method: str, arguments: list[ast.expr], tests: Tests, always: bool) -> None:
        match method, arguments:
            case "extend" | "update", _:
                for argument in arguments:
                    self._add_all(argument, tests)
            case ("append" | "add", [item]) | ("insert", [_, item]):
                self._add(item, tests)
            case "remove" | "discard", [ast.Constant(str(name)) as string]:
                self._remove(name, always)
                self.entries.append(Entry(name, string, tests, REMOVED))
            case _ if method in _REMOVING_METHODS:
                self._may_lose_any()
            case _ if method not in ("sort", "reverse"):
                self.is_complete = False

    def _remove(self, name: str, always: bool) -> None:
        """A list loses only the first of several equal entries."""
        found = [
            index
            for index, entry in enumerate(self.entries)
            if entry.name == name and entry.state != REMOVED
        ]
        state = REMOVED if always and len(found) == 1 else MAYBE_PRESENT
        for index in found:
            self.entries[index] = self.entries[index]._replace(state=state)

    def _may_lose_any(self) -> None:
        self.entries = [
            entry._replace(state=MAYBE_PRESENT) if entry.state == PRESENT else entry
            for entry in self.entries
        ]

    def _add(self, item: ast.expr, tests: Tests) -> None:
        match item:
            case ast.Constant(str(name)):
                self.entries.append(Entry(name, item, tests, PRESENT))
            case ast.Starred(value):
                self._add_all(value, tests)
            case _:
                self._unknown(item, tests)

    def _add_all(self, value: ast.expr, tests: Tests) -> None:
        match value:
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                for item in items:
                    self._add(item, tests)
            case ast.BinOp(left, ast.Add() | ast.BitOr(), right):
                self._add_all(left, tests)
                self._add_all(right, tests)
            case ast.IfExp(test, body, orelse):
                self._add_all(body, (*tests, test))
                self._add_all(orelse, (*tests, test))
            case ast.Call(ast.Name(function), [inner]) if function in _COPIES:
                self._add_all(inner, tests)
            case ast.Call(ast.Attribute(inner, "copy"), []):
                self._add_all(inner, tests)
            case ast.Call(ast.Attribute(ast.Constant() as text, "split")) if words := _split(value):
                self.entries += [Entry(word, text, tests, PRESENT) for word in words]
            case ast.Name("__all__"):
                self.understood.add(value)
            case _ if modules := self._lenders(dotted_name(value) or ""):
                self.borrowed += modules
                self.understood.add(value)
            case _:
                self._unknown(value, tests)

    def _lenders(self, expression: str) -> list[ModuleName]:
        """The modules whose `__all__` this may be: `other.__all__`, or a name it is imported as."""
        if self._imports is None:
            self._imports = list(imports_in(self._tree.body))
        first, dot, rest = expression.partition(".")
        bound = [each.bound_object for each in self._imports if each.name == first]
        modules = []
        # In a package, importing from a submodule binds the submodule's name too.
        for dotted, dots in bound or [ModuleName(first, 1)]:
            module, _, attribute = f"{dotted}{dot}{rest}".rpartition(".")
            if attribute != ALL:
                return []
            modules.append(ModuleName(module, dots))
        return modules

    def _unknown(self, code: ast.AST, tests: Tests) -> None:
        """Any word in its strings may be an entry, and it may filter the list that it mentions."""
        self.is_complete = False
        if any(map(_is_the_list, ast.walk(code))):
            self._may_lose_any()
        for node in ast.walk(code):
            if type(node) is ast.Constant and type(node.value) is str:
                words = _WORD.findall(node.value)
                self.entries += [Entry(word, node, tests, MAYBE_PRESENT) for word in words]


def _split(call: ast.expr) -> list[str]:
    """The result of a call of `split`, if it is all constants."""
    match call:
        case ast.Call(ast.Attribute(ast.Constant(str(text))), [], []):
            return text.split()
        case ast.Call(ast.Attribute(ast.Constant(str(text))), [ast.Constant(str(separator))], []):
            return text.split(separator) if separator else []
    return []


def _is_the_list(node: ast.AST) -> bool:
    return type(node) is ast.Name and node.id == ALL
