"""Visits of functions, lambdas, classes, type aliases and their type parameters."""

import ast
from typing import Any

from scope_ls.semantics import versions
from scope_ls.semantics.scopes.collect.annotations import annotations, quoted_types
from scope_ls.semantics.scopes.collect.candidates import (
    NOTABLE_CALLEES,
    AsyncGenerator,
    Generic,
    ScopeInAnnotation,
)
from scope_ls.semantics.scopes.collect.expressions import keywords
from scope_ls.semantics.scopes.collect.walker import Saved, Walker, visits
from scope_ls.semantics.scopes.scope import (
    ALIAS_DEF,
    CLASS,
    CLASS_DEF,
    DEF,
    FUNCTION,
    LAMBDA,
    PARAMETER,
    SEES_CLASS,
    TYPE_ALIAS,
    TYPE_PARAMETER,
    TYPE_PARAMETERS,
    TYPE_VARIABLE,
)
from scope_ls.syntax.nodes import Arrow, FunctionNode
from scope_ls.syntax.tree import last_name


def parameter_nodes(arguments: ast.arguments) -> list[ast.arg]:
    """In the order of `co_varnames`."""
    nodes = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]
    if arguments.vararg:
        nodes.append(arguments.vararg)
    if arguments.kwarg:
        nodes.append(arguments.kwarg)
    return nodes


def annotation_nodes(function: FunctionNode) -> list[ast.expr]:
    """Those of the parameters, and then that of the result."""
    nodes = [each.annotation for each in parameter_nodes(function.args) if each.annotation]
    if function.returns:
        nodes.append(function.returns)
    return nodes


def _parameters(walker: Walker, arguments: ast.arguments) -> None:
    nodes = parameter_nodes(arguments)
    for node in nodes:
        walker.bind(node.arg, PARAMETER, node)
    if len(walker.scope.bound) < len(nodes):
        walker.set_aside(arguments)


def function_body(walker: Walker, node: FunctionNode) -> None:
    """Visit what belongs to a function's own scope, which is open."""
    scope = walker.scope
    scope.awaits = type(node) is ast.AsyncFunctionDef
    _parameters(walker, node.args)
    walker.block(node.body)
    if scope.yields and scope.awaits:
        walker.set_aside(AsyncGenerator(node))


def _defaults(walker: Walker, arguments: ast.arguments) -> None:
    walker.expressions(arguments.defaults + arguments.kw_defaults)


def _decorators(walker: Walker, decorators: list[ast.expr]) -> None:
    walker.expressions(decorators)
    walker.unit.calls += decorators
    for each in decorators:
        if last_name(each) in NOTABLE_CALLEES:
            walker.unit.notable_calls.append((each, walker.scope))


@visits(ast.FunctionDef, ast.AsyncFunctionDef)
def _function(walker: Walker, node: FunctionNode) -> None:
    if node.decorator_list:
        _decorators(walker, node.decorator_list)
    arguments = node.args
    if arguments.defaults or arguments.kw_defaults:
        _defaults(walker, arguments)
    generic = (
        _open_type_parameters(walker, node, node.name)
        if getattr(node, "type_params", None)
        else None
    )
    if annotated := annotation_nodes(node):
        annotations(walker, node, annotated, runs=True)
        if node.args.vararg and type(star := node.args.vararg.annotation) is ast.Starred:
            walker.set_aside_if_older(versions.STAR_IN_SUBSCRIPT, "a starred annotation", star)
    if walker.unit_for:
        walker.emit(walker.unit_for(node, walker.scope, walker.evaluated))
    else:
        saved = walker.open(FUNCTION, node.name, node)
        function_body(walker, node)
        walker.close(saved)
    if generic:
        walker.close(generic)
    walker.bind(node.name, DEF, node)


@visits(ast.Lambda, Arrow)
def _lambda(walker: Walker, node: ast.Lambda) -> None:
    if type(node) is Arrow:
        walker.set_aside(node)
    if walker.scope.type in SEES_CLASS:
        walker.set_aside(ScopeInAnnotation(node))
    _defaults(walker, node.args)
    saved = walker.open(LAMBDA, "<lambda>", node)
    _parameters(walker, node.args)
    walker.expression(node.body)
    walker.close(saved)


@visits(ast.ClassDef)
def _class(walker: Walker, node: ast.ClassDef) -> None:
    _decorators(walker, node.decorator_list)
    generic = _open_type_parameters(walker, node, node.name)
    walker.expressions(node.bases)
    keywords(walker, node)
    saved = walker.open(CLASS, node.name, node)
    walker.scope.private, walker.scope.mangles_only = node.name, None
    walker.block(node.body)
    walker.close(generic or saved)
    walker.bind(node.name, CLASS_DEF, node)


@visits("TypeAlias")
def _type_alias(walker: Walker, node: Any) -> None:
    walker.set_aside_if_older(versions.TYPE_PARAMETER_LISTS, "a 'type' statement", node)
    generic = _open_type_parameters(walker, node, node.name.id)
    saved = walker.open(TYPE_ALIAS, node.name.id, node)
    walker.expression(node.value)
    quoted_types(walker, node.value, ())
    walker.close(generic or saved)
    walker.bind(node.name.id, ALIAS_DEF, node.name)


def _open_type_parameters(walker: Walker, node: Any, name: str) -> Saved | None:
    parameters = getattr(node, "type_params", None)
    if not parameters:
        return None
    saved = walker.open(TYPE_PARAMETERS, f"<generic parameters of {name}>", node)
    walker.set_aside(Generic(node))
    if type(node) is ast.ClassDef:
        walker.scope.private = name
        walker.scope.mangles_only = {parameter.name for parameter in parameters}
    for parameter in parameters:
        walker.bind(parameter.name, TYPE_PARAMETER, parameter)
        for field in ("bound", "default_value"):
            if value := getattr(parameter, field, None):
                lazy = walker.open(TYPE_VARIABLE, parameter.name, value)
                walker.expressions((value,))
                quoted_types(walker, value, ())
                walker.close(lazy)
    return saved
