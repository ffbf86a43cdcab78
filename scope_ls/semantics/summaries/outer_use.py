"""What a function reads and calls outside itself, read from its graph."""

import ast
from collections.abc import Iterable

from scope_ls.semantics.dependencies import by_name
from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.build import build_graph
from scope_ls.semantics.flow.cfg.builder import Detail
from scope_ls.semantics.flow.cfg.graph import Graph, Step
from scope_ls.semantics.flow.cfg.walks import post_dominators, reachable
from scope_ls.semantics.flow.dataflow.states import solve
from scope_ls.semantics.flow.probes import is_caught
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import occurrences_within
from scope_ls.semantics.scopes.referents import spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.summaries.summary import OuterRead, OuterUse
from scope_ls.semantics.triggers import Turn
from scope_ls.syntax.tree import ancestors

_NOT_TAKEN = g.IMPROBABLE | {g.EXCEPTION, g.FAIL}


@by_name
def outer_use(view: View, function: Scope) -> OuterUse:
    with _solved_graph(view, function) as graph:
        always = _whatever_the_caller(graph)
        calls = {step.data: None for step in graph.steps if step.kind == g.CALL and step in always}
        return OuterUse(_reads(graph, always), tuple(calls))


@by_name
def unguarded_reads(view: View, function: Scope) -> tuple[OuterRead, ...]:
    with _solved_graph(view, function) as graph:
        return _reads(graph, _before_any_guard(graph, function.outer - view.module.builtins))


def _solved_graph(view: View, function: Scope) -> Graph:
    names = frozenset(view.depend_on_scope(function).outer - view.module.builtins)
    graph = build_graph(function, names, view, Detail(is_whole=True, marks_calls=True, depth=0))
    solve(graph, 0)
    return graph


def _whatever_the_caller(graph: Graph) -> set[Step]:
    """A branch counts only if its test depends on no parameter and no outer variable."""
    function = graph.host
    has_parameters = any(
        roles & s.PARAMETER and name != "self" for name, roles in function.bound.items()
    )
    state = function.outer | {"self"}
    inevitable = post_dominators(graph, _NOT_TAKEN)

    def is_up_to_caller(step: Step) -> bool:
        if not (note := step.note):
            return False
        if note.turn is Turn.EMPTY:
            return not state.isdisjoint(_operands(note.node))
        return has_parameters or not state.isdisjoint(_operands(note.node))

    def onward(step: Step) -> Iterable[Step]:
        likely = [each for each in step.after if each.kind not in _NOT_TAKEN]
        is_fork = len(likely) > 1 and any(map(is_up_to_caller, likely))
        return inevitable(step) if is_fork else likely

    return reachable([graph.entry], onward)


def _before_any_guard(graph: Graph, outer: set[str]) -> set[Step]:
    def is_guard(test: ast.AST) -> bool:
        """`os.path.exists(path)` is about an argument, and `settings.USE_YAML` is not."""
        names = {each.id for each in ast.walk(test) if type(each) is ast.Name}
        owners = {spelling(each.value) for each in ast.walk(test) if type(each) is ast.Attribute}
        is_about_locals = not names.isdisjoint(graph.host.bound)
        return not outer.isdisjoint(_operands(test) - owners if is_about_locals else names)

    def is_open(step: Step) -> bool:
        if step.kind == g.ASSUME and step.note and step.note.outcome is not None:
            return not is_guard(step.note.node)
        return step.kind not in _NOT_TAKEN

    return reachable([graph.entry], lambda step: filter(is_open, step.after))


def _operands(node: ast.AST) -> set[str]:
    called = {each.func for each in ast.walk(node) if type(each) is ast.Call}
    return {each.id for each in ast.walk(node) if type(each) is ast.Name and each not in called}


def _reads(graph: Graph, steps: set[Step]) -> tuple[OuterRead, ...]:
    """The first read of each outer variable that the function neither binds nor probes for."""
    function, found = graph.host, {}
    for step in graph.steps:
        if step.kind == g.READ and step in steps and step.data.name not in found:
            name, node = step.data.name, step.data.node
            is_outer = step.data.scope.owner(name) is function.owner(name)
            if is_outer and not step.bound & step.data.variables and not hasattr(node, "guessed"):
                nodes = [each.node for each in occurrences_within(function, name)]
                chain = ancestors(function.unit.node, node)
                if node in nodes and not is_caught(chain, node, "NameError"):
                    found[name] = OuterRead(name, nodes.index(node))
    return tuple(found.values())
