"""Visits of statements, other than definitions."""

import ast
from typing import Any

from scope_ls.semantics import versions
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.collect.annotations import annotations, quoted_types
from scope_ls.semantics.scopes.collect.candidates import DebugName, LoopRebinding
from scope_ls.semantics.scopes.collect.walker import Walker, visits
from scope_ls.semantics.scopes.scope import ARM, ASSIGN, END_MAYBE, FORK, JOIN, MAYBE, STOP
from scope_ls.semantics.scopes.unit import ImportStatement
from scope_ls.syntax.nodes import BreakLevels, Broken
from scope_ls.syntax.tree import last_name

_NOT_TO_BE_LEFT = frozenset({s.IN_FINALLY, s.IN_STAR_HANDLER})


@visits(ast.Expr)
def _expression(walker: Walker, node: ast.Expr) -> None:
    walker.expression(node.value)


@visits(ast.Pass)
def _pass(walker: Walker, node: ast.Pass) -> None:
    pass


@visits(ast.Assign)
def _assign(walker: Walker, node: ast.Assign) -> None:
    walker.expression(node.value)
    for target in node.targets:
        walker.target(target, ASSIGN)


@visits(ast.AugAssign)
def _augment(walker: Walker, node: ast.AugAssign) -> None:
    walker.target(node.target, s.AUGMENT)
    walker.expression(node.value)


@visits(ast.AnnAssign)
def _annotated(walker: Walker, node: ast.AnnAssign) -> None:
    if node.value:
        walker.expression(node.value)
        walker.target(node.target, s.ANNOTATED_ASSIGN if node.simple else ASSIGN)
        if last_name(node.annotation) == "TypeAlias":
            quoted_types(walker, node.value, ())
    elif node.simple or type(node.target) is not ast.Name:
        walker.target(node.target, s.BARE_ANNOTATION)
        if type(node.target) is ast.Subscript:
            _set_aside_stars(walker, node.target.slice)
    elif node.target.id == "__debug__":
        walker.set_aside(DebugName(node.target, s.BARE_ANNOTATION))
    annotations(walker, node, (node.annotation,), runs=walker.scope.type != s.FUNCTION)


def _set_aside_stars(walker: Walker, index: ast.expr) -> None:
    """In `a[b, *c]: T` with no value, the compiler evaluates each item of the index alone."""
    if type(index) is ast.Starred:
        walker.set_aside(index)
    elif type(index) is ast.Tuple:
        for element in index.elts:
            _set_aside_stars(walker, element)


@visits(ast.Delete)
def _delete(walker: Walker, node: ast.Delete) -> None:
    for target in node.targets:
        walker.target(target, s.DELETE)


@visits(ast.Import, ast.ImportFrom)
def _import(walker: Walker, node: ast.Import | ast.ImportFrom) -> None:
    is_future = type(node) is ast.ImportFrom and node.module == "__future__"
    if is_future or node.names[0].name == "*" or getattr(node, "is_lazy", False):
        walker.set_aside(node)
    walker.unit.imports.append(ImportStatement(node, walker.scope))
    walker.emit(node)
    for alias in node.names:
        if alias.name != "*":
            walker.bind(alias.asname or alias.name.partition(".")[0], s.IMPORT, alias)


@visits(ast.Global, ast.Nonlocal)
def _declare(walker: Walker, node: ast.Global | ast.Nonlocal) -> None:
    if not hasattr(node, "guessed"):
        walker.set_aside(node)
    role = s.GLOBAL if type(node) is ast.Global else s.NONLOCAL
    declared = walker.scope.declared
    for name in map(walker.scope.mangle, node.names):
        declared[name] = declared.get(name, 0) | role
        walker.emit(s.Binding(name, role, node))


@visits(ast.Return)
def _return(walker: Walker, node: ast.Return) -> None:
    frame = walker.frame
    while frame and frame.kind not in _NOT_TO_BE_LEFT:
        frame = frame.outer
    if frame or walker.scope.type != s.FUNCTION:
        walker.set_aside(node)
    if node.value:
        walker.expression(node.value)
    walker.emit(STOP)


