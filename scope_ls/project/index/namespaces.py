"""The names that a module has once it is imported, and what each of them is."""

from __future__ import annotations

import re
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from scope_ls.project.index.layout import directory_of, is_source
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.summary import Alias, ModuleSummary, Step, bound_by

if TYPE_CHECKING:
    from scope_ls.engine.analysis import Analysis
    from scope_ls.project.index.program import Program

OF_EVERY_MODULE = frozenset(dir(ModuleType)).union(
    ("__annotate__", "__annotations__", "__builtins__", "__cached__", "__file__", "__loader__"),
    ("__name__", "__package__", "__path__", "__spec__"),
)
_UNCLEAR: Alias = ("", "")
_MOST_IMPORTS = 20
_REACHES_IN = re.compile(r"modules(?:\[|\.get\().*__module__|f_globals|__globals__|getmodule\(")


class Definition(NamedTuple):
    module: str
    name: str
    """Empty for the module itself."""


class Table(NamedTuple):
    names: dict[str, Alias | None]
    """What each is imported as, or None if the module defines it."""
    never_bound: dict[str, int]
    """The guard of each name whose bindings do not run at import."""
    stars: tuple[str, ...]


class Written(NamedTuple):
    """What a module binds in ways that no statement shows."""

    names: frozenset[str] = frozenset()
    is_open: bool = False
    in_builtins: frozenset[str] = frozenset()


