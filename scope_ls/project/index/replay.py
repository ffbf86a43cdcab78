"""Importing a module as Python would, on the summaries alone.

A step that depends on a test which we cannot decide is taken if it works, and else left out.
"""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from scope_ls.project.index.layout import PROJECT, directory_of, is_source, parent_and_name
from scope_ls.project.index.namespaces import OF_EVERY_MODULE
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.summary import ModuleSummary, Step

if TYPE_CHECKING:
    from scope_ls.project.index.program import Program

_OPEN = k.ANSWERS_ANY_NAME
_DEEPEST = 150
"""Python's own default limit on recursion allows about this many nested imports."""
_OF_IMPORTS = frozenset({"ImportError", "ModuleNotFoundError", "AttributeError"})
_BASES = {"ModuleNotFoundError": "ImportError", "UnboundLocalError": "NameError"}


class Site(NamedTuple):
    module: str
    function: str
    number: int


class Failure(Exception):
    def __init__(self, raises: str, stack: list[Site], module: str = "", name: str = "") -> None:
        self.raises = raises
        self.caught_as = raises
        """A handler may raise another exception in its place."""
        self.stack = tuple(stack)
        self.module = module
        """The one that is not ready. Empty if no cycle is to blame."""
        self.name = name


class Replay:
    def __init__(
        self,
        program: Program,
        members: Container[str] | None,
        replaced: Mapping[str, ModuleSummary],
    ) -> None:
        """Only the `members` run, or all modules. The others count as imported already."""
        self.finished: set[str] = set()
        self.has_caught = False
        self._program = program
        self._layout, self._namespaces = program.layout, program.namespaces
        self._members = members
        self._replaced = replaced
        self._loaded: dict[str, set[str]] = {}
        """The names of each module in `sys.modules`."""
        self._stack: list[Site] = []
        self._left_out: list[tuple[Site, ...]] = []
        """For each undecided step that failed, the chain below it."""
        self._has_run_extension = False

    def is_doubtful(self, failure: Failure) -> bool:
        """Whether a step that failed elsewhere, and was left out, would have run these modules."""
        modules = {site.module for site in failure.stack}
        return any(
            chain[-1].module not in modules and any(site.module in modules for site in chain)
            for chain in self._left_out
        )

    def load(self, modules: Sequence[str]) -> None:
        """A module after its packages, unless it has outlived them. Raises a `Failure`."""
        if modules[-1] in self._loaded:
            return
        for module in modules:
            if module not in self._loaded and (self._members is None or module in self._members):
                self._run(module)

    def _run(self, module: str) -> None:
        self._loaded[module] = set()
        if is_source(module):
            try:
                self._call(module, "")
            except Failure:
                del self._loaded[module]
                raise
        elif not directory_of(module):
            self._has_run_extension = True
        self.finished.add(module)
        # Only now does it become an attribute of its package.
        parent, name = parent_and_name(module)
        for package in (*self._layout.roots.home(parent).packages[-1:], parent):
            if package in self._loaded and directory_of(package) == parent:
                self._loaded[package].add(name)

    def _summary(self, module: str) -> ModuleSummary:
        return self._replaced.get(module) or self._program.modules.summary(module)

    def _call(self, module: str, function: str) -> None:
        if len(self._stack) > _DEEPEST:
            raise Failure("RecursionError", self._stack)
        steps = self._summary(module).steps_of(function)
        self._stack.append(Site(module, function, 0))
        try:
            self._block(module, function, steps, 0, len(steps))
        finally:
            self._stack.pop()

    def _block(
        self,
        module: str,
        function: str,
        steps: tuple[Step, ...],
        index: int,
        stop: int,
        is_unsure: bool = False,
        handling: Failure | None = None,
    ) -> None:
        names = set() if function else self._loaded[module]
        while index < stop:
            step = steps[index]
            kind, guard = step.kind, step.guard
            if kind == k.TRY:
                index = self._try(module, steps, index, is_unsure)
                continue
            if kind == k.DELETE:
                names.discard(step.target)
            elif kind == k.RAISE:
                if not is_unsure and (guard == k.ALWAYS or handling):
                    raise self._raised(step, handling)
            elif guard <= k.LAZY:
                if kind != k.BIND and guard != k.LAZY:
                    self._stack[-1] = Site(module, function, index)
                    try:
                        self._take(module, step, names)
                    except Failure as failure:
                        if not (guard or is_unsure):
                            raise
                        self._left_out += filter(None, [failure.stack[len(self._stack) :]])
                        names.update([_OPEN] * (kind == k.STAR))
                if kind <= k.BIND:
                    names.update(step.target.split())
            index += 1

    def _raised(self, step: Step, cause: Failure | None) -> Failure:
        """A handler that raises passes the failure on. If it only may, what follows is unknown."""
        if not cause or step.guard:
            return Failure(step.name, self._stack)
        cause.caught_as = step.name or cause.caught_as
        return cause

    def _take(self, module: str, step: Step, names: set[str]) -> None:
        kind = step.kind
        if kind <= k.STAR:
            self._import(module, step, names)
        elif step.module:
            for holder, name in self._namespaces.attribute_reads(module, step):
                self._read(holder, name, "AttributeError")
        else:
            self._need(module, step.name)
        if kind == k.CALL and (callee := self._program.graph.callee(module, step)):
            calls = takewhile(lambda site: site.function, reversed(self._stack))
            is_running = any(site[:2] == callee for site in calls)
            if not is_running and callee.name in self._summary(callee.module).functions:
                self._call(*callee)

    def _import(self, module: str, step: Step, names: set[str]) -> None:
        found = self._layout.resolve(module, step.module)
        source = None
        if found and found.origin == PROJECT:
            self.load(found.modules)
            if step.kind == k.IMPORT:
                self.load(found.modules[:1])
            source = found.module
        if step.kind == k.STAR:
            self._star(module, step, source, names)
        elif step.kind == k.FROM and source:
            wanted = step.name.split()
            # All the submodules are loaded before any name is taken.
            missing = [name for name in wanted if not self._is_there(source, name)]
            for name in missing:
                self._read(source, name, "ImportError")

    def _is_there(self, package: str, name: str) -> bool:
        """Whether `from` finds the name. It falls back to a submodule, even a half-loaded one."""
        names = self._loaded.get(package)
        if names is not None and name in names:
            return True
        child = self._layout.child(package, name)
        if not child:
            if names is None:
                self._load_lazily(package, name)
            return names is None
        if names is not None or not is_source(package) or not self._namespaces.binds(package, name):
            self.load([child])
        return True

    def _star(self, module: str, step: Step, source: str | None, names: set[str]) -> None:
        theirs = self._loaded.get(source) if source else None
        exports = self._summary(source).exports if source and is_source(source) else None
        if source and exports and (theirs is None or "__all__" in theirs):
            for name in exports.names:
                self._is_there(source, name)
        if source is None or theirs is None or (exports and "__all__" in theirs):
            starred = self._program.stars.names(module, step.module) if source else None
            if source and exports and exports.is_fixed and theirs is not None:
                for name in exports.names:
                    self._read(source, name, "AttributeError")
            names.update([_OPEN] if starred is None else starred)
        else:
            names.update(name for name in list(theirs) if name[0] != "_" or name == _OPEN)
            if self._namespaces.may_get(source, ""):
                names.add(_OPEN)
            names.update(self._summary(source).rebound if is_source(source) else ())
            names.update(self._namespaces.written(source).names if is_source(source) else ())

    def _read(self, module: str, name: str, raises: str) -> None:
        names = self._loaded.get(module)
        if names is not None and name in names:
            return
        if names is not None and _OPEN in names:
            self._load_lazily(module, name)
            return
        child, namespaces = self._layout.child(module, name), self._namespaces
        if not child and namespaces.takes_from_itself(module, name):
            return  # A build step may make it, and no order of imports would.
        if child and child not in self._loaded and self._has_run_extension:
            return  # Compiled code may have imported it.
        is_bound = is_source(module) and namespaces.binds(module, name)
        if self._is_running(module) and is_source(module):
            is_bound = is_bound or _OPEN in namespaces.table(module).names
        if names is None:
            # It does not run in this replay, so only its submodule can be unready.
            is_unready = child in (self._members or ()) and child not in self.finished
            if (
                not is_unready
                or is_bound
                or (is_source(module) and namespaces.binds(module, _OPEN))
            ):
                return
        may_get = self._may_get_early if is_bound else namespaces.may_get
        if (is_source(module) or not child) and may_get(module, name):
            return
        is_cyclic = is_bound or (child and (child in self._loaded or self._is_running(module)))
        raise Failure(raises, self._stack, module if is_cyclic else "", name)

    def _load_lazily(self, module: str, name: str) -> None:
        number = self._namespaces.lazy_import(module, name)
        if number is not None and (site := Site(module, "", number)) not in self._stack:
            step = self._program.modules.summary(module).steps[number]
            self._stack.append(site)
            try:
                self._import(module, step._replace(name=""), set())
            finally:
                self._stack.pop()

    def _may_get_early(self, module: str, name: str) -> bool:
        """For a name that comes later. A write that does not spell it hardly binds it sooner."""
        summary, written = self._summary(module), self._namespaces.written(module)
        if summary.is_broken or name in (*summary.rebound, *written.names, *OF_EVERY_MODULE):
            return True
        return any(each in self._loaded for each in self._program.users.setters(module, name))

    def _is_running(self, module: str) -> bool:
        return module in self._loaded and module not in self.finished

    def _need(self, module: str, name: str) -> None:
        """A cycle is to blame if the global's module, or one that it starred, was not ready."""
        names = self._loaded.get(module)
        if names is None or name in names or _OPEN in names:
            return
        namespaces, site = self._namespaces, self._stack[-1]
        if not namespaces.binds(module, name) or self._may_get_early(module, name):
            return
        innermost = next(each.module for each in reversed(self._stack) if not each.function)
        is_starred = name not in namespaces.table(module).names
        is_interrupted = site.function and innermost != module and self._is_running(module)
        raise Failure(
            "NameError", self._stack, module if is_starred or is_interrupted else "", name
        )

    def _try(self, module: str, steps: tuple[Step, ...], index: int, is_unsure: bool) -> int:
        """Gives the index of the step after the statement."""
        blocks: list[tuple[Step, int, int]] = []
        while not blocks or blocks[-1][0].kind != k.ELSE:
            stop = index + 1 + steps[index].size
            blocks.append((steps[index], index + 1, stop))
            index = stop
        (_, first, last), *handlers, otherwise = blocks
        try:
            self._block(module, "", steps, first, last, is_unsure)
        except Failure as failure:
            taken = next((each for each in handlers if _catches(each[0], failure.caught_as)), None)
            if not taken:
                raise
            self.has_caught = True
            self._block(module, "", steps, *taken[1:], handling=failure)
            return index
        is_unsure = is_unsure or self._may_fail_otherwise(module, steps[first:last], handlers)
        for _, start, stop in [*(handlers if is_unsure else ()), otherwise]:
            self._block(module, "", steps, start, stop, is_unsure)
        return index

    def _may_fail_otherwise(
        self, module: str, body: tuple[Step, ...], handlers: list[tuple[Step, int, int]]
    ) -> bool:
        imports = [step for step in body if step.kind <= k.STAR]
        return (
            not imports
            or any(not _OF_IMPORTS.issuperset(step.name.split()) for step, _, _ in handlers)
            or not all(self._layout.in_project(module, step.module) for step in imports)
        )


def _catches(handler: Step, raises: str) -> bool:
    wanted = (raises, _BASES.get(raises), "Exception", "BaseException")
    return any(name in wanted for name in handler.name.split())
