"""The order in which code generation meets names, where it is not that of a node's fields.

Unreachable code counts: the compiler drops its instructions and keeps its names.
"""

import ast
from collections.abc import Iterator
from typing import Any

from scope_ls.semantics.compiler.code_objects.emitter import Emitter, emits
from scope_ls.semantics.compiler.resolve import FREE
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.versions import ELSE_BEFORE_HANDLERS, FEWER_SAVED_NAMES


@emits("Name")
def _name(emitter: Emitter, node: ast.Name) -> None:
    if node.id != "__debug__":
        emitter.variable(node.id)


@emits("Attribute")
def _attribute(emitter: Emitter, node: ast.Attribute) -> None:
    emitter.visit(node.value)
    emitter.attribute(node.attr)


@emits("Constant", "Broken")
def _nothing(emitter: Emitter, node: ast.AST) -> None:
    pass


@emits("Assign")
def _assign(emitter: Emitter, node: ast.Assign) -> None:
    emitter.visit(node.value, node.targets)


@emits("NamedExpr")
def _walrus(emitter: Emitter, node: ast.NamedExpr) -> None:
    emitter.visit(node.value, node.target)


@emits("Dict")
def _dictionary(emitter: Emitter, node: ast.Dict) -> None:
    for pair in zip(node.keys, node.values, strict=True):
        emitter.visit(*pair)


@emits("ListComp", "SetComp", "DictComp", "GeneratorExp")
def _comprehension(emitter: Emitter, node: Any) -> None:
    first = node.generators[0]
    emitter.visit(first.iter)
    with emitter.entering(s.GENERATOR if type(node) is ast.GeneratorExp else s.COMPREHENSION, node):
        emitter.slots(*_first_slots(emitter))
        for clause in node.generators:
            emitter.visit(None if clause is first else clause.iter, clause.target, clause.ifs)
        emitter.visit([node.key, node.value] if type(node) is ast.DictComp else node.elt)


def _first_slots(emitter: Emitter) -> list[str]:
    """A comprehension's one parameter, or else the variables that it sets aside while it runs."""
    block = emitter.block
    if not block.inlined:
        return [".0"]
    in_class = block.parent and block.parent.scope.type == s.CLASS
    if in_class and emitter.target < FEWER_SAVED_NAMES:
        return [".0", *block.storage]
    return [name for name in block.storage if name in block.bound and block.storage[name] != FREE]


@emits("Import")
def _import(emitter: Emitter, node: ast.Import) -> None:
    for alias in node.names:
        package, *submodules = alias.name.split(".")
        emitter.attribute(alias.name)
        if alias.asname:
            emitter.code.names.update(dict.fromkeys(submodules))
        emitter.variable(alias.asname or package)


@emits("ImportFrom")
def _import_from(emitter: Emitter, node: ast.ImportFrom) -> None:
    emitter.attribute(node.module or "")
    for alias in node.names:
        if alias.name != "*":
            emitter.attribute(alias.name)
            emitter.variable(alias.asname or alias.name)


@emits("For", "AsyncFor", "While")
def _loop(emitter: Emitter, node: ast.For | ast.AsyncFor | ast.While) -> None:
    emitter.visit(node.test if isinstance(node, ast.While) else [node.iter, node.target])
    emitter.code.exits.append(None)
    emitter.visit(node.body)
    emitter.code.exits.pop()
    emitter.visit(node.orelse)


@emits("Try", "TryStar")
def _try(emitter: Emitter, node: ast.Try | ast.TryStar) -> None:
    emitter.code.exits.append(list(node.finalbody))
    if type(node) is ast.Try and emitter.target >= ELSE_BEFORE_HANDLERS:
        emitter.visit(node.body, node.orelse, node.handlers)
    else:
        emitter.visit(node.body, node.handlers, node.orelse)
    emitter.visit(emitter.code.exits.pop())


@emits("ExceptHandler")
def _handler(emitter: Emitter, node: ast.ExceptHandler) -> None:
    emitter.visit(node.type)
    if node.name:
        emitter.variable(node.name)
    emitter.visit(node.body)


@emits("Return", "Break", "BreakLevels", "Continue")
def _jump(emitter: Emitter, node: ast.stmt) -> None:
    """A jump has its own copy of each `finally` body that it passes."""
    emitter.visit(getattr(node, "value", None))
    code, exits = emitter.code, emitter.code.exits
    code.exits = list(exits)
    while code.exits and (code.exits[-1] is not None or type(node) is ast.Return):
        if final := code.exits.pop():
            emitter.visit(final)
            final.clear()
    code.exits = exits


@emits("match_case")
def _case(emitter: Emitter, node: ast.match_case) -> None:
    emitter.visit(node.pattern)
    for name in _captures(node.pattern):
        emitter.variable(name)
    emitter.visit(node.guard, node.body)


def _captures(pattern: ast.AST) -> Iterator[str]:
    for child in ast.iter_child_nodes(pattern):
        yield from _captures(child)
    if name := getattr(pattern, "name", None) or getattr(pattern, "rest", None):
        yield name
