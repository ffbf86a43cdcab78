"""Visits of expressions."""

import ast
from typing import Any

from scope_ls.semantics.collect.walker import Walker, visits
from scope_ls.semantics.scope import (
    COMPREHENSION,
    END_MAYBE,
    FOR_TARGET,
    GENERATOR,
    GLOBAL,
    MAYBE,
    MODULE,
    NONLOCAL,
    WALRUS,
)

_COMPREHENSION_NAMES = {
    ast.ListComp: "<listcomp>",
    ast.SetComp: "<setcomp>",
    ast.DictComp: "<dictcomp>",
    ast.GeneratorExp: "<genexpr>",
}


@visits(ast.Call)
def _call(walker: Walker, node: ast.Call) -> None:
    callee = node.func
    if walker.unit_for and type(callee) is ast.Name:
        walker.unit.calls.append(callee)
    walker.expression(callee)
    if node.args:
        walker.expressions(node.args)
    for keyword in node.keywords:
        walker.expression(keyword.value)


@visits(ast.BinOp)
def _binary(walker: Walker, node: ast.BinOp) -> None:
    walker.expression(node.left)
    walker.expression(node.right)


@visits(ast.UnaryOp)
def _unary(walker: Walker, node: ast.UnaryOp) -> None:
    walker.expression(node.operand)


@visits(ast.Compare)
def _compare(walker: Walker, node: ast.Compare) -> None:
    walker.expression(node.left)
    _short_circuit(walker, node.comparators)


@visits(ast.BoolOp)
def _boolean(walker: Walker, node: ast.BoolOp) -> None:
    _short_circuit(walker, node.values)


def _short_circuit(walker: Walker, operands: list[ast.expr]) -> None:
    walker.expression(operands[0])
    if len(operands) > 1:
        walker.emit(MAYBE)
        walker.expressions(operands[1:])
        walker.emit(END_MAYBE)


@visits(ast.IfExp)
def _conditional(walker: Walker, node: ast.IfExp) -> None:
    walker.expression(node.test)
    for branch in (node.body, node.orelse):
        walker.emit(MAYBE)
        walker.expression(branch)
        walker.emit(END_MAYBE)


@visits(ast.Subscript)
def _subscript(walker: Walker, node: ast.Subscript) -> None:
    walker.expression(node.value)
    walker.expression(node.slice)


@visits(ast.Slice)
def _slice(walker: Walker, node: ast.Slice) -> None:
    walker.expressions((node.lower, node.upper, node.step))


@visits(ast.Tuple, ast.List, ast.Set)
def _display(walker: Walker, node: ast.Tuple | ast.List | ast.Set) -> None:
    walker.expressions(node.elts)


@visits(ast.Dict)
def _dictionary(walker: Walker, node: ast.Dict) -> None:
    for key, value in zip(node.keys, node.values, strict=True):
        if key:
            walker.expression(key)
        walker.expression(value)


@visits(ast.Starred)
def _starred(walker: Walker, node: ast.Starred) -> None:
    walker.expression(node.value)


@visits(ast.JoinedStr, "TemplateStr")
def _formatted_string(walker: Walker, node: Any) -> None:
    walker.expressions(node.values)


@visits(ast.FormattedValue, "Interpolation")
def _formatted_value(walker: Walker, node: Any) -> None:
    walker.expressions((node.value, node.format_spec))


@visits(ast.Await)
def _await(walker: Walker, node: ast.Await) -> None:
    walker.expression(node.value)


@visits(ast.Yield, ast.YieldFrom)
def _yield(walker: Walker, node: ast.Yield | ast.YieldFrom) -> None:
    walker.scope.yields = True
    if node.value:
        walker.expression(node.value)


@visits(ast.NamedExpr)
def _walrus(walker: Walker, node: ast.NamedExpr) -> None:
    walker.expression(node.value)
    scope = home = walker.scope
    name = scope.mangle(node.target.id)
    while home.type in (COMPREHENSION, GENERATOR) and home.parent:
        home = home.parent
    if home is not scope:
        is_global = home.type == MODULE or home.declared.get(name, 0) & GLOBAL
        scope.declared[name] = GLOBAL if is_global else NONLOCAL
        home.bound[name] = home.bound.get(name, 0) | WALRUS
    walker.bind(node.target.id, WALRUS, node.target)


@visits(*_COMPREHENSION_NAMES)
def _comprehension(walker: Walker, node: Any) -> None:
    first = node.generators[0]
    walker.expression(first.iter)
    scope_type = GENERATOR if type(node) is ast.GeneratorExp else COMPREHENSION
    saved = walker.open(scope_type, _COMPREHENSION_NAMES[type(node)], node)
    for clause in node.generators:
        if clause is not first:
            walker.expression(clause.iter)
        walker.target(clause.target, FOR_TARGET)
        walker.expressions(clause.ifs)
    walker.expressions((node.key, node.value) if type(node) is ast.DictComp else (node.elt,))
    walker.close(saved)
