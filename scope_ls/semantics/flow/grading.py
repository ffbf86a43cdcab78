"""From a path on which a read fails to a verdict: how sure we are, and what to show."""

import ast
from typing import Any

from scope_ls.semantics import scope as s
from scope_ls.semantics import verdicts as v
from scope_ls.semantics.flow import graph as g
from scope_ls.semantics.flow.graph import Access, Note, Step
from scope_ls.semantics.flow.guards import conditions
from scope_ls.semantics.flow.platform import is_platform_test
from scope_ls.semantics.occurrences import Occurrence
from scope_ls.semantics.scope import Scope
from scope_ls.semantics.verdicts import Place, UnboundRead, Waypoint
from scope_ls.syntax.tree import LOOPS, ancestors, contains, last_name

_MOST_WAYPOINTS = 6
_QUESTIONS = ("is_", "has_", "can_", "supports_")
_KIND_TESTS = ("isinstance", "hasattr")


class Grader:
    """`bindings` are the host's nodes that bind the name which is read at the end of `path`."""

    def __init__(self, host: Scope, path: list[Step], bindings: list[Any]) -> None:
        self.host = host
        self.path = path
        self.bindings = bindings
        self.access: Access = path[-1].data
        self.around = ancestors(host.unit.node, self.access.site)

    def verdict(self, read: Occurrence) -> UnboundRead | None:
        path, call, unbinder = self.path, self.access.call, None
        for index, step in enumerate(self.path):
            if step.kind == g.UNBIND and step.data.variables & self.access.variables:
                unbinder, path = step.data.occurrence, self.path[index:]
        details = read, unbinder, self._waypoints(path), call.place if call else None
        if call and unbinder:
            doubt = None if call.is_sure else "it is passed to code that we cannot see"
            return v.OutlivedVariable(*details, doubt)
        if unbinder:
            return v.SometimesUnbound(*details)
        skips = [step.note for step in path if step.note and self._skips_binding(step.note)]
        raised = [step.note for step in path if step.note and step.kind == g.EXCEPTION]
        if self._is_platform_guarded(skips):
            return None
        if any(step.kind == g.NO_PASS for step in path):
            return v.UnboundByLoop(*details, "if a loop runs no times")
        if self._awaits_earlier_pass():
            return v.UnboundByLoop(*details, "if no earlier pass of the loop has bound it")
        if call and any(isinstance(note.node, ast.Import | ast.ImportFrom) for note in raised):
            return v.SometimesUnbound(*details, "if an optional import is missing")
        if any(step.kind == g.MAY_RERAISE for step in path) and raised:
            return v.SometimesUnbound(*details, "if the handler's helper does not raise again")
        if _asks_twice(path):
            return v.SometimesUnbound(*details, "if the same question gets two answers")
        if not raised and self._is_in_the_authors_hands(skips):
            return v.SometimesUnbound(*details, "if a value occurs that no branch expects")
        return v.SometimesUnbound(*details)

    def _skips_binding(self, note: Note) -> bool:
        return any(contains(note.within, binding) for binding in self.bindings)

    def _is_platform_guarded(self, skips: list[Note]) -> bool:
        """A name that only some platforms get, read under a test that we cannot relate to that."""
        tests = [note.node for note in skips if not contains(note.within, self.access.site)]
        is_feature = bool(tests) and all(
            is_platform_test(test) or last_name(getattr(test, "func", test)) == "hasattr"
            for test in tests
        )
        guards = [test for test, _ in conditions(self.around, self.access.site)]
        return is_feature and any(
            is_platform_test(test) or (not self.host.parent and type(test) is ast.Call)
            for test in guards
        )

    def _awaits_earlier_pass(self) -> bool:
        """Whether the code seems to count on an earlier pass of a loop that holds the read."""
        site = self.access.site
        loops = [
            each
            for each in self.around
            if isinstance(each, LOOPS)
            and not (each.orelse and site.lineno >= each.orelse[0].lineno)
        ]
        if not loops or not self.path[-1].bound & self.access.variables:
            return False
        inside = {binding for binding in self.bindings if contains(loops[-1], binding)}
        earlier = {binding for binding in inside if binding.lineno < site.lineno}
        # An exception that skips the binding, or a chain of cases with a gap, is no such plan.
        is_skipped = bool(earlier) and any(
            step.kind == g.EXCEPTION and step.note and contains(loops[-1], step.note.node)
            for step in self.path
        )
        is_gap = len(earlier) > 1 and earlier == inside
        return bool(inside) and not is_skipped and not is_gap

    def _is_in_the_authors_hands(self, skips: list[Note]) -> bool:
        """Whether the turns that skip the binding hang on values that the project itself makes.

        Its author may know them all, and we cannot. A public function's arguments, though, can
        be anything.
        """
        tests = [note.node for note in skips if not contains(note.within, self.access.site)]
        tests = tests or [note.node for note in skips]
        if not tests:
            return False
        if not self.host.parent:
            # A module that compares what functions return is learning about its platform.
            probes = [test for test in tests if type(getattr(test, "left", None)) is ast.Call]
            return len(probes) > 1
        name = self.host.name
        is_private = name.startswith("_") and not name.endswith("__")
        if name.startswith("test_"):
            return True
        if any(isinstance(note.within, LOOPS) and note.node in tests for note in skips):
            return is_private or not any(map(self._reads_argument, tests))
        is_match = any(type(note.within) is ast.Match for note in skips)
        if len(set(self.bindings)) < 2 or (len(tests) < 2 and not is_match):
            return False
        return is_private or all(_reads_own_state(test) or self._asks_kind(test) for test in tests)

    def _reads_argument(self, test: ast.AST) -> bool:
        names = {node.id for node in ast.walk(test) if type(node) is ast.Name} - {"self", "cls"}
        return any(self.host.bound.get(name, 0) & s.PARAMETER for name in names)

    def _asks_kind(self, test: ast.AST) -> bool:
        """As `isinstance(node, A)` and `node.is_leaf` do, of something that is no argument."""
        asks = type(test) is ast.Attribute or last_name(getattr(test, "func", test)) in _KIND_TESTS
        return asks and not self._reads_argument(test)

    def _waypoints(self, path: list[Step]) -> tuple[Waypoint, ...]:
        """The turns that skip a binding, and those that lead to the read."""
        found = {
            Waypoint(Place(note.node, self.host), note.text): None
            for step in path
            if (note := step.note)
            and (
                step.kind in (g.EXCEPTION, g.FAIL)
                or contains(note.within, self.access.site)
                or self._skips_binding(note)
            )
        }
        return tuple(found)[-_MOST_WAYPOINTS:]


def _asks_twice(path: list[Step]) -> bool:
    """Whether one call of a method named like `is_open` is both true and false on the path."""
    answers = {
        (ast.dump(note.node), note.text)
        for step in path
        if step.kind == g.ASSUME and (note := step.note)
        if type(note.node) is ast.Call and type(note.node.func) is ast.Attribute
        if note.node.func.attr.startswith(_QUESTIONS)
    }
    return len(answers) > len({call for call, _ in answers})


def _reads_own_state(test: ast.AST) -> bool:
    return any(
        getattr(node, "id", None) in ("self", "cls") or getattr(node, "attr", "")[:1] == "_"
        for node in ast.walk(test)
    )
