"""Whether anything that a module imports has loaded a submodule."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from scope_ls.project.index.environment import STANDARD
from scope_ls.project.index.layout import PROJECT, directory_of, is_source
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.project import UnloadedSubmodule
from scope_ls.semantics.modules.summary import Step

if TYPE_CHECKING:
    from scope_ls.project.index.program import Program

_MOST_INSTALLED_FILES = 150
_LOADED_AT_START = frozenset({"encodings", "importlib._bootstrap", "importlib._bootstrap_external"})


class Submodules:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._layout = program.layout
        self._by_package: dict[tuple[str, str], bool] = {}
        self._standard: dict[object, str | None] = {}
        self._outside: dict[str, tuple[list[str], list[str]]] = {}

    def of_package(self, package: str) -> tuple[str, ...]:
        """Those that its `__init__.py` loads, at once or in its functions."""
        directory = os.path.join(os.path.dirname(package), "")
        starts = self._named(package, self._imports(package))
        loaded = {*starts, *self._program.graph.closure(filter(is_source, starts))}
        inner = (path[len(directory) :] for path in loaded if path.startswith(directory))
        return tuple(sorted({path.split(os.sep)[0].partition(".")[0] for path in inner}))

    def in_project(
        self, importer: str, step: Step, package: str, name: str
    ) -> UnloadedSubmodule | None:
        """For a read of a name that is a submodule, and that the package does not bind."""
        child = self._layout.child(package, name)
        if not child or child in (importer, *self._layout.home(importer).packages):
            return None
        steps = self._program.modules.summary(importer).steps
        index = next((i for i, each in enumerate(steps) if _is_read_by(each, step)), None)
        before = steps if index is None else steps[:index]
        imports = [each for each in before if each.kind <= k.STAR and each.guard <= k.LAZY]
        if child in self._named(importer, imports) or self._loads_itself(package, child):
            return None
        if not self._reaches(importer, [*steps, *self._imports(importer)], child):
            index = None
        elif index is None or self._reaches(importer, before, child):
            return None
        if is_source(package):
            namespaces = self._program.namespaces
            if namespaces.binds(package, "__getattr__") or namespaces.may_get(package, name):
                return None
        return UnloadedSubmodule(step, name, self._layout.dotted_name(package), "", index)

    def in_library(self, importer: str, step: Step) -> UnloadedSubmodule | None:
        """For a read that starts at a module of the standard library."""
        dotted = f"{step.module}.{step.name}".rstrip(".")
        key = dotted, self._layout.target(importer)
        if key not in self._standard:
            found = self._layout.outside_project(importer, dotted)
            self._standard[key] = found.module if found else None
        package = self._standard[key]
        for name in step.target.split("."):
            child = package and self._layout.child(package, name)
            if not package or not child or not is_source(child):
                return None
            if {dotted, f"{dotted}.{name}"} & _LOADED_AT_START:
                return None
            unread = self._unread(importer, package, child)
            if unread is not None:
                is_own = is_source(package) and self._program.namespaces.binds(package, name)
                return None if is_own else UnloadedSubmodule(step, name, dotted, unread, None)
            package, dotted = child, f"{dotted}.{name}"
        return None

    def _imports(self, module: str) -> list[Step]:
        return self._program.modules.summary(module).imports()

    def _named(self, importer: str, imports: Iterable[Step]) -> list[str]:
        loaded_by = self._program.graph.loaded_by
        return [each for step in imports for each in loaded_by(importer, step)]

    def _loads_itself(self, package: str, child: str) -> bool:
        if (package, child) not in self._by_package:
            is_loaded = is_source(package) and self._finds([package], "", child)
            self._by_package[package, child] = is_loaded
        return self._by_package[package, child]

    def _reaches(self, importer: str, steps: Iterable[Step], child: str) -> bool:
        graph, running = self._program.graph, [step for step in steps if step.guard != k.TYPING]
        has_calls = any(step.kind == k.CALL and graph.callee(importer, step) for step in running)
        if has_calls and child in graph.closure([importer]):
            return True
        starts = self._named(importer, (step for step in running if step.kind <= k.STAR))
        packages = self._layout.home(importer).packages
        return child in starts or self._finds([*starts, *packages], importer, child)

    def _finds(self, starts: list[str], without: str, child: str) -> bool:
        closure = self._program.graph.closure(filter(is_source, starts), without)
        if is_source(child):
            return child in closure
        return any(child in self._named(each, self._imports(each)) for each in closure)

    def _unread(self, importer: str, package: str, child: str) -> str | None:
        """None if the child is loaded. Else an import that we could not follow, or nothing."""
        imports = self._imports(importer)
        own, unknown = self._outside_imports(importer, imports)
        if child in own:
            return None
        # The library is read last, and its package's own files before the rest.
        starts = [*self._named(importer, imports), *self._layout.home(importer).packages]
        for module in self._program.graph.closure(filter(is_source, starts), importer):
            files, others = self._outside_of(module)
            if child in files:
                return None
            own += files
            unknown += others
        inside = os.path.join(os.path.dirname(child), "")
        if (
            self._follow(
                [path for path in (package, *own) if path.startswith(inside)], child, inside
            )
            is None
        ):
            return None
        # Reading is cheap beside parsing, and a file that names it is the likeliest to load it.
        spelt = ".".join(os.path.splitext(child)[0].split(os.sep)[-2:]).encode()
        text = self._program.mentions.text
        own = (
            sorted(filter(is_source, dict.fromkeys(own)), key=lambda path: spelt not in text(path))
            + own
        )
        unread = self._follow([*own, package], child)
        return unread if unread is None else unread or next(iter(unknown), "")

    def _follow(self, files: list[str], child: str, within: str = "") -> str | None:
        """Through the library and the installed packages, as `_unread` answers."""
        files, seen = list(dict.fromkeys(files)), set(files)
        sites, count, unread = tuple(self._layout.environment.sites), 0, ""
        for path in files:
            if path.startswith(sites):
                count += 1
                if count > _MOST_INSTALLED_FILES or not is_source(path):
                    unread = unread or self._layout.dotted_name(path).partition(".")[0]
                    continue
            found = self._outside_of(path)[0] if is_source(path) else []
            if child in found:
                return None
            new = [
                each
                for each in dict.fromkeys(found)
                if each not in seen and each.startswith(within)
            ]
            files += new
            seen.update(new)
        return unread

    def _outside_of(self, module: str) -> tuple[list[str], list[str]]:
        if module not in self._outside:
            steps = self._program.modules.summary(module).steps
            imports = [step for step in steps if step.kind <= k.STAR and step.guard <= k.MAYBE]
            self._outside[module] = self._outside_imports(module, imports)
        return self._outside[module]

    def _outside_imports(self, importer: str, steps: list[Step]) -> tuple[list[str], list[str]]:
        """The files that these imports name, and the top-level names that are not found."""
        files: list[str] = []
        unknown = []
        for step in steps:
            found = self._layout.resolve(importer, step.module)
            top = step.module.partition(".")[0]
            if found and top in STANDARD and found.origin != PROJECT:
                found = self._layout.outside_project(importer, step.module)
            if not found:
                unknown.append(top)
            elif found.origin != PROJECT or self._layout.is_installed(importer):
                files += [*found.modules, *self._children(found.module, step)]
        return files, unknown

    def _children(self, package: str | None, step: Step) -> Iterator[str]:
        if package and step.kind == k.FROM and directory_of(package):
            yield from filter(None, (self._layout.child(package, n) for n in step.name.split()))


def _is_read_by(top_level: Step, use: Step) -> bool:
    return top_level.kind in (k.READ, k.CALL) and top_level[1:5] == use[1:5]
