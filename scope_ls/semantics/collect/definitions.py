"""Visits of functions, lambdas, classes, type aliases and their type parameters."""

import ast
from typing import Any

from scope_ls.semantics.collect.annotations import annotations, quoted_types
from scope_ls.semantics.collect.walker import Saved, Walker, visits
from scope_ls.semantics.scope import (
    ALIAS_DEF,
    CLASS,
    CLASS_DEF,
    DEF,
    FUNCTION,
    LAMBDA,
    PARAMETER,
    TYPE_ALIAS,
    TYPE_PARAMETER,
    TYPE_PARAMETERS,
    TYPE_VARIABLE,
)
from scope_ls.syntax.nodes import Arrow, FunctionNode


def parameter_nodes(arguments: ast.arguments) -> list[ast.arg]:
    """In the order of `co_varnames`."""
    nodes = arguments.posonlyargs + arguments.args + arguments.kwonlyargs
    if arguments.vararg:
        nodes.append(arguments.vararg)
    if arguments.kwarg:
        nodes.append(arguments.kwarg)
    return nodes


def parameters(walker: Walker, arguments: ast.arguments) -> None:
    for node in parameter_nodes(arguments):
        walker.bind(node.arg, PARAMETER, node)


def _defaults(walker: Walker, arguments: ast.arguments) -> None:
    if arguments.defaults or arguments.kw_defaults:
        walker.expressions(arguments.defaults + arguments.kw_defaults)


def _decorators(walker: Walker, decorators: list[ast.expr]) -> None:
    walker.expressions(decorators)
    if walker.unit_for:
        walker.unit.calls += [node for node in decorators if type(node) is ast.Name]


@visits(ast.FunctionDef, ast.AsyncFunctionDef)
def _function(walker: Walker, node: FunctionNode) -> None:
    if node.decorator_list:
        _decorators(walker, node.decorator_list)
    _defaults(walker, node.args)
    generic = _open_type_parameters(walker, node, node.name)
    annotated = [each.annotation for each in parameter_nodes(node.args) if each.annotation]
    if node.returns:
        annotated.append(node.returns)
    if annotated:
        annotations(walker, node, annotated, runs=True)
    if walker.unit_for:
        walker.emit(walker.unit_for(node, walker.scope, walker.evaluated))
    else:
        saved = walker.open(FUNCTION, node.name, node)
        parameters(walker, node.args)
        walker.block(node.body)
        walker.close(saved)
    if generic:
        walker.close(generic)
    walker.bind(node.name, DEF, node)


@visits(ast.Lambda, Arrow)
def _lambda(walker: Walker, node: ast.Lambda) -> None:
    if type(node) is Arrow:
        walker.note(node)
    _defaults(walker, node.args)
    saved = walker.open(LAMBDA, "<lambda>", node)
    parameters(walker, node.args)
    walker.expression(node.body)
    walker.close(saved)


@visits(ast.ClassDef)
def _class(walker: Walker, node: ast.ClassDef) -> None:
    _decorators(walker, node.decorator_list)
    generic = _open_type_parameters(walker, node, node.name)
    walker.expressions(node.bases)
    walker.expressions(keyword.value for keyword in node.keywords)
    saved = walker.open(CLASS, node.name, node)
    walker.scope.private, walker.scope.mangles_only = node.name, None
    walker.block(node.body)
    walker.close(generic or saved)
    walker.bind(node.name, CLASS_DEF, node)


@visits("TypeAlias")
def _type_alias(walker: Walker, node: Any) -> None:
    generic = _open_type_parameters(walker, node, node.name.id)
    saved = walker.open(TYPE_ALIAS, node.name.id, node)
    walker.expression(node.value)
    quoted_types(walker, node.value, ())
    walker.close(generic or saved)
    walker.bind(node.name.id, ALIAS_DEF, node.name)


def _open_type_parameters(walker: Walker, node: Any, name: str) -> Saved | None:
    if not getattr(node, "type_params", None):
        return None
    saved = walker.open(TYPE_PARAMETERS, f"<generic parameters of {name}>", node)
    if type(node) is ast.ClassDef:
        walker.scope.private = name
        walker.scope.mangles_only = {parameter.name for parameter in node.type_params}
    for parameter in node.type_params:
        walker.bind(parameter.name, TYPE_PARAMETER, parameter)
        for field in ("bound", "default_value"):
            if value := getattr(parameter, field, None):
                lazy = walker.open(TYPE_VARIABLE, parameter.name, value)
                walker.expression(value)
                quoted_types(walker, value, ())
                walker.close(lazy)
    return saved
