"""The steps of expressions, and of tests, which have a true and a false way out."""

import ast
from collections.abc import Callable
from typing import Any

from scope_ls.semantics.flow.cfg import exits
from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.builder import Builder, builds
from scope_ls.semantics.flow.cfg.graph import Fact, Note, Step
from scope_ls.semantics.flow.cfg.iteration import build_loop
from scope_ls.semantics.flow.feasibility.claims import equals
from scope_ls.semantics.flow.feasibility.subjects import Outcomes
from scope_ls.semantics.flow.feasibility.values import literal
from scope_ls.semantics.flow.feasibility.version_tests import fixed_outcome
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.referents import qualified_name, spelling
from scope_ls.semantics.summaries.summary import HARDLY_ANYTHING, Raised, Result
from scope_ls.semantics.triggers import Turn
from scope_ls.syntax.tree import dotted_name

_ATTRIBUTE = Raised(("AttributeError",), is_rare=True)
_MISSING_ATTRIBUTE = Raised(("AttributeError",))
_COMPARISON = Raised(("TypeError",), is_rare=True)
_LOOKUP = Raised(("LookupError", "TypeError"))
_ARITHMETIC = Raised(("ArithmeticError", "TypeError", "ValueError"))
_NAMESPACES = ("builtins.locals", "builtins.globals", "builtins.vars", "builtins.dir")
_UNPACKING = Raised(("ValueError", "TypeError"))


@builds("Name")
def _name(builder: Builder, node: ast.Name) -> None:
    builder.read(node)


@builds("Attribute")
def _attribute(builder: Builder, node: ast.Attribute) -> None:
    builder.build(node.value)
    builder.may_raise(node, _ATTRIBUTE)


@builds("Subscript")
def _subscript(builder: Builder, node: ast.Subscript) -> None:
    builder.operands(node)
    if type(node.slice) is ast.Slice:
        builder.may_raise(node, _COMPARISON)
        return
    builder.run_other_code()
    if builder.block:
        with builder.aside():
            builder.assume(_if_missing(builder, node))
            builder.may_raise(node, _LOOKUP)


def _if_missing(builder: Builder, item: ast.Subscript) -> list[Fact]:
    """What a failed lookup shows, so that an earlier test for the item rules the failure out."""
    if type(item.ctx) is ast.Store:
        return []
    if literal(item.slice) in (0, -1):
        sequence = builder.of(item.value)
        return [(builder.length(sequence), equals(0))] if sequence else []
    return builder.comparison(item.slice, ast.In, item.value)[1]


@builds("BinOp")
def _binary(builder: Builder, node: ast.BinOp) -> None:
    builder.build_all((node.left, node.right))
    if type(node.op) in (ast.Div, ast.FloorDiv) and literal(node.right) == 0:
        builder.stop(node, Raised(("ZeroDivisionError",), is_exact=True))
    else:
        divides = type(node.op) in (ast.Div, ast.FloorDiv, ast.Mod, ast.Pow)
        builder.may_raise(node, _ARITHMETIC if divides else _COMPARISON)


@builds("Dict")
def _dictionary(builder: Builder, node: ast.Dict) -> None:
    for pair in zip(node.keys, node.values, strict=True):
        builder.build_all(pair)
    if node.keys:
        builder.may_raise(node, _COMPARISON)


@builds("Set", "FormattedValue", "Starred")
def _conversion(builder: Builder, node: ast.expr) -> None:
    builder.operands(node)
    builder.may_raise(node, Raised(("TypeError", "ValueError"), is_rare=True))


@builds("Await", "Yield", "YieldFrom")
def _suspension(builder: Builder, node: Any) -> None:
    if node.value and type(node) is not ast.Yield:
        consume(builder, node.value)
    else:
        builder.operands(node)
    builder.may_raise(node)


@builds("NamedExpr")
def _walrus(builder: Builder, node: ast.NamedExpr) -> None:
    assign(builder, [node.target], node.value, s.WALRUS)


@builds("UnaryOp")
def _unary(builder: Builder, node: ast.UnaryOp) -> None:
    builder.build(node.operand)
    if type(node.operand) is not ast.Constant:
        builder.may_raise(node, _COMPARISON)


@builds("BoolOp", "Compare")
def _test_as_value(builder: Builder, node: ast.expr) -> None:
    builder.join(*branch(builder, node, node))


@builds("IfExp")
def _conditional(builder: Builder, node: ast.IfExp) -> None:
    either(builder, node, builder.build)


