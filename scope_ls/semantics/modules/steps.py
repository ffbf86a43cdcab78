"""The steps of a module's top level and of its functions, each with its guard."""

import ast
from typing import Any

from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.events import Event
from scope_ls.semantics.modules.summary import Step
from scope_ls.semantics.modules.uses import import_steps
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.tree import ancestors, blocks, end_of, last_name, start_of

Placed = list[tuple[Step, Any]]
"""Steps, each with its node."""

_DEAD = k.TYPING + 1
_LONGEST_LIST = 1_000
"""Of the names of one step, in characters. Each name that is added copies them."""
_SKIPS_PARTS = (ast.BoolOp, ast.IfExp, ast.Assert, ast.ListComp, ast.SetComp, ast.DictComp)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def function_steps(unit: Unit, events: list[Event]) -> Placed:
    """Whatever follows a branch may not run, so of that only the imports count."""
    found: dict[Step, Any] = {}
    for step, node, _, may_be_skipped in events:
        if step is None:
            guard = k.MAYBE if may_be_skipped or unit.managers else k.ALWAYS
            for each in import_steps(node, guard, False):
                found.setdefault(each, node)
        elif not unit.managers:
            found.setdefault(step, node)
    return list(found.items())


def is_main_guard(statement: ast.stmt) -> bool:
    return type(statement) is ast.If and bool(_is_main_test(statement.test))


def _is_main_test(test: ast.expr) -> bool | None:
    """True for `__name__ == "__main__"`, and False for its negation."""
    match test:
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as operator], [right]):
            sides = {getattr(each, "id", getattr(each, "value", None)) for each in (left, right)}
            return type(operator) is ast.Eq if sides == {"__name__", "__main__"} else None
        case ast.BoolOp(ast.And(), values):
            return any(map(_is_main_test, values)) or None
    return None


