"""Visits of expressions."""

import ast
from typing import Any

from scope_ls.semantics import versions
from scope_ls.semantics.scopes.collect.candidates import (
    NOTABLE_CALLEES,
    AsyncComprehension,
    Keywords,
    ScopeInAnnotation,
    Walrus,
)
from scope_ls.semantics.scopes.collect.walker import Walker, visits
from scope_ls.semantics.scopes.scope import (
    COMPREHENSION,
    END_MAYBE,
    FOR_TARGET,
    FUNCTION,
    GENERATOR,
    GLOBAL,
    MAYBE,
    MODULE,
    NONLOCAL,
    SEES_CLASS,
    WALRUS,
)
from scope_ls.syntax.tree import last_name

_COMPREHENSION_NAMES = {
    ast.ListComp: "<listcomp>",
    ast.SetComp: "<setcomp>",
    ast.DictComp: "<dictcomp>",
    ast.GeneratorExp: "<genexpr>",
}


@visits(ast.Call)
def _call(walker: Walker, node: ast.Call) -> None:
    callee = node.func
    walker.unit.calls.append(callee)
    if (callee.attr if type(callee) is ast.Attribute else last_name(callee)) in NOTABLE_CALLEES:
        walker.unit.notable_calls.append((node, walker.scope))
    walker.expression(callee)
    if node.args:
        walker.expressions(node.args)
    if node.keywords:
        keywords(walker, node)


def keywords(walker: Walker, owner: ast.Call | ast.ClassDef) -> None:
    names: set[object] = {"__debug__"}
    for keyword in owner.keywords:
        names.add(keyword.arg or keyword)
        walker.expression(keyword.value)
    if len(names) <= len(owner.keywords):
        walker.set_aside(Keywords(owner))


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
    index = node.slice
    walker.expression(index)
    if type(index) is ast.Tuple and ast.Starred in map(type, index.elts):
        walker.set_aside(node)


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
    # Wherever a star is allowed, `Walker.expressions` takes it off.
    walker.set_aside(node)
    walker.expression(node.value)


@visits(ast.JoinedStr)
def _formatted_string(walker: Walker, node: ast.JoinedStr) -> None:
    if walker.parses_more(versions.TOKENISED_F_STRINGS) and not _is_plain(node):
        walker.set_aside(node)
    walker.expressions(node.values)


def _is_plain(string: ast.JoinedStr) -> bool:
    """One line with only dotted names in its fields, which every version reads alike."""
    for part in string.values:
        if type(part) is ast.FormattedValue:
            value = part.value
            while type(value) is ast.Attribute:
                value = value.value
            if type(value) is not ast.Name or part.conversion != -1 or part.format_spec:
                return False
    return string.lineno == string.end_lineno


@visits("TemplateStr")
def _template_string(walker: Walker, node: Any) -> None:
    walker.set_aside_if_older(versions.TEMPLATE_STRINGS, "a t-string", node)
    walker.expressions(node.values)


@visits(ast.FormattedValue, "Interpolation")
def _formatted_value(walker: Walker, node: Any) -> None:
    walker.expression(node.value)
    if node.format_spec:
        walker.expressions(getattr(node.format_spec, "values", ()))


@visits(ast.Await)
def _await(walker: Walker, node: ast.Await) -> None:
    if not walker.scope.is_async_function:
        walker.scope.awaits = True
        walker.set_aside(node)
    walker.expression(node.value)


@visits(ast.Yield, ast.YieldFrom)
def _yield(walker: Walker, node: ast.Yield | ast.YieldFrom) -> None:
    scope = walker.scope
    scope.yields = True
    if scope.type != FUNCTION or (type(node) is ast.YieldFrom and scope.awaits):
        walker.set_aside(node)
    if node.value:
        walker.expression(node.value)


@visits(ast.NamedExpr)
def _walrus(walker: Walker, node: ast.NamedExpr) -> None:
    walker.expression(node.value)
    scope = walker.scope
    if scope.type != FUNCTION or walker.iterable:
        walker.set_aside(Walrus(node, walker.iterable))
    home = scope.walrus_home
    if home is not scope:
        name = scope.mangle(node.target.id)
        is_global = home.type == MODULE or home.declared.get(name, 0) & GLOBAL
        scope.declared[name] = GLOBAL if is_global else NONLOCAL
        home.bound[name] = home.bound.get(name, 0) | WALRUS
    walker.bind(node.target.id, WALRUS, node.target)


@visits(*_COMPREHENSION_NAMES)
def _comprehension(walker: Walker, node: Any) -> None:
    outer, first = walker.scope, node.generators[0]
    if outer.type in SEES_CLASS:
        walker.set_aside(ScopeInAnnotation(node))
    _iterable(walker, first.iter)
    scope_type = GENERATOR if type(node) is ast.GeneratorExp else COMPREHENSION
    saved = walker.open(scope_type, _COMPREHENSION_NAMES[type(node)], node)
    scope = walker.scope
    for clause in node.generators:
        if clause is not first:
            _iterable(walker, clause.iter)
        walker.target(clause.target, FOR_TARGET)
        if clause.ifs:
            walker.expressions(clause.ifs)
        if clause.is_async:
            scope.awaits = True
            walker.set_aside_nesting()
    results = (node.key, node.value) if type(node) is ast.DictComp else (node.elt,)
    walker.expressions(results)
    if results[-1] is None or type(results[0]) is ast.Starred:
        form = "unpacking in a comprehension"
        walker.set_aside_if_older(versions.UNPACKING_COMPREHENSIONS, form, results[0])
    walker.close(saved)
    if scope.awaits and scope_type == COMPREHENSION and not outer.is_async_function:
        walker.set_aside(AsyncComprehension(node))
        if walker.unit.dialect.target >= versions.NESTED_ASYNC_COMPREHENSIONS:
            outer.awaits = True


def _iterable(walker: Walker, node: ast.expr) -> None:
    outer, walker.iterable = walker.iterable, node
    walker.expression(node)
    walker.iterable = outer