@visits(ast.Raise)
def _raise(walker: Walker, node: ast.Raise) -> None:
    walker.expressions((node.exc, node.cause))
    walker.emit(STOP)


@visits(ast.Break, BreakLevels, ast.Continue)
def _jump(walker: Walker, node: ast.Break | ast.Continue) -> None:
    frame = walker.frame
    while frame and frame.kind != s.IN_LOOP and frame.kind not in _NOT_TO_BE_LEFT:
        frame = frame.outer
    if not frame or frame.kind != s.IN_LOOP or type(node) is BreakLevels:
        walker.set_aside(node)
    walker.emit(STOP if type(node) is ast.Continue else s.BREAK)


@visits(ast.Assert)
def _assert(walker: Walker, node: ast.Assert) -> None:
    walker.expression(node.test)
    if node.msg:
        walker.emit(MAYBE)
        walker.expression(node.msg)
        walker.emit(END_MAYBE)


@visits(ast.If)
def _if(walker: Walker, node: ast.If) -> None:
    test = node.test
    walker.expression(test)
    negated = type(test) is ast.UnaryOp and type(test.op) is ast.Not
    if last_name(vars(test)["operand"] if negated else test) == "TYPE_CHECKING":
        for body, runs in ((node.body, negated), (node.orelse, not negated)):
            if runs:
                walker.block(body)
            else:
                _typing_only(walker, body)
    elif node.orelse:
        walker.emit(FORK)
        walker.block(node.body)
        walker.emit(ARM)
        walker.block(node.orelse)
        walker.emit(JOIN)
    else:
        walker.emit(MAYBE)
        walker.block(node.body)
        walker.emit(END_MAYBE)


def _typing_only(walker: Walker, body: list[ast.stmt]) -> None:
    typing_only, walker.typing_only = walker.typing_only, True
    walker.unevaluated(walker.block, body)
    walker.typing_only = typing_only


@visits(ast.For, ast.AsyncFor)
def _for(walker: Walker, node: ast.For | ast.AsyncFor) -> None:
    if type(node) is ast.AsyncFor and not walker.scope.is_async_function:
        walker.set_aside(node)
    walker.expression(node.iter)
    if walker.frame:
        _set_aside_rebinding(walker, node, _names_in(node.target))
    walker.emit(s.LOOP)
    outer = walker.push(s.IN_LOOP, node)
    walker.target(node.target, s.FOR_TARGET)
    walker.block(node.body)
    walker.frame = outer
    walker.emit(s.LOOP_ELSE)
    walker.block(node.orelse)
    walker.emit(JOIN)


def _names_in(target: Any) -> list[str]:
    if type(target) is ast.Name:
        return [target.id]
    if type(target) is ast.Starred:
        return _names_in(target.value)
    return [name for each in getattr(target, "elts", ()) for name in _names_in(each)]


def _set_aside_rebinding(walker: Walker, statement: Any, names: list[str]) -> None:
    for name in names:
        if walker.frame and name in walker.scope.bound and name != "_":
            loops = (frame.node for frame in walker.frame.outward() if frame.kind == s.IN_LOOP)
            if loop := next((each for each in loops if name in _variables_of(each)), None):
                walker.set_aside(LoopRebinding(name, statement, loop))


def _variables_of(loop: Any) -> list[str]:
    """Those of a `while` are what it compares."""
    if type(loop) is not ast.While:
        return _names_in(loop.target)
    tests = loop.test.values if type(loop.test) is ast.BoolOp else [loop.test]
    return [name for each in tests if type(each) is ast.Compare for name in _names_in(each.left)]


