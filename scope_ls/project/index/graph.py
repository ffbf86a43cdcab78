"""Which modules an import of each one loads, and the cycles among them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from scope_ls.project.index.layout import PROJECT, directory_of, is_source
from scope_ls.project.index.namespaces import Definition
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.summary import Step

if TYPE_CHECKING:
    from scope_ls.project.index.program import Program


class Graph:
    """It is explored from the modules that are asked about, so a small check reads little."""

    def __init__(self, program: Program) -> None:
        self.called: set[Definition] = set()
        """The functions that some module calls when it is imported."""
        self._program = program
        self._layout = program.layout
        self._successors: dict[str, tuple[str, ...]] = {}
        self._components: dict[str, frozenset[str]] = {}

    def loaded_by(self, importer: str, step: Step) -> tuple[str, ...]:
        """The project's modules and packages that one import names."""
        found = self._layout.resolve(importer, step.module)
        if not found or found.origin != PROJECT:
            return ()
        package = found.module
        if step.kind == k.IMPORT or not package or not directory_of(package):
            return found.modules
        names: Iterable[str] = step.name.split()
        if step.kind == k.STAR and is_source(package):
            exports = self._program.modules.summary(package).exports
            names = exports.names if exports else ()
        child = self._layout.child
        return (*found.modules, *filter(None, [child(package, name) for name in names]))

    def _loaded_lazily(self, importer: str, step: Step) -> Iterator[str]:
        program, module = self._program, self._layout.in_project(importer, step.module)
        if module and is_source(module) and program.namespaces.table(module).never_bound:
            for name in step.name.split():
                if (number := program.namespaces.lazy_import(module, name)) is not None:
                    yield from self.loaded_by(module, program.modules.summary(module).steps[number])

    def callee(self, caller: str, step: Step) -> Definition | None:
        """The function that a CALL runs, if it has any steps."""
        found = self._program.namespaces.reached(caller, step)
        if not found or not found.name:
            return None
        self.called.add(found)
        return (
            found if found.name in self._program.modules.summary(found.module).functions else None
        )

    def successors(self, module: str) -> tuple[str, ...]:
        """The source files that it may load itself when it is imported."""
        if module not in self._successors:
            summary = self._program.modules.summary
            found: dict[str, None] = {}
            running = [Definition(module, "")]
            for holder, function in running:
                for step in summary(holder).steps_of(function):
                    if step.guard > k.MAYBE:
                        continue
                    if step.kind <= k.STAR:
                        found.update(dict.fromkeys(self.loaded_by(holder, step)))
                        if step.kind == k.FROM:
                            found.update(dict.fromkeys(self._loaded_lazily(holder, step)))
                    elif step.kind == k.CALL:
                        callee = self.callee(holder, step)
                        if callee and callee not in running:
                            running.append(callee)
            self._successors[module] = tuple(filter(is_source, found))
        return self._successors[module]

    def closure(self, starts: Iterable[str], without: str = "") -> Iterator[str]:
        """These modules and all that they load, nearest first."""
        found = [each for each in dict.fromkeys(starts) if each != without]
        seen = {*found, without}
        for module in found:
            yield module
            new = [each for each in self.successors(module) if each not in seen]
            found += new
            seen.update(new)

    def component(self, start: str) -> frozenset[str]:
        """The modules that it loads and that load it. Empty if it is in no cycle."""
        if start not in self._components:
            self._find_components(start)
        return self._components[start]

    def _find_components(self, start: str) -> None:
        """Tarjan's algorithm. A chain of imports can be longer than the stack is deep."""
        done, order, low = self._components, {start: 0}, {start: 0}
        stack, path = [start], [(start, iter(self.successors(start)), 0)]
        while path:
            module, remaining, base = path[-1]
            for other in remaining:
                if other in done:
                    continue
                if other not in order:
                    order[other] = low[other] = len(order)
                    path.append((other, iter(self.successors(other)), len(stack)))
                    stack.append(other)
                    break
                low[module] = min(low[module], order[other])
            else:
                path.pop()
                if low[module] == order[module]:
                    members, stack[base:] = stack[base:], []
                    is_cycle = len(members) > 1 or module in self.successors(module)
                    done.update(dict.fromkeys(members, frozenset(members if is_cycle else ())))
                else:
                    low[path[-1][0]] = min(low[path[-1][0]], low[module])
