"""Which variables may be bound, and which unbound, at each step. Sound: every edge counts."""

from collections import deque

from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.graph import Graph, Step


def solve(graph: Graph, bound_on_entry: int) -> None:
    """Set `bound` and `unbound` on every step.

    A variable in neither set has no run that gets there, as after a read that always fails.
    """
    entry = graph.entry
    entry.bound = bound_on_entry
    entry.unbound = ((1 << len(graph.variables)) - 1) & ~bound_on_entry
    order = reverse_postorder(entry)
    stale = {entry}
    while stale:
        for step in order:
            if step in stale:
                stale.remove(step)
                bound, unbound = _leaving(step)
                step.unbound_after = unbound
                for successor in step.after:
                    if bound & ~successor.bound or unbound & ~successor.unbound:
                        successor.bound |= bound
                        successor.unbound |= unbound
                        stale.add(successor)


def _leaving(step: Step) -> tuple[int, int]:
    """The variables that may be bound, and unbound, after the step."""
    kind, bound, unbound = step.kind, step.bound, step.unbound
    if not g.READ <= kind <= g.UNBIND:
        return bound, unbound
    variables = step.data.variables
    alive = (bound | unbound) & variables
    if kind == g.BIND:
        return bound | alive, unbound & ~variables
    if kind == g.UNBIND:
        return bound & ~variables, unbound | alive
    if kind == g.FAIL:
        return (bound & ~variables, unbound) if unbound & variables else (0, 0)
    # With two variables, a read that succeeds does not say which of them answered.
    is_single = not variables & (variables - 1)
    return bound, unbound & ~variables if is_single or not bound & variables else unbound


def reverse_postorder(entry: Step) -> deque[Step]:
    order: deque[Step] = deque()
    seen, stack = {entry}, [(entry, iter(entry.after))]
    while stack:
        for successor in stack[-1][1]:
            if successor not in seen:
                seen.add(successor)
                stack.append((successor, iter(successor.after)))
                break
        else:
            order.appendleft(stack.pop()[0])
    return order
