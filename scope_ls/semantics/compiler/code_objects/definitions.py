"""Code generation for definitions and annotations, with the names that the compiler adds."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from scope_ls.semantics.compiler.code_objects.emitter import Emitter, emits
from scope_ls.semantics.compiler.resolve import CONDITIONAL_ANNOTATIONS
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.versions import (
    LAZY_ANNOTATIONS,
    POSITIONAL_ONLY_FIRST,
    STATIC_CLASS_ATTRIBUTES,
)
from scope_ls.syntax.nodes import FunctionNode


@emits("Module")
def _module(emitter: Emitter, node: ast.Module) -> None:
    if CONDITIONAL_ANNOTATIONS in emitter.block.added_cells:
        emitter.attribute(CONDITIONAL_ANNOTATIONS)
    _body(emitter, node, "__annotate__")


@emits("ClassDef")
def _class(emitter: Emitter, node: ast.ClassDef) -> None:
    emitter.visit(node.decorator_list)
    with _type_parameters(emitter, node) as generic:
        if generic:
            emitter.slots(".generic_base")
        with emitter.entering(s.CLASS, node):
            _class_body(emitter, node, generic)
        emitter.visit(node.bases, node.keywords)
    emitter.variable(node.name)


def _class_body(emitter: Emitter, node: ast.ClassDef, generic: bool) -> None:
    cells = emitter.block.added_cells
    for name in ("__name__", "__module__", "__qualname__"):
        emitter.variable(name)
    if emitter.target >= STATIC_CLASS_ATTRIBUTES:
        emitter.variable("__firstlineno__")
    if generic:
        emitter.variable("__type_params__")
    _body(emitter, node, "__annotate_func__")
    if emitter.target >= STATIC_CLASS_ATTRIBUTES:
        emitter.variable("__static_attributes__")
    if "__classdict__" in cells:
        emitter.variable("__classdictcell__")
    if "__class__" in cells:
        emitter.variable("__classcell__")


def _body(emitter: Emitter, node: ast.Module | ast.ClassDef, annotate: str) -> None:
    if ast.get_docstring(node, clean=False) is not None:
        emitter.variable("__doc__")
    emitter.visit(node.body)
    if not (statements := emitter.code.lazy_annotations):
        return
    with emitter.entering(s.ANNOTATION, statements[0]) as code:
        emitter.slots("format")
        if type(node) is ast.Module:
            emitter.attribute(CONDITIONAL_ANNOTATIONS)
        elif not set(statements).issubset(node.body):
            code.added_free.append(CONDITIONAL_ANNOTATIONS)
        emitter.visit([statement.annotation for statement in statements])
    emitter.variable(annotate)


@emits("AnnAssign")
def _annotated(emitter: Emitter, node: ast.AnnAssign) -> None:
    if node.value:
        emitter.visit(node.value, node.target)
    else:
        emitter.visit(*ast.iter_child_nodes(node.target))
    if emitter.block.scope.type == s.FUNCTION:
        return
    if not emitter.future_annotations:
        if emitter.target >= LAZY_ANNOTATIONS:
            emitter.code.lazy_annotations += [node] if node.simple else []
            return
        emitter.visit(node.annotation)
    if node.simple:
        emitter.attribute("__annotations__")


@emits("FunctionDef", "AsyncFunctionDef")
def _function(emitter: Emitter, node: FunctionNode) -> None:
    emitter.visit(node.decorator_list, node.args.defaults, node.args.kw_defaults)
    defaults = [".defaults", ".kwdefaults"] if any(node.args.kw_defaults) else [".defaults"]
    with _type_parameters(emitter, node, *defaults):
        _signature(emitter, node)
        with emitter.entering(s.FUNCTION, node):
            _parameters(emitter)
            emitter.visit(emitter.block.scope.node.body)
    emitter.variable(node.name)


@emits("Lambda", "Arrow")
def _lambda(emitter: Emitter, node: ast.Lambda) -> None:
    emitter.visit(node.args.defaults, node.args.kw_defaults)
    with emitter.entering(s.LAMBDA, node):
        _parameters(emitter)
        emitter.visit(node.body)


def _parameters(emitter: Emitter) -> None:
    bindings = emitter.block.scope.bindings()
    emitter.slots(*[each.name for each in bindings if each.role == s.PARAMETER])


def _signature(emitter: Emitter, node: FunctionNode) -> None:
    given = node.args
    positional = given.args + given.posonlyargs
    if emitter.target >= POSITIONAL_ONLY_FIRST:
        positional = given.posonlyargs + given.args
    parameters = [*positional, given.vararg, *given.kwonlyargs, given.kwarg]
    annotations = [*(each.annotation for each in parameters if each), node.returns]
    if emitter.future_annotations:
        annotations = []
    if emitter.target < LAZY_ANNOTATIONS:
        emitter.visit(annotations)
    elif (s.ANNOTATION, node) in emitter.blocks:
        with emitter.entering(s.ANNOTATION, node):
            emitter.slots("format")
            emitter.visit(annotations)


@emits("TypeAlias")
def _type_alias(emitter: Emitter, node: Any) -> None:
    with _type_parameters(emitter, node):
        _lazy_value(emitter, s.TYPE_ALIAS, node, node.value)
    emitter.visit(node.name)


@contextmanager
def _type_parameters(emitter: Emitter, node: Any, *arguments: str) -> Iterator[bool]:
    """Emit into the definition's type parameter scope, if it has one, and tell whether it does."""
    if not getattr(node, "type_params", None):
        yield False
        return
    with emitter.entering(s.TYPE_PARAMETERS, node):
        emitter.slots(*arguments)
        for parameter in node.type_params:
            for value in ast.iter_child_nodes(parameter):
                _lazy_value(emitter, s.TYPE_VARIABLE, value, value)
            emitter.variable(parameter.name)
        yield True


def _lazy_value(emitter: Emitter, scope_type: str, node: ast.AST, value: ast.AST) -> None:
    with emitter.entering(scope_type, node):
        if emitter.target >= LAZY_ANNOTATIONS:
            emitter.slots(".format")
        emitter.visit(value)
