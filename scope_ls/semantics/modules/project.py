"""What the analysis of one file may ask of the project, and the forms of the answers.

An answer is plain data. None, or nothing in it, is the answer where there is no project.
"""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from scope_ls.semantics.modules.summary import Step
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Span

Answer = TypeVar("Answer")

Project = Callable[..., Any]
"""Answers for one file, given a query's name and its arguments."""


class ProjectQuery(Generic[Answer]):
    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, project: Project | None, *given: str | int) -> Answer | None:
        answer: Answer | None = project and project(self.name, *given)
        return answer


class OtherFile(NamedTuple):
    path: str
    lines: tuple[tuple[int, str], ...]
    """The numbers and texts of the lines that are pointed at, so that no one need read it."""
    newline: str

    def line(self, number: int) -> str:
        return dict(self.lines).get(number, "")


class Location(NamedTuple):
    span: Span
    file: OtherFile | None
    """None for the file that asked."""


class Starred(NamedTuple):
    names: tuple[str, ...]
    is_exact: bool
    """False if it rests on a stub, which may omit a name."""


class Link(NamedTuple):
    """An import or a call on the way to a failure."""

    location: Location
    importer: str
    imported: str
    is_call: bool


class ImportCycle(NamedTuple):
    """A step that fails because a module is still being imported."""

    function: str
    number: int
    """Among the steps of the function, or of the top level."""
    raises: str
    module: str
    name: str
    entry: str
    always_fails: bool
    chain: tuple[Link, ...]
    binding: Location | None
    """What would have bound the name. None for a submodule."""


class CycleFix(NamedTuple):
    title: str
    edits: tuple[Edit, ...]
    rebinds: tuple[str, ...]
    file: OtherFile | None


class Provider(NamedTuple):
    """A module of the project that has a name."""

    statement: str
    """The import that brings the name."""
    is_module: bool
    is_cyclic: bool
    """Importing it loads the module that asked."""


class SettingPlace(NamedTuple):
    """Where to add one more item to a list in a pyproject.toml."""

    span: Span
    template: str
    """The text to insert, with `{}` for the item."""
    file: OtherFile


class MissingName(NamedTuple):
    step: Step
    name: str
    module: str
    guard: int | None
    """That of the binding which never runs, if there is one."""
    binding: Location | None
    similar: tuple[str, ...]
    """Names that the module has, among which may be the one meant."""
    may_be_built: bool
    """The module is a package, and a build step may add a submodule of that name."""
    is_for_other_versions: bool


class ShadowedModule(NamedTuple):
    step: Step
    name: str
    module: str
    shadow: Location


class UnloadedSubmodule(NamedTuple):
    step: Step
    name: str
    package: str
    unread: str
    """An imported package that we could not follow, and that may load it."""
    number: int | None
    """The step of the top level that comes too early, if the module does import it later."""


class StaleCopy(NamedTuple):
    """A name that is imported from a module which rebinds it."""

    step: Step
    name: str
    module: str
    rebinding: Location
    calls: tuple[Step, ...]
    """The callees in the importer that lead to the rebinding."""


Fault = ImportCycle | MissingName | ShadowedModule | UnloadedSubmodule | StaleCopy

faults = ProjectQuery[tuple[Fault, ...]]("faults")
failures_through = ProjectQuery[tuple[str, ...]]("failures_through")
"""The other files in which a cycle raises whose chain has this one."""
cycle_fixes = ProjectQuery[tuple[CycleFix, ...]]("cycle_fixes")
"""Given the function and the number of an `ImportCycle`."""
starred = ProjectQuery[Starred]("starred")
"""Given a module as written. None if the names cannot be known."""
loaded_submodules = ProjectQuery[tuple[str, ...]]("loaded_submodules")
"""Of a package: those that its imports load, and so bind."""
has_submodule = ProjectQuery[bool]("has_submodule")
is_supplied = ProjectQuery[bool]("is_supplied")
"""Whether another module puts this name into the builtins or into the asking module."""
never_returns = ProjectQuery[bool]("never_returns")
"""Given an imported callee's qualified name, and how many calls deep to look."""
escape_state = ProjectQuery[tuple[int]]("escape_state")
"""What an imported callee does with an argument, given its name, the slot, the form and a depth."""
constants_passed = ProjectQuery[tuple[str, ...]]("constants_passed")
"""The source of what other modules pass, given a top-level function and its parameter."""
outside_call = ProjectQuery[Location]("outside_call")
"""Where another module calls this top-level function or class."""
is_rebuilt = ProjectQuery[bool]("is_rebuilt")
"""Whether a module that takes this class's name rebuilds pydantic models."""
providers = ProjectQuery[tuple[Provider, ...]]("providers")
"""Given an undefined name, and the attribute that is read of it, if any."""
is_taken = ProjectQuery[bool]("is_taken")
"""Whether another module would get this name from the asking one, by a star import too."""
inspects_functions = ProjectQuery[bool]("inspects_functions")
"""Whether the module that defines an imported callee seems to look into functions."""
builtins_setting = ProjectQuery[SettingPlace]("builtins_setting")

FOR_FIXES = (
    cycle_fixes.name,
    providers.name,
    is_taken.name,
    inspects_functions.name,
    builtins_setting.name,
)
"""No finding rests on these."""
