"""The steps of statements."""

import ast
from typing import Any

from scope_ls.semantics import scope as s
from scope_ls.semantics.collect.definitions import parameter_nodes
from scope_ls.semantics.flow import exits, library
from scope_ls.semantics.flow import graph as g
from scope_ls.semantics.flow.build_calls import create_closure, read_on_call
from scope_ls.semantics.flow.build_expressions import assign, bind, branch, consume, store
from scope_ls.semantics.flow.build_patterns import match_pattern
from scope_ls.semantics.flow.builder import Builder, builds
from scope_ls.semantics.flow.exits import Handler, Raised
from scope_ls.semantics.flow.graph import Graph, Note, Step
from scope_ls.semantics.flow.iteration import build_loop
from scope_ls.semantics.flow.subjects import is_filled, literal
from scope_ls.semantics.flow.summaries import is_named_like_an_exit, swallows, values_of_parameter
from scope_ls.semantics.flow.values import TRUE, equals
from scope_ls.semantics.questions import Asker
from scope_ls.semantics.scope import Scope
from scope_ls.syntax.tree import dotted_name, last_name, own_nodes


def build_graph(host: Scope, names: frozenset[str], asker: Asker, calls: bool = False) -> Graph:
    """The graph of a module, a function, a lambda or a generator expression."""
    builder = Builder(host, names, asker, calls)
    start = builder.here = builder.graph.step()
    node = host.node
    if host.type in (s.FUNCTION, s.LAMBDA):
        _parameters(builder, host)
    if host.type in (s.FUNCTION, s.MODULE):
        builder.build_all(node.body)
    elif host.type == s.LAMBDA:
        builder.build(node.body)
    elif host.type == s.GENERATOR and host.parent:
        builder.scope = host.parent
        consume(builder, node)
    else:
        builder.build(node if host.type == s.TYPE_VARIABLE else node.value)
    builder.go(builder.exit)
    builder.here = builder.graph.entry
    builder.assume([(flag, equals(False)) for flag in builder.never_yet]).link(start)
    return builder.graph


def _parameters(builder: Builder, host: Scope) -> None:
    for each in parameter_nodes(host.node.args):
        builder.bind(each.arg, each, s.PARAMETER)
        if each.annotation and (source := builder.asker.ask(values_of_parameter, host, each.arg)):
            values = builder.elements(ast.parse(source, mode="eval").body)
            builder.assume([(builder.of_name(each.arg), equals(*values))] if values else [])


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
        if is_filled(node.value):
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
        name = alias.asname or alias.name.partition(".")[0]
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
        if name := dotted_name(decorator):
            read_on_call(builder, name, decorator)
        builder.may_raise(decorator)
    if is_class:
        builder.may_raise(node, exits.ANYTHING if node.bases else exits.HARDLY_ANYTHING)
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
    builder.go(exits.jump(builder.block, None, builder.exit))


@builds("Raise")
def _raise(builder: Builder, node: ast.Raise) -> None:
    exception: Any = node.exc
    is_call = type(exception) is ast.Call
    name = last_name(exception.func if is_call else exception) or ""
    is_class = name.lstrip("_")[:1].isupper()
    if is_class and is_call:
        # Making the exception is not taken to raise another.
        builder.operands(exception)
        builder.build_all(keyword.value for keyword in exception.keywords)
        builder.may_raise(node, exits.HARDLY_ANYTHING)
        exception = None
    builder.build_all((exception, node.cause))
    builder.may_raise(node, Raised((name,), is_exact=True) if is_class else exits.ANYTHING)
    builder.go(None)


@builds("Assert")
def _assert(builder: Builder, node: ast.Assert) -> None:
    passed, builder.here = branch(builder, node.test, node)
    builder.build_all([node.msg])
    builder.may_raise(node, Raised(("AssertionError",), is_exact=True))
    builder.here = passed


@builds("Break", "BreakLevels", "Continue")
def _jump(builder: Builder, node: ast.stmt) -> None:
    loops, block = [], builder.block
    while block:
        loops += [block] if isinstance(block, exits.Loop) else []
        block = block.outer
    if not loops:
        builder.go(None)
        return
    loop = loops[min(getattr(node, "levels", 1), len(loops)) - 1]
    target = loop.next_pass if type(node) is ast.Continue else loop.end
    builder.go(exits.jump(builder.block, loop, target))


@builds("If")
def _if(builder: Builder, node: ast.If) -> None:
    ends = []
    starts = branch(builder, node.test, node)
    for start, body in zip(starts, (node.body, node.orelse), strict=True):
        builder.here = start
        _branch_body(builder, body)
        ends.append(builder.here)
    builder.join(*ends)


def _branch_body(builder: Builder, body: list[ast.stmt]) -> None:
    """A branch that ends by calling something from elsewhere named like `abort` does not go on."""
    builder.build_all(body)
    last: Any = body[-1] if body else None
    call: Any = (
        last.items[0].context_expr if type(last) is ast.With else getattr(last, "value", None)
    )
    call = call.value if type(call) is ast.Await else call
    is_call = type(last) in (ast.Expr, ast.With) and type(call) is ast.Call
    name = dotted_name(call.func) if is_call else None
    if name and builder.asker.ask(is_named_like_an_exit, builder.scope, name):
        builder.add(g.UNLIKELY)


