"""Walks over a graph that know nothing of variables or facts."""

from collections.abc import Callable, Collection, Iterable

from scope_ls.semantics.flow.cfg.graph import Graph, Step


def reachable(starts: Iterable[Step], neighbours: Callable[[Step], Iterable[Step]]) -> set[Step]:
    found = set(starts)
    pending = list(found)
    while pending:
        for step in neighbours(pending.pop()):
            if step not in found:
                found.add(step)
                pending.append(step)
    return found


def later(starts: Iterable[Step], barred: Collection[int] = ()) -> set[Step]:
    """These steps and all that can follow, by no barred kind of step."""
    return reachable(starts, lambda step: [each for each in step.after if each.kind not in barred])


def earlier(starts: Iterable[Step], barred: Collection[int] = ()) -> set[Step]:
    return reachable(starts, lambda step: [each for each in step.before if each.kind not in barred])


def post_dominators(graph: Graph, barred: Collection[int]) -> Callable[[Step], list[Step]]:
    """For a step, the nearest one that every way from it to the exit passes, if there is any."""
    order = [graph.exit]
    rank = {graph.exit: 0}
    for step in order:
        for each in step.before:
            if each not in rank and each.kind not in barred:
                rank[each] = len(order)
                order.append(each)
    # Breadth first, a step's post-dominators all rank below it, and the nearest ranks highest.
    masks = dict.fromkeys(order, -1) | {graph.exit: 1}
    is_stale = True
    while is_stale:
        is_stale = False
        for step in order[1:]:
            mask = -1
            for each in step.after:
                mask &= masks.get(each, -1)
            mask |= 1 << rank[step]
            is_stale, masks[step] = is_stale or mask != masks[step], mask

    def nearest(step: Step) -> list[Step]:
        others = masks[step] & ~(1 << rank[step]) if step in masks else 0
        return [order[others.bit_length() - 1]] if others else []

    return nearest
