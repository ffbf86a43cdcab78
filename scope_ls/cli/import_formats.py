"""An import graph as a tree, as JSON and as a Mermaid flowchart."""

import json
from collections import Counter
from collections.abc import Callable, Iterator

from scope_ls.cli import import_graph as g
from scope_ls.cli.import_graph import FailingCycle, Import, ImportGraph
from scope_ls.cli.mermaid import label
from scope_ls.cli.terminal import Palette, printable

_WORDS = {
    g.CALL: "through a call",
    g.FUNCTION: "in a function",
    g.LAZY: "lazy",
    g.MAIN_GUARD: "main guard",
    g.TYPE_CHECKING: "TYPE_CHECKING",
}
_RED = "#d1242f"


def _titles(graph: ImportGraph) -> dict[str, str]:
    """By path: the module's name, or its path where several have that name."""
    counts = Counter(module.name for module in graph.modules)
    return {each.path: each.name if counts[each.name] == 1 else each.path for each in graph.modules}


def _note(edge: Import) -> str:
    """Beside an import that runs at once, the deferred ones change nothing."""
    kinds = edge.kinds if edge.deferred else edge.kinds[:1]
    words = [_WORDS[kind] for kind in kinds if kind in _WORDS]
    return ", ".join([*words, f"{edge.cycle} cycle"] if edge.cycle else words)


def _tree(graph: ImportGraph, palette: Palette) -> Iterator[str]:
    titles = {path: printable(title) for path, title in _titles(graph).items()}
    for module in graph.modules:
        if module.outside and not module.imports:
            continue
        place = f"({printable(module.path)}{', outside' if module.outside else ''})"
        yield f"{palette.paint('strong', printable(module.name))} {palette.paint('faint', place)}"
        width = max((len(titles[edge.path]) for edge in module.imports), default=0)
        for edge in module.imports:
            arrow, title = "..>" if edge.deferred else "-->", titles[edge.path]
            if note := _note(edge):
                style = "error" if edge.cycle == g.FAILING else "faint"
                title = f"{title:<{width}}  {palette.paint(style, note)}"
            yield f"  {arrow} {title}"
    for cycle in graph.failing_cycles:
        chain = " --> ".join(titles[path] for path in cycle.chain)
        yield ""
        yield f"{palette.paint('error', 'failing cycle')}: {chain}"
        yield f"  {printable(_failure(cycle))}"


def _failure(cycle: FailingCycle) -> str:
    when = "in any order" if cycle.always_fails else f"if {cycle.entry} is imported first"
    unready = f"{cycle.module}.{cycle.name} is not bound yet"
    return f"{cycle.path}:{cycle.line}: {cycle.raises} {when}: {unready}"


def _json(graph: ImportGraph, palette: Palette) -> Iterator[str]:
    modules = [
        module._asdict() | {"imports": [edge._asdict() for edge in module.imports]}
        for module in graph.modules
    ]
    cycles = [cycle._asdict() for cycle in graph.failing_cycles]
    yield json.dumps({"modules": modules, "failing_cycles": cycles}, indent=2)


def _mermaid(graph: ImportGraph, palette: Palette) -> Iterator[str]:
    """A box for each module, with the lines at which it raises. A deferred import is dotted."""
    yield "flowchart TD"
    titles = _titles(graph)
    nodes = {path: f"m{number}" for number, path in enumerate(titles)}
    raising: dict[str, list[str]] = {}
    for cycle in graph.failing_cycles:
        raising.setdefault(cycle.path, []).append(f"line {cycle.line}: {label(cycle.raises)}")
    for module in graph.modules:
        text = "<br/>".join([label(titles[module.path]), *raising.get(module.path, ())])
        shape = f'(["{text}"])' if module.outside else f'["{text}"]'
        yield f"    {nodes[module.path]}{shape}"
    edges = [(module.path, edge) for module in graph.modules for edge in module.imports]
    for importer, edge in edges:
        arrow = "==>" if edge.cycle == g.FAILING else "-.->" if edge.deferred else "-->"
        text = f'|"{note}"|' if (note := _note(edge)) else ""
        yield f"    {nodes[importer]} {arrow}{text} {nodes[edge.path]}"
    if failing := [str(n) for n, (_, edge) in enumerate(edges) if edge.cycle == g.FAILING]:
        yield f"    linkStyle {','.join(failing)} stroke:{_RED}"
    for path in raising:
        yield f"    style {nodes[path]} stroke:{_RED},stroke-width:2px"


FORMATS: dict[str, Callable[[ImportGraph, Palette], Iterator[str]]] = {
    "tree": _tree,
    "json": _json,
    "mermaid": _mermaid,
}
