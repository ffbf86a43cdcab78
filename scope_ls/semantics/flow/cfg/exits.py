"""Where control goes when it leaves a block early: by an exception, or by a jump."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable

from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.graph import Assignment, Detour, Graph, Note, Step
from scope_ls.semantics.flow.feasibility.claims import equals
from scope_ls.semantics.summaries.summary import Raised

NAME_ERROR = Raised(("UnboundLocalError",), is_exact=True)
UNNAMED = "?"
"""Stands for exceptions whose names we cannot see."""
_CATCH_ALL = ("Exception", "BaseException")


def _builtin(name: str) -> type | None:
    """Any other exception's name has a dot."""
    found = getattr(builtins, name, None)
    return found if isinstance(found, type) and issubclass(found, BaseException) else None


def _is_subclass(name: str, base: str) -> bool | None:
    """None if we cannot tell."""
    if name == base or base == "BaseException":
        return True
    cls, base_cls = _builtin(name), _builtin(base)
    if cls and base_cls:
        return issubclass(cls, base_cls)
    if cls and (last := base.rpartition(".")[2])[:1].isupper() and not last.isupper():
        return False
    return True if base == "Exception" else None


class Handler:
    """An `except` clause, or a context manager that acts as one."""

    def __init__(self, graph: Graph, names: list[str], note: Note | None) -> None:
        self.names = names
        self.entry = graph.step(g.HANDLER, names, note)
        self.side_entry = graph.step(g.UNLIKELY)
        self.side_entry.link(self.entry)
        self.type_entry = graph.step()
        """Its type is evaluated for any exception that gets this far, even one that it lets by."""
        self.is_expected = False
        self.wants_exact = False
        """Only a `raise` statement is expected to get here."""

    def expects(self, raised: Raised) -> bool:
        if self.wants_exact:
            return raised.is_exact
        if not raised.names:
            return True
        if raised.is_rare:
            return any(name in raised.names for name in self.names)
        return UNNAMED in self.names or any(
            _is_subclass(name, caught) in ((True, None) if raised.is_exact else (True,))
            # A class from elsewhere that is named like a builtin most likely derives from it.
            or (not raised.is_exact and (_is_subclass(caught, name) or caught.endswith(name)))
            for name in raised.names
            for caught in self.names
        )

    def stops(self, raised: Raised) -> bool:
        if not raised.is_exact:
            return any(name in _CATCH_ALL for name in self.names)
        return any(_is_subclass(raised.names[0], caught) for caught in self.names)

    def finish(self) -> None:
        """If nothing seemed to raise, then the author of a broad handler knows better."""
        if not self.is_expected and any(n in _CATCH_ALL or not _builtin(n) for n in self.names):
            self.side_entry.kind = g.PASS


class Block:
    """A statement that is open while the steps inside it are built."""

    def __init__(self, graph: Graph, outer: Block | None) -> None:
        self.graph = graph
        self.outer = outer
        self._routes: dict[Raised, Step | None] = {}

    def leave(self, target: Step) -> Step:
        """The step that does what this block does on the way out, and then goes to `target`."""
        return target

    def route(self, raised: Raised) -> Step | None:
        """Where an exception goes from here. None if nothing more runs."""
        if raised not in self._routes:
            self._routes[raised] = self._route(raised)
        return self._routes[raised]

    def _route(self, raised: Raised) -> Step | None:
        onward = self.outer.route(raised) if self.outer else None
        return self.leave(onward) if onward else None


class Loop(Block):
    def __init__(self, graph: Graph, outer: Block | None, node: ast.AST) -> None:
        super().__init__(graph, outer)
        self.node = node
        self.next_iteration = graph.step()
        self.end = graph.step(g.LOOP_END)


class Try(Block):
    def __init__(self, graph: Graph, outer: Block | None, handlers: list[Handler]) -> None:
        super().__init__(graph, outer)
        self.handlers = handlers

    def _route(self, raised: Raised) -> Step | None:
        start = step = self.graph.step()
        for handler in self.handlers:
            if not raised.is_rare:
                step.link(handler.type_entry)
            if handler.expects(raised) and step is start:
                handler.is_expected |= raised is not NAME_ERROR
                step.link(handler.entry)
            elif not raised.is_exact or not all(map(_builtin, handler.names)):
                step.link(handler.side_entry)
            if handler.stops(raised) and step is start:
                if raised.is_exact:
                    return start
                # Such as KeyboardInterrupt, which `except Exception` lets by.
                step = self.graph.step(g.UNLIKELY)
                start.link(step)
        if onward := super()._route(raised):
            step.link(onward)
        return start


class Cleanup(Block):
    """A block with a step on every way out, as the body of `except ... as name` has."""

    def __init__(self, graph: Graph, outer: Block | None, make_step: Callable[[], Step]) -> None:
        super().__init__(graph, outer)
        self.make_step = make_step

    def leave(self, target: Step) -> Step:
        step = self.make_step()
        step.link(target)
        return step


class Finally(Block):
    """The `finally` body is built once. A made-up variable says where to go on after it."""

    def __init__(self, graph: Graph, outer: Block | None, node: ast.AST) -> None:
        super().__init__(graph, outer)
        self.node = node
        self.entry = graph.step()
        self.exit = graph.step()
        self._subject = f"<finally {len(graph.steps)}>"
        graph.depends_on[self._subject] = frozenset({self._subject})
        self._ways: dict[Step, Step] = {}

    def leave(self, target: Step) -> Step:
        if target not in self._ways:
            way = ((self._subject, equals(len(self._ways))),)
            start = self._ways[target] = self.graph.step(g.ASSIGN, Assignment(self._subject, way))
            start.link(self.entry)
            resume = self.graph.step(g.ASSUME, way)
            self.graph.detours[start] = Detour(self.node, self.exit, resume)
            self.exit.link(resume)
            resume.link(target)
        return self._ways[target]

    def _route(self, raised: Raised) -> Step | None:
        step = self.leave((self.outer and self.outer.route(raised)) or self.graph.step())
        if not raised.is_rare:
            return step
        unlikely = self.graph.step(g.UNLIKELY)
        unlikely.link(step)
        return unlikely


def jump(block: Block | None, stop: Block | None, target: Step) -> Step:
    """The step that leaves every block from `block` out to `stop`, and then goes to `target`."""
    if block is stop or block is None:
        return target
    return block.leave(jump(block.outer, stop, target))