class Namespaces:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._layout = program.layout
        self._modules = program.modules
        self._meanings: dict[tuple[str, str], Definition | None] = {}
        self._tables: dict[str, Table] = {}

    def table(self, module: str) -> Table:
        if module not in self._tables:
            self._tables[module] = self._modules.derived(module, _table)
        return self._tables[module]

    def written(self, module: str) -> Written:
        may_write = self._modules.summary(module).may_write
        return self._modules.detail(module, _written) if may_write else Written()

    def binds(self, module: str, name: str) -> bool:
        """Whether one of its statements surely or possibly binds the name."""
        return name in self.table(module).names or self._star_with(module, name) is not None

    def takes_from_itself(self, package: str, name: str) -> bool:
        """Whether all that binds the name is `from . import name`, which means a submodule."""
        alias = self.table(package).names.get(name) if is_source(package) else None
        return bool(
            alias
            and alias[1] == name
            and directory_of(package)
            and self._layout.in_project(package, alias[0]) == package
            and self._star_with(package, name) is None
        )

    def lazy_import(self, module: str, name: str) -> int | None:
        """A lazy loader does what its module tells the type checkers: the number of that step."""
        table = self.table(module) if is_source(module) else None
        if not table or name in table.names or name not in table.never_bound:
            return None
        steps = self._modules.summary(module).steps if k.ANSWERS_ANY_NAME in table.names else ()
        found = (
            n for n, step in enumerate(steps) if step.kind == k.FROM and name in step.target.split()
        )
        return next(found, None)

    def may_get(self, module: str, name: str) -> bool:
        """Whether the name may come from other than the statements of the top level."""
        if not is_source(module) or name in OF_EVERY_MODULE:
            return True
        summary, written = self._modules.summary(module), self.written(module)
        if summary.is_broken or name in summary.rebound or name in written.names:
            return True
        return (
            written.is_open
            or self._is_filled(module)
            or any(self._program.users.setters(module, name, k.ANY_NAME, or_possible=True))
        )

    def _is_filled(self, module: str) -> bool:
        """Whether it calls, or decorates with, something that reaches into its caller's module."""
        for step in self._modules.summary(module).steps:
            is_call = step.kind == k.CALL and step.module
            holder = self.imported(module, (step.module, step.name)) if is_call else None
            if holder and not holder.name and step.target:
                holder = self.meaning(holder.module, step.target.partition(".")[0])
            may_reach = holder and holder.name and _REACHES_IN.search(self._text(holder.module))
            if (
                holder
                and may_reach
                and holder.name in self._modules.detail(holder.module, _fillers)
            ):
                return True
        return False

    def _text(self, module: str) -> str:
        return self._program.mentions.text(module).decode(errors="replace")

    def lacks(self, module: str, name: str, asker: str) -> bool:
        """Whether it surely has no such name, and no such submodule."""
        if not is_source(module):
            return False
        table = self.table(module)
        if name in table.names and not (asker == module and self.takes_from_itself(module, name)):
            return False
        if "__getattr__" in table.names or self._layout.child(module, name):
            return False
        for star in table.stars:
            starred = self._program.stars.of(module, star)
            if not starred or not starred.is_exact or name in starred.names:
                return False
        stub = f"{module}i"
        is_declared = self._layout.disk.has(stub) and name in self.table(stub).names
        return not (is_declared or self.may_get(module, name))

    def imported(self, importer: str, alias: Alias, depth: int = 0) -> Definition | None:
        """What an import gives. None if that is not the project's, or we cannot tell."""
        module = self._layout.in_project(importer, alias[0])
        if not module or not alias[1]:
            return Definition(module, "") if module else None
        return self.meaning(module, alias[1], depth)

    def reached(self, importer: str, step: Step) -> Definition | None:
        """What a READ or a CALL ends at."""
        if not step.module:
            return self.meaning(importer, step.name)
        found = self.imported(importer, (step.module, step.name))
        for attribute in step.target.split(".") if step.target else ():
            found = self.meaning(found.module, attribute) if found and not found.name else None
        return found

    def attribute_reads(self, importer: str, step: Step) -> list[Definition]:
        """Each attribute that the step takes from a module of the project."""
        found, reads = self.imported(importer, (step.module, step.name)), []
        for attribute in step.target.split(".") if step.target else ():
            if not found or found.name:
                break
            reads.append(Definition(found.module, attribute))
            found = self.meaning(found.module, attribute)
        return reads

    def meaning(self, module: str, name: str, depth: int = 0) -> Definition | None:
        """Where `module.name` is defined, through any imports."""
        key = module, name
        if key in self._meanings:
            return self._meanings[key]
        found = self._follow(module, name, depth + 1) if depth < _MOST_IMPORTS else None
        if not depth:
            self._meanings[key] = found
        return found

    def _follow(self, module: str, name: str, depth: int) -> Definition | None:
        if is_source(module):
            names = self.table(module).names
            if name in names:
                alias = names[name]
                if alias is None:
                    return Definition(module, name)
                if alias == _UNCLEAR:
                    return None
                if alias[1] != name or self._layout.in_project(module, alias[0]) != module:
                    return self.imported(module, alias, depth)
            elif name in self._modules.summary(module).rebound:
                return Definition(module, name)
            elif (star := self._star_with(module, name)) is not None:
                lender = self._layout.in_project(module, star)
                if not lender:
                    return None
                if found := self.meaning(lender, name, depth + _MOST_IMPORTS // 8):
                    # Of two modules under one name, the order of the imports picks one.
                    rival = None if found.name else self._layout.child(module, name)
                    return found if rival in (None, found.module) else None
        child = self._layout.child(module, name)
        return Definition(child, "") if child else None

    def _star_with(self, module: str, name: str) -> str | None:
        for star in reversed(self.table(module).stars):
            is_ours = self._layout.in_project(module, star)
            if is_ours and name in (self._program.stars.names(module, star) or ()):
                return star
        return None


def _table(summary: ModuleSummary) -> Table:
    names: dict[str, Alias | None] = {}
    never_bound: dict[str, int] = {}
    stars = []
    for step in summary.steps:
        kind = step.kind
        if kind > k.DELETE:
            continue
        if step.guard >= k.MAIN:
            never_bound.update(dict.fromkeys(step.target.split(), step.guard))
        elif kind == k.BIND:
            for name in step.target.split():
                names[name] = _UNCLEAR if names.get(name) else None
        elif kind == k.DELETE:
            names.pop(step.target, None)
        elif kind == k.STAR:
            stars.append(step.module)
        else:
            for name, alias in bound_by(step):
                if names.setdefault(name, alias) != alias:
                    names[name] = _UNCLEAR
    return Table(names, never_bound, tuple(stars))


def _written(analysis: Analysis) -> Written:
    from scope_ls.semantics.modules.summariser import lends_itself
    from scope_ls.semantics.namespaces import REPLACED, module_writes
    from scope_ls.semantics.queries import View

    module = analysis.module
    writes = module_writes(View(module))
    has_other_path = "__path__" in module.scope.outer or "__path__" in module.scope.bound
    is_open = writes.is_open or REPLACED in writes.names or has_other_path or lends_itself(module)
    return Written(writes.names, is_open, writes.in_builtins)


def _fillers(analysis: Analysis) -> set[str]:
    """The functions and classes that get hold of another module's namespace."""
    module = analysis.module
    lines = module.source.lines_matching(_REACHES_IN)
    return {
        vars(statement)["name"]
        for statement in module.tree.body
        if hasattr(statement, "decorator_list")
        and any(statement.lineno <= line <= (statement.end_lineno or 0) for line in lines)
    }