def either(builder: Builder, node: ast.IfExp, build: Callable[[ast.expr], None]) -> None:
    ends = []
    for start, value in zip(
        branch(builder, node.test, node), (node.body, node.orelse), strict=True
    ):
        builder.here = start
        build(value)
        ends.append(builder.here)
    builder.join(*ends)


def branch(builder: Builder, test: Any, within: ast.AST) -> tuple[Step, Step]:
    """Build a test. Returns where control is if it was true, and where if it was false."""
    kind = type(test)
    if kind is ast.UnaryOp and type(test.op) is ast.Not:
        return branch(builder, test.operand, within)[::-1]
    if kind is ast.BoolOp:
        decisive = 0 if type(test.op) is ast.Or else 1
        decided = []
        for value in test.values:
            ways = branch(builder, value, within)
            decided.append(ways[decisive])
            builder.here = ways[1 - decisive]
        rest, early = builder.here, builder.join(*decided)
        return (rest, early) if decisive else (early, rest)
    if kind is ast.IfExp:
        both: list[tuple[Step, Step]] = []
        either(builder, test, lambda value: both.append(branch(builder, value, within)))
        return builder.join(both[0][0], both[1][0]), builder.join(both[0][1], both[1][1])
    if kind is ast.Call and (special := _branch_on_call(builder, test, within)):
        return special
    if kind is ast.Compare:
        true, false = _branch_on_comparison(builder, test, within)
    else:
        builder.build(test)
        if kind is not ast.Constant:
            builder.may_raise(test, HARDLY_ANYTHING)
        true, false = fork(builder, builder.test(test), test, within)
    outcome = _fixed_outcome(builder, test)
    if outcome is None:
        return true, false
    never = builder.graph.step()
    return (true, never) if outcome else (never, false)


def _fixed_outcome(builder: Builder, test: ast.expr) -> bool | None:
    if type(test) is ast.Constant:
        return bool(test.value)
    is_simple = isinstance(test, ast.Name | ast.Attribute | ast.Compare)
    return builder.queries.query(fixed_outcome, builder.scope, test) if is_simple else None


def fork(builder: Builder, outcomes: Outcomes, test: ast.AST, within: ast.AST) -> tuple[Step, Step]:
    start = builder.here
    true = builder.assume(outcomes[0], Note(test, Turn.TRUE, within))
    builder.here = start
    return true, builder.assume(outcomes[1], Note(test, Turn.FALSE, within))


def _branch_on_comparison(builder: Builder, test: Any, within: ast.AST) -> tuple[Step, Step]:
    left, failures = test.left, []
    builder.build(left)
    for operator, right in zip(test.ops, test.comparators, strict=True):
        builder.build(right)
        builder.may_raise(test, _COMPARISON)
        outcomes = builder.comparison(left, type(operator), right)
        ways = list(fork(builder, outcomes, test, within))
        if type(operator) in (ast.In, ast.NotIn) and builder.callee_name(right) in _NAMESPACES:
            found = type(operator) is ast.NotIn
            builder.here = ways[found]
            builder.bind_unseen(test)
            ways[found] = builder.here
        builder.here, false = ways
        failures.append(false)
        left = right
    return builder.here, builder.join(*failures)


def _branch_on_call(builder: Builder, test: Any, within: ast.AST) -> tuple[Step, Step] | None:
    name, arguments = builder.callee_name(test).removeprefix("builtins."), test.args
    if name == "bool" and len(arguments) == 1:
        builder.build(test.func)
        return branch(builder, arguments[0], within)
    if name == "isinstance" and len(arguments) == 2 and len(types := _union(arguments[1])) > 1:
        builder.build(test)
        matches = []
        for each in types:
            outcomes = builder.is_instance(arguments[0], each)
            true, builder.here = fork(builder, outcomes, test, within)
            matches.append(true)
        false = builder.here
        return builder.join(*matches), false
    if name in ("any", "all") and len(arguments) == 1 and type(arguments[0]) is ast.GeneratorExp:
        decided = []

        def element(node: Any) -> None:
            ways = branch(builder, node.elt, within)
            decided.append(ways[name == "all"])
            builder.here = ways[name == "any"]

        builder.build(test.func)
        _comprehension(builder, arguments[0], element)
        rest, early = builder.here, builder.join(*decided)
        return (early, rest) if name == "any" else (rest, early)
    return None


def _union(node: ast.expr) -> list[ast.expr]:
    if type(node) is ast.BinOp and type(node.op) is ast.BitOr:
        return _union(node.left) + _union(node.right)
    return node.elts if type(node) is ast.Tuple else [node]


