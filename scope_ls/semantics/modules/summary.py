"""What a module does when it is imported, and what it takes from others.

The records hold no nodes, no positions and no words, so most edits leave a summary as it was.
"""

import json
from collections.abc import Iterator
from typing import NamedTuple

# Kinds of step. The imports come first.
IMPORT = 0  # `import module`; with `as`, `name` is its last part
FROM = 1  # `from module import name as target`, with several of each
STAR = 2  # `from module import *`
BIND = 3  # the targets get values
DELETE = 4
READ = 5  # the dotted attributes `target` of what `from module import name` gives
CALL = 6  # likewise, or without a module the global `name`
STORE = 7  # like READ, but the last attribute is assigned
NEED = 8  # a read of the module's own global `name`
RAISE = 9  # `name` is empty for a bare `raise`
TRY = 10  # `size` steps follow, then the handlers, then ELSE
EXCEPT = 11  # catches the exceptions in `name`
ELSE = 12

ANY_NAME = "*"
"""As the last attribute of a STORE, one that the text does not show."""
ANSWERS_ANY_NAME = "__getattr__"
"""A module that puts another object in its own place counts as binding this too."""

# Guards: when a step runs, from always to never.
ALWAYS = 0
MAYBE = 1
LAZY = 2  # binds at once, and loads on first use
MAIN = 3  # only when the module is run as a script
TYPING = 4


class Step(NamedTuple):
    kind: int
    module: str = ""
    """As written, with its leading dots."""
    name: str = ""
    target: str = ""
    """An import's targets are empty unless they are variables of the module."""
    guard: int = ALWAYS
    size: int = 0


Alias = tuple[str, str]
"""What a variable is imported as: a module as written, and the name taken from it, if any."""


def bound_by(step: Step) -> Iterator[tuple[str, Alias]]:
    """The variables that an import binds, each with its meaning."""
    if step.kind == FROM:
        for target, name in zip(step.target.split(), step.name.split(), strict=False):
            yield target, (step.module, name)
    elif step.target:
        parent = step.module.rpartition(".")[0]
        if step.name and parent:
            yield step.target, (parent, step.name)
        else:
            yield step.target, (step.module.partition(".")[0], "")


class Exports(NamedTuple):
    """A module's `__all__`."""

    names: tuple[str, ...]
    borrowed: tuple[str, ...]
    """The modules whose own `__all__` is part of it."""
    is_certain: bool
    """It is set on every path."""
    is_complete: bool
    """It holds no other names."""
    is_fixed: bool
    """One statement sets it, to just these names."""


class ModuleSummary(NamedTuple):
    steps: tuple[Step, ...] = ()
    """Those of the top level, in order."""
    functions: dict[str, tuple[Step, ...]] = {}  # noqa: RUF012 (never changed)
    """Those that a call of a top-level function or class takes."""
    uses: tuple[Step, ...] = ()
    """The imports in functions, and every READ and STORE anywhere, each once."""
    rebound: tuple[str, ...] = ()
    """The variables that functions bind through `global`."""
    may_stop: tuple[str, ...] = ()
    """The functions, and the methods as `Class.name`, that end as if they never return."""
    exports: Exports | None = None
    may_write: bool = False
    """It has a handle on its own namespace or on the builtins."""
    is_broken: bool = False
    """Its top level does not parse."""

    def imports(self) -> list[Step]:
        """All that may run, in functions and under the main guard too."""
        steps = (*self.steps, *self.uses)
        return [step for step in steps if step.kind <= STAR and step.guard != TYPING]

    def steps_of(self, function: str) -> tuple[Step, ...]:
        """The top level has the empty name."""
        return self.functions[function] if function else self.steps


UNREADABLE = ModuleSummary(is_broken=True)

_new_step = tuple.__new__  # Calling the class takes twice as long.


def encode(summary: ModuleSummary) -> str:
    return json.dumps(summary, separators=(",", ":"), check_circular=False)


def decode(text: str) -> ModuleSummary:
    steps, functions, uses, rebound, may_stop, exports, may_write, is_broken = json.loads(text)
    return ModuleSummary(
        _steps(steps),
        {name: _steps(rows) for name, rows in functions.items()},
        _steps(uses),
        tuple(rebound),
        tuple(may_stop),
        exports and Exports(tuple(exports[0]), tuple(exports[1]), *exports[2:]),
        may_write,
        is_broken,
    )


def _steps(rows: list[list[object]]) -> tuple[Step, ...]:
    return tuple([_new_step(Step, row) for row in rows])
