"""How one unit learns about the rest of the file.

Every question is recorded with its answer. After an edit, a unit is looked at again only if one
of its answers changed.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, TypeVarTuple

from scope_ls.semantics.module import Module
from scope_ls.semantics.unit import Unit

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")


class View:
    """The file as a question sees it.

    The skeleton and the `global` bindings may be read freely: when they change, every question
    is asked again. What is inside a function must be reached through `consult`.
    """

    __slots__ = ("consulted", "module")

    def __init__(self, module: Module) -> None:
        self.module = module
        self.consulted: set[Unit | None] = set()
        """None stands for every function."""

    def consult(self, unit: Unit) -> Unit:
        self.consulted.add(unit)
        return unit

    def consult_all(self) -> list[Unit]:
        self.consulted.add(None)
        return list(self.module.functions.values())


class Context:
    """A unit, and its only way to the rest of the file."""

    __slots__ = ("answers", "options", "target", "unit", "view")

    def __init__(self, unit: Unit, module: Module) -> None:
        self.unit = unit
        self.options = module.options
        self.target = module.options.target
        self.view = View(module)
        self.answers: dict[tuple[Callable[..., Any], tuple[Hashable, ...]], Any] = {}

    def ask(self, question: Callable[[View, *Arguments], Answer], *arguments: *Arguments) -> Answer:
        """Arguments are hashable. Answers compare by value, and hold nodes, never positions."""
        key: Any = (question, arguments)
        if key not in self.answers:
            self.answers[key] = question(self.view, *arguments)
        answer: Answer = self.answers[key]
        return answer

    def is_current(self) -> bool:
        """Whether every question still gets the answer that it got."""
        view = self.view
        return all(
            question(view, *arguments) == answer
            for (question, arguments), answer in self.answers.items()
        )
