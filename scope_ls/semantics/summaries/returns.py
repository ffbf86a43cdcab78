"""How a function ends, read from its graph."""

import ast

from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.build import build_graph
from scope_ls.semantics.flow.cfg.builder import Detail
from scope_ls.semantics.flow.cfg.graph import Fact, Graph, Step
from scope_ls.semantics.flow.cfg.walks import earlier, later
from scope_ls.semantics.flow.feasibility.search import Search, TooComplex
from scope_ls.semantics.flow.feasibility.values import UNKNOWN, literal
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.signatures import defaults_of, positional_names
from scope_ls.semantics.summaries.summary import Proof

_MOST_STATES = 400
_MOST_WAYS = 16


def returns_of(
    view: View, function: Scope, depth: int, wants_proof: bool
) -> tuple[bool, Proof | None]:
    """Whether the function never returns, and else what a return proves."""
    with build_graph(function, frozenset(), view, Detail(is_whole=True, depth=depth)) as graph:
        try:
            if not Search(graph).path_to(graph.exit, g.IMPROBABLE):
                return True, None
        except TooComplex:
            return False, None
        return False, _proof(graph) if wants_proof else None


def goes_on_after_exception(view: View, generator: Scope) -> bool:
    """Whether it can end quietly after an exception is thrown in at its `yield`."""
    with build_graph(generator, frozenset(), view, Detail(is_whole=True, depth=1)) as graph:
        thrown = [
            step
            for step in graph.steps
            if step.kind == g.EXCEPTION and step.note and type(step.note.node) is ast.Yield
        ]
        caught = [step for step in later(thrown, g.IMPROBABLE) if step.kind == g.HANDLER]
        return graph.exit in later(caught, g.IMPROBABLE | {g.NAMED_EXIT, g.EXCEPTION})


def _proof(graph: Graph) -> Proof | None:
    function = graph.host
    parameters = frozenset(name for name, roles in function.bound.items() if roles == s.PARAMETER)
    ways = _ways_to_return(graph, parameters)
    if not ways or not all(ways) or len(ways) > _MOST_WAYS:
        return None
    defaults = defaults_of(function).items()
    return Proof(
        positional_names(function),
        parameters,
        tuple((name, literal(node)) for name, node in defaults if literal(node) is not UNKNOWN),
        tuple(tuple((graph.term(subject), claim) for subject, claim in way) for way in ways),
    )


def _ways_to_return(graph: Graph, parameters: frozenset[str]) -> list[tuple[Fact, ...]]:
    """The facts about the arguments on each path past the last step that may still fail."""
    returning = earlier([graph.exit], g.IMPROBABLE)
    at_risk = earlier([step for step in graph.stops if step not in returning], g.IMPROBABLE)
    variables = graph.host.bound.keys() - parameters
    assigned = {step.data.key for step in graph.steps if step.kind == g.ASSIGN} - parameters

    def is_about_arguments(fact: Fact) -> bool:
        keys = graph.depends_on[fact[0]]
        is_stable = keys.isdisjoint(variables) and keys.isdisjoint(assigned)
        return is_stable and not keys.isdisjoint(parameters)

    states: list[tuple[Step, tuple[Fact, ...]]] = [(graph.entry, ())]
    seen = set(states)
    ways: dict[tuple[Fact, ...], None] = {}
    for step, facts in states:
        if step not in at_risk or step is graph.exit:
            ways[facts] = None
            continue
        for after in step.after:
            if after in returning and after.kind not in g.IMPROBABLE:
                new = filter(is_about_arguments, after.data if after.kind == g.ASSUME else ())
                state = after, tuple(dict.fromkeys((*facts, *new)))
                if state not in seen:
                    seen.add(state)
                    states.append(state)
        if len(states) > _MOST_STATES:
            return []
    return list(ways)
