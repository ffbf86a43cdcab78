"""The steps of simple statements and of definitions."""

import ast
from typing import Any

from scope_ls.semantics.flow.cfg import exits
from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.builder import Builder, builds
from scope_ls.semantics.flow.cfg.calls import create_closure, read_on_call
from scope_ls.semantics.flow.cfg.expressions import assign, branch, store
from scope_ls.semantics.flow.feasibility.claims import TRUE
from scope_ls.semantics.flow.feasibility.values import literal
from scope_ls.semantics.imports import STAR, read_import
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.collect.definitions import parameter_nodes
from scope_ls.semantics.scopes.referents import spelling
from scope_ls.semantics.summaries.summary import ANYTHING, HARDLY_ANYTHING, Raised
from scope_ls.syntax.tree import dotted_name


@builds("Assign")
def _assign(builder: Builder, node: ast.Assign) -> None:
    assign(builder, node.targets, node.value, s.ASSIGN)


@builds("AnnAssign")
def _annotated(builder: Builder, node: ast.AnnAssign) -> None:
    if node.value:
        assign(builder, [node.target], node.value, s.ANNOTATED_ASSIGN)
    elif type(node.target) is not ast.Name:
        builder.operands(node.target)
    if builder.scope.type != s.FUNCTION and not builder.inner_scope(node, s.ANNOTATION):
        builder.build(node.annotation)


@builds("AugAssign")
def _augment(builder: Builder, node: ast.AugAssign) -> None:
    builder.build_all((node.target, node.value))
    builder.may_raise(node, Raised(("TypeError", "ArithmeticError"), is_rare=True))
    if type(node.target) is ast.Name:
        builder.bind(node.target.id, node.target, s.AUGMENT)
    else:
        store(builder, node.target, None)
    if type(node.op) is ast.Add and (key := builder.of(node.target)):
        if builder.is_filled(node.value):
            builder.assume(builder.filled(key, True))
        elif literal(node.value) == 1 and key in builder.counters:
            builder.assume([(key, (">=", 1))])


@builds("Delete")
def _delete(builder: Builder, node: Any) -> None:
    for target in node.targets if type(node) is ast.Delete else node.elts:
        if type(target) in (ast.Tuple, ast.List):
            _delete(builder, target)
            continue
        builder.build(target)
        if type(target) is ast.Name:
            builder.change_binding(g.UNBIND, target.id, target, s.DELETE)
        store(builder, target, None)


@builds("Import", "ImportFrom")
def _import(builder: Builder, node: ast.Import | ast.ImportFrom) -> None:
    for alias in node.names:
        builder.may_raise(node, Raised(("ImportError", "OSError", "RuntimeError")))
        name = read_import(node, alias).name
        if name == STAR and builder.block:
            # Its handler binds by hand what it would have bound.
            builder.bind_unseen(alias)
        builder.bind(name, alias, s.IMPORT)
        if type(node) is ast.Import:
            builder.assume([(builder.of_name(name), TRUE)])


@builds("FunctionDef", "AsyncFunctionDef", "ClassDef")
def _definition(builder: Builder, node: Any) -> None:
    is_class = type(node) is ast.ClassDef
    builder.build_all(node.decorator_list)
    if not is_class:
        builder.build_all(node.args.defaults + node.args.kw_defaults)
    with builder.inside(builder.inner_scope(node, s.TYPE_PARAMETERS)):
        for parameter in getattr(node, "type_params", ()):
            builder.bind(parameter.name, parameter, s.TYPE_PARAMETER)
        if is_class:
            builder.build_all(node.bases + [keyword.value for keyword in node.keywords])
            cls = builder.inner_scope(node, s.CLASS)
            if cls and not builder.can_skip(cls):
                with builder.inside(cls):
                    builder.build_all(node.body)
        else:
            if not builder.inner_scope(node, s.ANNOTATION):
                builder.build_all(each.annotation for each in parameter_nodes(node.args))
                builder.build_all([node.returns])
            create_closure(builder, node, s.FUNCTION)
    for decorator in reversed(node.decorator_list):
        read_on_call(builder, spelling(decorator), decorator)
        builder.may_raise(decorator)
    if is_class:
        builder.may_raise(node, ANYTHING if node.bases else HARDLY_ANYTHING)
    if node.decorator_list or (is_class and (node.bases or node.keywords)):
        builder.bind_through(builder.scope.mangle(node.name), node)
    builder.bind(node.name, node, s.CLASS_DEF if is_class else s.DEF)
    builder.assume([(builder.of_name(node.name), TRUE)])


@builds("TypeAlias")
def _type_alias(builder: Builder, node: Any) -> None:
    builder.bind(node.name.id, node.name, s.ALIAS_DEF)


@builds("Broken")
def _broken(builder: Builder, node: Any) -> None:
    """Unfinished text may be meant to bind, to raise or to leave, so we show no path past it."""
    builder.add(g.UNLIKELY)
    builder.may_raise(node)
    for name in node.binds:
        builder.bind(name.id, name, s.GUESSED)


@builds("Return")
def _return(builder: Builder, node: ast.Return) -> None:
    builder.operands(node)
    if builder.detail.marks_statements:
        builder.mark(node)  # again, for the jump starts only now
    builder.go(exits.jump(builder.block, None, builder.graph.exit))


@builds("Raise")
def _raise(builder: Builder, node: ast.Raise) -> None:
    exception: Any = node.exc
    is_call = type(exception) is ast.Call
    cls = exception.func if is_call else exception
    name = builder.exception_names(cls)[0] if dotted_name(cls) else exits.UNNAMED
    is_class = name.rpartition(".")[2].lstrip("_")[:1].isupper()
    if is_class and is_call:
        # Making the exception is not taken to raise another.
        builder.operands(exception)
        builder.build_all(keyword.value for keyword in exception.keywords)
        builder.may_raise(node, HARDLY_ANYTHING)
        exception = None
    builder.build_all((exception, node.cause))
    builder.stop(node, Raised((name,), is_exact=True) if is_class else ANYTHING)


@builds("Assert")
def _assert(builder: Builder, node: ast.Assert) -> None:
    passed, builder.here = branch(builder, node.test, node)
    builder.build_all([node.msg])
    builder.stop(node, Raised(("AssertionError",), is_exact=True))
    builder.here = passed


@builds("Break", "BreakLevels", "Continue")
def _jump(builder: Builder, node: ast.stmt) -> None:
    loops = builder.loops()
    if not loops:
        builder.go(None)
        return
    loop = loops[min(getattr(node, "levels", 1), len(loops)) - 1]
    target = loop.next_iteration if type(node) is ast.Continue else loop.end
    builder.go(exits.jump(builder.block, loop, target))