@visits(ast.While)
def _while(walker: Walker, node: ast.While) -> None:
    walker.emit(s.LOOP)
    outer = walker.push(s.IN_LOOP, node)
    walker.expression(node.test)
    walker.block(node.body)
    walker.frame = outer
    walker.emit(s.LOOP_ELSE)
    if type(node.test) is ast.Constant and node.test.value:
        walker.emit(STOP)
    walker.block(node.orelse)
    walker.emit(JOIN)


@visits(ast.With, ast.AsyncWith)
def _with(walker: Walker, node: ast.With | ast.AsyncWith) -> None:
    if type(node) is ast.AsyncWith and not walker.scope.is_async_function:
        walker.set_aside(node)
    outer = walker.frame
    for item in node.items:
        walker.expression(item.context_expr)
        if type(item.context_expr) is ast.Call:
            walker.unit.managers.append((item.context_expr, node))
        walker.push(s.IN_WITH, node)
        if item.optional_vars:
            if outer:
                _set_aside_rebinding(walker, node, _names_in(item.optional_vars))
            walker.target(item.optional_vars, s.WITH_TARGET)
    walker.block(node.body)
    walker.frame = outer


@visits(ast.Try, ast.TryStar)
def _try(walker: Walker, node: ast.Try | ast.TryStar) -> None:
    if not node.finalbody:
        _try_except(walker, node)
        return
    walker.emit(FORK)
    outer = walker.push(s.BEFORE_FINALLY, node)
    if node.handlers:
        _try_except(walker, node)
    else:
        walker.block(node.body)
    walker.emit(s.FINALLY)
    walker.frame = outer
    walker.push(s.IN_FINALLY, node)
    walker.block(node.finalbody)
    walker.frame = outer
    walker.emit(s.END_FINALLY)


def _try_except(walker: Walker, node: ast.Try | ast.TryStar) -> None:
    if type(node) is ast.TryStar:
        walker.set_aside_if_older(versions.EXCEPT_STAR, "'except*'", node.handlers[0])
    walker.emit(FORK)
    outer = walker.push(s.IN_TRY, node)
    walker.block(node.body)
    walker.frame = outer
    walker.block(node.orelse)
    for handler in node.handlers:
        walker.emit(ARM)
        walker.push(s.IN_HANDLER if type(node) is ast.Try else s.IN_STAR_HANDLER, handler)
        if handler.type:
            walker.expression(handler.type)
            is_list = type(handler.type) is ast.Tuple
            if is_list and walker.parses_more(versions.BARE_EXCEPTION_LISTS):
                walker.set_aside(handler)
        elif handler is not node.handlers[-1]:
            walker.set_aside(handler)
        if handler.name:
            if outer:
                _set_aside_rebinding(walker, handler, [handler.name])
            walker.bind(handler.name, s.EXCEPT_TARGET, handler)
        walker.block(handler.body)
        if handler.name:
            walker.emit(s.END_HANDLER)
        walker.frame = outer
    walker.emit(JOIN)


@visits(ast.Match)
def _match(walker: Walker, node: ast.Match) -> None:
    walker.set_aside(node)
    walker.expression(node.subject)
    # The first arm is that no case matches.
    walker.emit(FORK)
    for case in node.cases:
        walker.emit(ARM)
        _pattern(walker, case.pattern)
        if case.guard:
            walker.expression(case.guard)
        walker.block(case.body)
    walker.emit(JOIN)


def _pattern(walker: Walker, node: Any) -> None:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.pattern):
            _pattern(walker, child)
        else:
            walker.expression(child)
    if name := getattr(node, "name", None) or getattr(node, "rest", None):
        walker.bind(name, s.MATCH_CAPTURE, node)


@visits(Broken)
def _broken(walker: Walker, node: Broken) -> None:
    walker.set_aside(node)
    noted = len(walker.unit.candidates)
    walker.unevaluated(walker.expressions, node.reads)
    # What was salvaged may not be what was meant, so no rule should blame it.
    del walker.unit.candidates[noted:]
    for name in node.binds:
        walker.bind(name.id, s.GUESSED, name)