@builds("For", "AsyncFor")
def _for(builder: Builder, node: ast.For | ast.AsyncFor) -> None:
    consume(builder, node.iter)
    broken_out = build_loop(
        builder,
        node,
        node,
        None,
        lambda: bind(builder, node.target, s.FOR_TARGET),
        lambda _: builder.build_all(node.body),
    )
    _branch_body(builder, node.orelse)
    builder.join(builder.here, broken_out)


@builds("While")
def _while(builder: Builder, node: ast.While) -> None:
    """The test is built twice, so that a loop that never ran can be told from one that ended."""
    loop = exits.Loop(builder.graph, builder.block)
    first, builder.here = branch(builder, node.test, node)
    never_ran = builder.add(g.NO_PASS)
    builder.here = loop.next_pass
    builder.add(g.NEXT_PASS, node)
    again, ended = branch(builder, node.test, node)
    builder.join(first, again)
    builder.block = loop
    builder.build_all(node.body)
    builder.block = loop.outer
    builder.here.link(loop.next_pass)
    builder.join(never_ran, ended)
    _branch_body(builder, node.orelse)
    builder.join(builder.here, loop.end)


@builds("With", "AsyncWith")
def _with(builder: Builder, node: ast.With | ast.AsyncWith) -> None:
    outer, ends = builder.block, []

    def catch(names: list[str], manager: ast.expr, is_likely: bool) -> Handler:
        handler = Handler(builder.graph, names, Note(manager, "this stops the exception", node))
        if not is_likely:
            handler.entry.kind = g.UNLIKELY
        builder.block = exits.Try(builder.graph, builder.block, [handler])
        ends.append(handler.entry)
        return handler

    expected = []
    for item in node.items:
        manager: Any = item.context_expr
        builder.build(manager)
        builder.may_raise(manager)
        name = dotted_name(manager.func) if type(manager) is ast.Call else None
        if name and builder.asker.ask(swallows, builder.scope, name):
            types = ast.Tuple(manager.args) if name.endswith("suppress") else None
            catch(exits.caught_names(types) if types else ["?"], manager, True)
        elif name != "open":
            catch(["?"], manager, False)
        if name and name.rpartition(".")[2] in library.EXPECTS_EXCEPTION:
            expected.append(manager)
        if item.optional_vars:
            bind(builder, item.optional_vars, s.WITH_TARGET)
    builder.build_all(node.body[:-1])
    # In a test that expects an exception, it is the last statement that raises.
    is_explicit = expected and ast.Raise in map(type, own_nodes(node.body[-1:]))
    for manager in expected:
        catch(["?"], manager, True).wants_exact = bool(is_explicit)
    builder.build(node.body[-1])
    builder.block = outer
    builder.may_raise(node.items[0].context_expr, exits.HARDLY_ANYTHING)
    builder.join(builder.here, *ends)


@builds("Try", "TryStar")
def _try(builder: Builder, node: ast.Try | ast.TryStar) -> None:
    if not node.finalbody:
        _try_except(builder, node)
        return
    block = builder.block = exits.Finally(builder.graph, builder.block)
    _try_except(builder, node)
    builder.block = block.outer
    after = builder.graph.step()
    builder.go(block.leave(after))
    builder.here = block.entry
    builder.build_all(node.finalbody)
    builder.go(block.exit)
    builder.here = after


def _try_except(builder: Builder, node: ast.Try | ast.TryStar) -> None:
    graph, outer = builder.graph, builder.block
    handlers = [Handler(graph, exits.caught_names(each.type), None) for each in node.handlers]
    builder.block = exits.Try(graph, outer, handlers)
    builder.build_all(node.body)
    builder.block = outer
    _branch_body(builder, node.orelse)
    ends = [builder.here]
    for index, (handler, clause) in enumerate(zip(handlers, node.handlers, strict=True)):
        handler.finish()
        builder.here = handler.entry
        _handler(builder, clause)
        if type(node) is ast.TryStar:
            # One group of exceptions can run several handlers, and go on after them.
            for later in handlers[index + 1 :]:
                builder.here.link(later.side_entry)
            builder.may_raise(clause, exits.HARDLY_ANYTHING)
        ends.append(builder.here)
    builder.join(*ends)


def _handler(builder: Builder, clause: ast.ExceptHandler) -> None:
    builder.build_all([clause.type])
    name, scope = clause.name, builder.scope
    if not name:
        _branch_body(builder, clause.body)
        return

    def unbind() -> Step:
        with builder.aside(), builder.inside(scope):
            start = builder.here = builder.graph.step()
            builder.change_binding(g.UNBIND, name, clause, s.EXCEPT_TARGET)
            return builder.here if builder.here is start else start.after[0]

    builder.bind(name, clause, s.EXCEPT_TARGET)
    builder.assume([(builder.of_name(name), TRUE)])
    block = builder.block = exits.Cleanup(builder.graph, builder.block, unbind)
    _branch_body(builder, clause.body)
    builder.block = block.outer
    builder.change_binding(g.UNBIND, name, clause, s.EXCEPT_TARGET)


@builds("Match")
def _match(builder: Builder, node: ast.Match) -> None:
    builder.build(node.subject)
    ends = []
    for case in node.cases:
        misses = [match_pattern(builder, case.pattern, node.subject, node)]
        if case.guard:
            builder.here, refused = branch(builder, case.guard, node)
            misses.append(refused)
        _branch_body(builder, case.body)
        ends.append(builder.here)
        builder.join(*misses)
    builder.add(g.PASS, None, Note(node.subject, "no case matches this", node))
    builder.join(builder.here, *ends)
