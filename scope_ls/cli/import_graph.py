"""What the index knows of some modules' imports, as plain data to draw."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from scope_ls.project.config.configuration import Configuration
from scope_ls.project.index.graph import Graph
from scope_ls.project.index.layout import is_source
from scope_ls.project.index.program import Program
from scope_ls.project.index.replay import Failure, Site
from scope_ls.semantics.modules import project as queries
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.project import ImportCycle
from scope_ls.semantics.modules.summary import Step

TOP_LEVEL, CALL = "top-level", "call"
FUNCTION, LAZY, MAIN_GUARD, TYPE_CHECKING = "function", "lazy", "main-guard", "type-checking"
KINDS = (TOP_LEVEL, CALL, FUNCTION, LAZY, MAIN_GUARD, TYPE_CHECKING)
FAILING, HARMLESS = "failing", "harmless"

_DEFERRING_GUARDS = {k.LAZY: LAZY, k.MAIN: MAIN_GUARD, k.TYPING: TYPE_CHECKING}


class Import(NamedTuple):
    """All the imports of one module by another."""

    name: str
    path: str
    kinds: tuple[str, ...]
    deferred: bool
    """None of them runs when the importer is imported."""
    cycle: str | None


class Module(NamedTuple):
    name: str
    path: str
    outside: bool
    """It was not asked for, so only its imports within a failing cycle are listed."""
    imports: list[Import]


class FailingCycle(NamedTuple):
    path: str
    line: int
    raises: str
    module: str
    name: str
    """What `module` has not bound yet."""
    entry: str
    always_fails: bool
    chain: list[str]
    """The paths of the modules around the cycle."""


class ImportGraph(NamedTuple):
    modules: list[Module]
    failing_cycles: list[FailingCycle]


def import_graph(configuration: Configuration, paths: Sequence[str]) -> ImportGraph:
    """The imports of these files, and the whole of each failing cycle that runs through one."""
    return _Builder(configuration, paths).build()


class _DrawnGraph(Graph):
    """Without the edge from each module to its own packages, which are loaded before it.

    With it, every package that imports its submodules would look like a cycle.
    """

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.layout = program.layout

    def loaded_by(self, importer: str, step: Step) -> tuple[str, ...]:
        own, named = self.layout.home(importer).packages, self.named_by(importer, step)
        loaded = super().loaded_by(importer, step)
        return tuple(each for each in loaded if each in named or each not in own)

    def named_by(self, importer: str, step: Step) -> tuple[str, ...]:
        """The modules that an import is for, without the packages on the way to them."""
        found, loaded = (
            self.layout.resolve(importer, step.module),
            super().loaded_by(importer, step),
        )
        if not (found and found.module and loaded):
            return ()
        submodules = loaded[len(found.modules) :]
        takes_only_submodules = step.kind == k.FROM and len(submodules) == len(step.name.split())
        return submodules if takes_only_submodules else (found.module, *submodules)


class _Builder:
    def __init__(self, configuration: Configuration, paths: Sequence[str]) -> None:
        self._shown = configuration.relative
        self._index = configuration.index
        self._program = configuration.index.program
        self._graph = _DrawnGraph(self._program)
        self._chosen = dict.fromkeys(paths)
        self._kinds: dict[str, dict[str, set[str]]] = {path: defaultdict(set) for path in paths}
        """By importer, then by imported module."""
        self._failing: set[tuple[str, str]] = set()
        self._roots: dict[str, str] = {}
        """Where an import found each module, which settles its name in a namespace package."""

    def build(self) -> ImportGraph:
        for path in self._chosen:
            self._add_imports(path)
        cycles = list(self._failing_cycles())
        paths = set(self._kinds).union(*self._kinds.values())
        names = {p: self._program.layout.dotted_name(p, self._roots.get(p, "")) for p in paths}

        def in_order(path: str) -> tuple[str, str]:
            return names[path], path

        modules = [
            Module(
                names[path],
                self._shown(path),
                path not in self._chosen,
                [
                    self._import(path, each, names[each])
                    for each in sorted(self._kinds.get(path, ()), key=in_order)
                ],
            )
            for path in sorted(paths, key=in_order)
        ]
        return ImportGraph(modules, cycles)

    def _import(self, importer: str, imported: str, name: str) -> Import:
        kinds = self._kinds[importer][imported]
        is_deferred, cycle = kinds.isdisjoint((TOP_LEVEL, CALL)), None
        if (importer, imported) in self._failing:
            cycle = FAILING
        elif not is_deferred and imported in self._graph.component(importer):
            cycle = HARMLESS
        ordered = tuple(sorted(kinds, key=KINDS.index))
        return Import(name, self._shown(imported), ordered, is_deferred, cycle)

    def _add_imports(self, path: str) -> None:
        graph, layout, kinds = self._graph, self._program.layout, self._kinds[path]
        summary = self._program.modules.summary(path)
        steps = [(step, _DEFERRING_GUARDS.get(step.guard, TOP_LEVEL)) for step in summary.steps]
        steps += [(step, FUNCTION) for step in summary.uses]
        direct: set[str] = set()
        for step, kind in steps:
            if step.kind > k.STAR or not (loaded := graph.loaded_by(path, step)):
                continue
            for module in graph.named_by(path, step):
                kinds[module].add(kind)
            if kind == TOP_LEVEL:
                direct.update(loaded)
            if (found := layout.resolve(path, step.module)) and found.root:
                self._roots.update(dict.fromkeys(loaded, found.root))
        # A package on the way to a module is drawn only where it is part of a cycle.
        for module in direct & graph.component(path):
            kinds[module].add(TOP_LEVEL)
        called = set(graph.successors(path)) - direct
        on_the_way = {p for each in called for p in layout.home(each).packages if p != each}
        for module in called - (on_the_way - graph.component(path)):
            kinds[module].add(CALL)

    def _failing_cycles(self) -> Iterator[FailingCycle]:
        """Just those that `circular-import` reports: it leaves out what rests on a guess."""
        program = self._program
        sources = list(filter(is_source, self._chosen))
        for path in sorted(set(sources).union(*map(program.cycles.failing_through, sources))):
            failing = program.cycles.failing_in(path)
            for fault in self._index.ask(path, queries.faults.name) if failing else ():
                if not isinstance(fault, ImportCycle):
                    continue
                failure = failing[Site(path, fault.function, fault.number)].failure
                if self._chosen.keys().isdisjoint(site.module for site in failure.stack):
                    continue
                chain = self._chain(failure)
                self._mark(chain)
                summariser = program.modules.analysis(path).summariser
                yield FailingCycle(
                    self._shown(path),
                    summariser.place_of(fault.function, fault.number).span.line,
                    fault.raises,
                    fault.module,
                    fault.name,
                    fault.entry,
                    fault.always_fails,
                    list(map(self._shown, chain)),
                )

    def _chain(self, failure: Failure) -> list[str]:
        """From the module that is not ready, through those that it loads, and back to it."""
        running = [site.module for site in failure.stack if not site.function]
        submodule = self._program.layout.child(failure.module, failure.name)
        unready = [each for each in (submodule, failure.module) if each in running[:-1]]
        # After a star import it is the last module itself that lacks the name.
        unready += [each for each in running if each in self._graph.successors(running[-1])]
        if not (unready and unready[0]):
            return running
        return [*running[running.index(unready[0]) :], unready[0]]

    def _mark(self, chain: list[str]) -> None:
        for importer, imported in pairwise(chain):
            self._failing.add((importer, imported))
            kinds = self._kinds.setdefault(importer, defaultdict(set))[imported]
            if CALL not in kinds:
                kinds.add(TOP_LEVEL)
