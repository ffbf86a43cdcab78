"""From a path on which a read fails to a verdict: how sure we are, and what to show."""

import ast
from typing import Any

from scope_ls.semantics import scope as s
from scope_ls.semantics import verdicts as v
from scope_ls.semantics.flow import graph as g
from scope_ls.semantics.flow import library
from scope_ls.semantics.flow.gaps import is_for_the_author_to_know, variables_in
from scope_ls.semantics.flow.graph import Access, Note, Step
from scope_ls.semantics.flow.guards import conditions
from scope_ls.semantics.flow.platform import is_platform_test
from scope_ls.semantics.occurrences import Occurrence
from scope_ls.semantics.questions import Asker
from scope_ls.semantics.scope import Scope
from scope_ls.semantics.verdicts import Place, UnboundRead, Waypoint
from scope_ls.syntax.tree import (
    LOOPS,
    ancestors,
    contains,
    dotted_name,
    end_of,
    last_name,
    own_nodes,
    start_of,
)

_MOST_WAYPOINTS = 6
_MOST_VARIABLES = 3
_CATCHERS = (ast.Try, ast.TryStar, ast.With, ast.AsyncWith)
_QUESTIONS = ("is_", "has_", "can_", "supports_")


class Grader:
    """`bindings` are the host's nodes that bind the name which is read at the end of `path`."""

    def __init__(self, asker: Asker, host: Scope, path: list[Step], bindings: list[Any]) -> None:
        self.asker = asker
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
        if self._is_platform_guarded(skips):
            return None
        if any(step.kind == g.NO_PASS for step in path):
            return v.UnboundByLoop(*details, "if a loop runs no times")
        if self._awaits_earlier_pass():
            return v.UnboundByLoop(*details, "if no earlier pass of the loop has bound it")
        return v.SometimesUnbound(*details, self._doubt(skips, details[2]))

    def _doubt(self, skips: list[Note], waypoints: tuple[Waypoint, ...]) -> str | None:
        """What the path hangs on that we cannot know, if anything."""
        path = self.path
        exceptions = [step for step in path if step.kind == g.EXCEPTION and self._is_relevant(step)]
        raised = [step.note.node for step in exceptions if step.note]
        if self.access.call and any(isinstance(n, ast.Import | ast.ImportFrom) for n in raised):
            return "if an optional import is missing"
        if raised and any(step.kind == g.MAY_RERAISE for step in path):
            return "if the handler's helper does not raise again"
        if raised and self._is_preparation(raised[-1]):
            return "if that call can raise what the handler is for"
        if _asks_twice(path):
            return "if the same question gets two answers"
        tests = [place.node for place, text in waypoints if text.startswith("this condition")]
        if not raised and len(variables_in(self.host, tests)) > _MOST_VARIABLES:
            return "if all of these conditions can hold at once"
        if self.host.name.startswith("test_") and skips:
            return "if the test gets data that it does not expect"
        turns = [note for note in skips if not contains(note.within, self.access.site)] or skips
        count = len(set(self.bindings))
        if turns and not raised and is_for_the_author_to_know(self.asker, self.host, turns, count):
            return "if a value occurs that no branch expects"
        return None

    def _is_preparation(self, raiser: ast.AST) -> bool:
        """Whether an unknown method comes before the calls that a narrow handler is likely for."""
        handler = next((each for each in self.around if type(each) is ast.ExceptHandler), None)
        caught = last_name(handler.type) if handler and handler.type else None
        if not handler or caught in (None, "Exception", "BaseException"):
            return False
        method = getattr(raiser, "func", None)
        if type(method) is not ast.Attribute or method.attr in library.OFTEN_RAISE:
            return False
        receiver = (dotted_name(method) or "").partition(".")[0]
        is_object = self.host.bound.get(receiver, s.IMPORT) != s.IMPORT
        statement: Any = self.around[self.around.index(handler) + 1]
        later = [each for each in statement.body if start_of(each) > end_of(raiser)]
        return is_object and ast.Call in map(type, own_nodes(later))

    def _is_relevant(self, step: Step) -> bool:
        """Whether a step skips a binding or leads to the read."""
        note, site = step.note, self.access.site
        if not note:
            return False
        if step.kind in (g.EXCEPTION, g.FAIL):
            around = ancestors(self.host.unit.node, note.node)
            catchers = [each for each in around if isinstance(each, _CATCHERS)]
            return any(contains(each, node) for each in catchers for node in (site, *self.bindings))
        return contains(note.within, site) or self._skips_binding(note)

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

    def _waypoints(self, path: list[Step]) -> tuple[Waypoint, ...]:
        found = {
            Waypoint(Place(step.note.node, self.host), step.note.text): None
            for step in path
            if step.note and self._is_relevant(step)
        }
        return tuple(found)[-_MOST_WAYPOINTS:]


def _asks_twice(path: list[Step]) -> bool:
    """Whether one call named like `is_open` is both true and false on the path."""
    answers = {
        (ast.dump(note.node), note.text)
        for step in path
        if step.kind == g.ASSUME and (note := step.note)
        if type(note.node) is ast.Call and (note.node.args or type(note.node.func) is not ast.Name)
        if (last_name(note.node.func) or "").lstrip("_").startswith(_QUESTIONS)
    }
    return len(answers) > len({call for call, _ in answers})