def consume(builder: Builder, node: ast.expr) -> None:
    """Build an expression that is iterated or awaited at once."""
    if type(node) is ast.GeneratorExp:
        _comprehension(builder, node)
    else:
        builder.consumed.add(node)
        builder.build(node)


@builds("ListComp", "SetComp", "DictComp")
def _comprehension(
    builder: Builder, node: Any, element: Callable[[Any], None] | None = None
) -> None:
    _clause(builder, node, 0, element or builder.operands)


def _clause(builder: Builder, node: Any, index: int, element: Callable[[Any], None]) -> None:
    if index == len(node.generators):
        element(node)
        return
    generator = node.generators[index]
    scope_type = s.GENERATOR if type(node) is ast.GeneratorExp else s.COMPREHENSION
    scope = None if index else builder.inner_scope(node, scope_type)

    def bind_target() -> None:
        builder.scope = scope or builder.scope
        bind(builder, generator.target, s.FOR_TARGET)

    def body(loop: exits.Loop) -> None:
        for test in generator.ifs:
            builder.here, false = branch(builder, test, node)
            false.link(loop.next_iteration)
        _clause(builder, node, index + 1, element)

    with builder.inside(None):
        consume(builder, generator.iter)
        build_loop(builder, generator, node, scope, bind_target, body)


def assign(builder: Builder, targets: list[Any], value: ast.expr, role: int) -> None:
    """A flag that is set from a test is built as a branch, so that the two stay linked."""
    if type(value) is ast.IfExp:
        either(builder, value, lambda chosen: assign(builder, targets, chosen, role))
    elif _is_test(builder, value) and all(map(dotted_name, targets)):
        ends = []
        for start, truth in zip(branch(builder, value, value), (True, False), strict=True):
            builder.here = start
            for target in targets:
                bind(builder, target, role)
                key = builder.of(target) or ""
                builder.assume([(key, ("truth", truth) if _is_choice(value) else equals(truth))])
            ends.append(builder.here)
        builder.join(*ends)
    else:
        builder.build(value)
        if builder.block and _is_attribute_of_object(builder, value):
            builder.may_raise(value, _MISSING_ATTRIBUTE)
        for target in targets:
            bind(builder, target, role, value)


def _is_attribute_of_object(builder: Builder, value: ast.expr) -> bool:
    """A module's attributes are there, and an object's may not be."""
    if type(value) is not ast.Attribute:
        return False
    return not builder.queries.query(qualified_name, builder.scope, spelling(value))


def _is_choice(value: ast.expr) -> bool:
    return type(value) is ast.BoolOp


def _is_test(builder: Builder, value: ast.expr) -> bool:
    if type(value) is ast.Call:
        return builder.result(value) is Result.BOOL
    return isinstance(value, ast.Compare | ast.BoolOp) or type(getattr(value, "op", 0)) is ast.Not


def bind(builder: Builder, target: Any, role: int, value: Any = None) -> None:
    if type(target) in (ast.Tuple, ast.List):
        values = value.elts if type(value) in (ast.Tuple, ast.List) else []
        nodes = [*target.elts, *values]
        if len(values) != len(target.elts) or ast.Starred in map(type, nodes):
            builder.may_raise(target, _UNPACKING)
            values = [None] * len(target.elts)
        for element, part in zip(target.elts, values, strict=True):
            # In `a, b = b, a` a name on the right may have changed by now.
            bind(builder, element, role, None if part and dotted_name(part) else part)
    elif type(target) is ast.Starred:
        bind(builder, target.value, role)
    elif type(target) is ast.Name:
        builder.bind(target.id, target, role, value)
        if builder.is_filled(value) is False:
            builder.fresh.add(builder.of_name(target.id))
        elif type(value) is ast.Constant and value.value == 0:
            builder.counters.add(builder.of_name(target.id))
    else:
        builder.build(target)
        store(builder, target, value)


def store(builder: Builder, target: Any, value: ast.expr | None) -> None:
    """An attribute or an item has been assigned or deleted."""
    if type(target) is ast.Subscript and (container := builder.of(target.value)):
        change_in_place(builder, container, adds=type(target.ctx) is ast.Store)
    if key := builder.of(target):
        builder.add(g.ASSIGN, builder.assignment(key, value) if value else g.Assignment(key))


def change_in_place(builder: Builder, container: str, adds: bool) -> None:
    facts = builder.filled(container, True) if adds else ()
    builder.assign(builder.contents(container), *facts)
