"""The command line, and the other ways in."""

import ast
import json
import shutil

from benchmarks.bench import BARE_PARSE, PROGRAMS, restrict_peers
from benchmarks.editing import MEDIUM, SMALL, first_diagnostics
from benchmarks.installing import corpus
from benchmarks.tables import US, Row, Target, beside

_CACHED = "cached"


def _figures(costs, field, scale=1):
    return {tool: scale * getattr(cost, field) for tool, cost in costs.items()}


def _project(bench, name):
    directory = corpus(bench.folder, name)
    restrict_peers(directory)
    package = max(directory.iterdir(), key=lambda path: len(list(path.rglob("*.py"))))
    lines = sum(path.read_bytes().count(b"\n") for path in package.rglob("*.py"))
    commands = {**bench.checkers(package.name), _CACHED: bench.check(package.name)}
    costs = bench.costs(commands, directory)
    cached = costs.pop(_CACHED)

    work = f"{name}, {lines:,} lines"
    wall, processor = _figures(costs, "wall"), _figures(costs, "processor")
    yield Row(f"{work}, no cache", "s", wall, beside(wall, "ty", 1 / 2))
    yield Row(f"{work}, processor", "s", processor, beside(processor, BARE_PARSE, 1.8))
    yield Row(f"{work}, only ours cached", "s", {**wall, US: cached.wall}, beside(wall, "ruff"))
    memory = _figures(costs, "megabytes")
    yield Row(f"{work}, largest process", "MB", memory, Target("under 100 MB", 100))


def django(bench):
    return _project(bench, "django")


def untuned(bench):
    return _project(bench, bench.untuned_project)


def across_files(bench):
    directory = corpus(bench.folder, "django")
    rules = (
        "circular-import,missing-module-name,submodule-not-imported,shadowed-module,stale-import"
    )
    without, file = "without the five rules", "django/db/models/query.py"
    for work, arguments in {
        "django, no cache": ("--no-cache", "django"),
        "one file of django, no cache": ("--no-cache", file),
        "one file of django, cached": (file,),
    }.items():
        commands = {
            US: bench.check(*arguments),
            without: bench.check(f"--ignore={rules}", *arguments),
        }
        # One cache would hold the results of each setting by turns.
        commands[without][:0] = shutil.which("env"), f"SCOPE_LS_CACHE_DIR={bench.scratch}"
        wall = _figures(bench.costs(commands, directory), "wall")
        yield Row(
            work, "s", wall, beside(wall, without, 1.1) if work.startswith("django") else None
        )


def one_file(bench):
    path = bench.write("small.py", bench.module("colorsys"))
    commands = {**bench.checkers(path, "ruff", "ty", "pyflakes"), _CACHED: bench.check(path)}
    wall = _figures(bench.costs(commands, runs=4 * bench.runs), "wall", 1000)
    cached = wall.pop(_CACHED)
    yield Row("one small file, no cache", "ms", wall, beside(wall, "pyflakes"))
    yield Row("one small file, by default", "ms", {**wall, US: cached}, beside(wall, "pyflakes"))


def other_uses(bench):
    """None has a target. Each stands beside the nearest thing without it."""
    package = corpus(bench.folder, "django") / "django" / "db"
    parse = bench.checkers(package, BARE_PARSE)[BARE_PARSE]
    notebooks = _notebooks(bench)
    uses = {
        "symbols as JSON, django.db": {
            US: [bench.ours / "scope-ls", "symbols", "--format=json", package],
            BARE_PARSE: parse,
        },
        "the Python API, django.db": {
            US: [bench.ours / "python", PROGRAMS / "use_api.py", package],
            BARE_PARSE: parse,
        },
        "flake8, django.db.backends": {
            US: [bench.ours / "flake8", package / "backends"],
            "without the plugin": [bench.theirs / "flake8", package / "backends"],
        },
        "100 notebooks": bench.checkers(notebooks, "ruff", "ty"),
    }
    for work, commands in uses.items():
        yield Row(work, "s", _figures(bench.costs(commands), "wall"))
    hosts = {US: [bench.ours / "pylsp"], "without the plugin": [bench.theirs / "pylsp"]}
    figures = first_diagnostics(bench, hosts, bench.write("edited.py", bench.module(MEDIUM)))
    yield Row("pylsp, start to first diagnostics", "ms", figures)


def _notebooks(bench):
    """Each has a cell of magics, and one for each statement of a real module."""
    text = bench.module(SMALL)
    lines = text.splitlines(keepends=True)
    sources = [["%matplotlib inline\n", "files = !ls\n"]]
    sources += [lines[node.lineno - 1 : node.end_lineno] for node in ast.parse(text).body]
    cell = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    cells = [{**cell, "source": source} for source in sources]
    notebook = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    for number in range(100):
        path = bench.write(f"notebooks/notebook{number}.ipynb", notebook)
    return path.parent