class TopLevel:
    """The statements give the structure, and take their share of the events as they pass."""

    def __init__(self, module: Module, events: list[Event]) -> None:
        self.steps: Placed = []
        self._module = module
        self._events = events[::-1]
        self._repeated: set[Step] = set()
        """The reads since the last import. To make one again tells nothing new."""
        self._tries = 0
        self._block(module.tree.body, k.MAYBE if module.skeleton.is_broken else k.ALWAYS, True)

    def _block(self, body: list[ast.stmt], guard: int, is_global: bool) -> None:
        statement: Any
        events = self._events
        for statement in body:
            kind = type(statement)
            is_quiet = not events or events[-1].node.end_lineno > statement.end_lineno
            if is_quiet and (kind in _FUNCTIONS or kind is ast.ClassDef):
                pass
            elif kind is ast.ClassDef:
                self._header(statement, statement.body, guard)
                self._block(statement.body, guard, False)
            elif kind is ast.If:
                self._if(statement, guard, is_global)
            elif kind is ast.Try:
                self._try(statement, guard, is_global)
            elif kind is ast.With:
                self._with(statement, guard, is_global)
            elif kind not in _FUNCTIONS and ("body" in kind._fields or kind is ast.Match):
                self._branches(statement, guard, is_global)
            elif not is_quiet:
                self._take(statement, end_of(statement), guard)
            if is_global and (kind is ast.ClassDef or kind in _FUNCTIONS):
                self._add(Step(k.BIND, target=statement.name, guard=guard), statement)
            elif kind is ast.Assign and type(statement.targets[-1]) is not ast.Name:
                if _replaces_module(statement.targets[-1]):
                    self._add(Step(k.BIND, target=k.ANSWERS_ANY_NAME, guard=guard), statement)
            elif kind is ast.Raise and guard <= (k.MAYBE if self._tries else k.ALWAYS):
                raised = statement.exc and last_name(getattr(statement.exc, "func", statement.exc))
                self._add(Step(k.RAISE, name=raised or "", guard=guard), statement)

    def _header(self, statement: ast.stmt, block: list[ast.stmt], guard: int) -> None:
        first = (getattr(block[0], "decorator_list", None) or block)[0]
        self._take(statement, start_of(first), guard)

    def _take(self, statement: ast.stmt, end: tuple[int, int], guard: int) -> None:
        events = self._events
        while events and end_of(events[-1].node) <= end:
            step, node, scope, may_be_skipped = events.pop()
            if step is None:
                self._repeated.clear()
                for each in import_steps(node, guard, not scope.parent):
                    self._add(each, node)
            elif step.kind == k.BIND:
                self._add(step._replace(guard=guard) if guard else step, node)
            elif step.kind == k.DELETE:
                if guard == k.ALWAYS and not self._tries:
                    self._add(step, node)
            elif guard == k.ALWAYS and step not in self._repeated:
                around = ancestors(statement, node) if may_be_skipped else ()
                if not any(isinstance(each, _SKIPS_PARTS) for each in around):
                    self._add(step, node)
                    if not self._tries:
                        self._repeated.add(step)
            elif guard == k.MAYBE and step.kind == k.CALL:
                self._add(step._replace(guard=guard), node)

    def _add(self, step: Step, node: ast.AST) -> None:
        steps = self.steps
        if step.guard == _DEAD:
            return
        if step.kind == k.BIND and steps and not self._tries:
            last = steps[-1][0]
            if (
                last.kind == k.BIND
                and last.guard == step.guard
                and len(last.target) < _LONGEST_LIST
            ):
                target = f"{last.target} {step.target}"
                steps[-1] = Step(k.BIND, "", "", target, step.guard), steps[-1][1]
                return
        steps.append((step, node))

    def _branches(self, statement: ast.stmt, guard: int, is_global: bool) -> None:
        for block in blocks(statement):
            self._header(statement, block, max(guard, k.MAYBE))
            self._block(block, max(guard, k.MAYBE), is_global)

    def _if(self, statement: ast.If, guard: int, is_global: bool) -> None:
        self._header(statement, statement.body, guard)
        if_true, if_false = self._guards(statement.test)
        self._block(statement.body, max(guard, if_true), is_global)
        self._block(statement.orelse, max(guard, if_false), is_global)

    def _guards(self, test: ast.expr) -> tuple[int, int]:
        if type(test) is ast.UnaryOp and type(test.op) is ast.Not:
            return self._guards(test.operand)[::-1]
        if type(test) is ast.Constant:
            return (k.ALWAYS, k.TYPING) if test.value else (k.TYPING, k.ALWAYS)
        if last_name(test) == "TYPE_CHECKING":
            return k.TYPING, k.ALWAYS
        if (is_main := _is_main_test(test)) is not None:
            return (k.MAIN, k.ALWAYS) if is_main else (k.ALWAYS, k.MAIN)
        from scope_ls.semantics.flow.feasibility.version_tests import fixed_outcome

        outcome = fixed_outcome(View(self._module), self._module.scope, test)
        if outcome is None:
            return k.MAYBE, k.MAYBE
        return (k.ALWAYS, _DEAD) if outcome else (_DEAD, k.ALWAYS)

    def _try(self, statement: ast.Try, guard: int, is_global: bool) -> None:
        body = self._nested(Step(k.TRY), statement, statement.body, guard, is_global)
        # The trace has `else` before the handlers.
        otherwise = self._nested(Step(k.ELSE), statement, statement.orelse, guard, is_global)
        self.steps += body
        for handler in statement.handlers:
            caught = _names(getattr(handler.type, "elts", [handler.type]))
            opener = Step(k.EXCEPT, name=caught if handler.type else "BaseException")
            self.steps += self._nested(opener, handler, handler.body, guard, is_global)
        self._close(otherwise, statement)
        self._block(statement.finalbody, guard, is_global)

    def _with(self, statement: ast.With, guard: int, is_global: bool) -> None:
        """`suppress(ImportError)` and `raises(ImportError)` act as handlers."""
        self._header(statement, statement.body, guard)
        managers = [item.context_expr for item in statement.items]
        caught = _names([each for call in managers if type(call) is ast.Call for each in call.args])
        if "Error" not in caught and "Exception" not in caught:
            self._block(statement.body, guard, is_global)
            return
        self.steps += self._nested(Step(k.TRY), statement, statement.body, guard, is_global)
        self.steps.append((Step(k.EXCEPT, name=caught), statement))
        self._close([(Step(k.ELSE), statement)], statement)

    def _close(self, otherwise: Placed, statement: ast.stmt) -> None:
        """An empty step ends the block, so that no later binding is merged into it."""
        self.steps += [*otherwise, (Step(k.BIND), statement)]

    def _nested(
        self, opener: Step, node: ast.AST, block: list[ast.stmt], guard: int, is_global: bool
    ) -> Placed:
        outer, self.steps = self.steps, []
        self._tries += 1
        self._block(block, guard, is_global)
        self._tries -= 1
        inner, self.steps = self.steps, outer
        return [(opener._replace(size=len(inner)), node), *inner]


def _replaces_module(target: ast.expr) -> bool:
    """`sys.modules[__name__]`, or its class."""
    match target:
        case ast.Attribute(inner, "__class__"):
            return _replaces_module(inner)
        case ast.Subscript(holder, ast.Name("__name__")):
            return last_name(holder) == "modules"
    return False


def _names(nodes: list[Any]) -> str:
    return " ".join(filter(None, map(last_name, nodes)))
