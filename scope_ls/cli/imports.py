"""`scope-ls imports`: the import graph of a project, or of a part of it."""

import sys
from argparse import Namespace

from scope_ls.cli.arguments import configuration_from
from scope_ls.cli.import_formats import FORMATS
from scope_ls.cli.import_graph import import_graph
from scope_ls.cli.terminal import Palette, ProgressBar, complain
from scope_ls.project.config.configuration import Configuration
from scope_ls.project.files.contents import STDIN
from scope_ls.project.files.discovery import File, find_files
from scope_ls.project.problems import Problem
from scope_ls.project.running.cache import Cache
from scope_ls.project.running.outcome import Outcome
from scope_ls.project.running.scheduler import check_files
from scope_ls.project.running.task import Task
from scope_ls.rules.findings import SYNTAX_ERROR


def run(arguments: Namespace) -> int:
    """The status is 1 if part of a file does not parse, and 2 if a file cannot be read."""
    if STDIN in arguments.paths:
        raise Problem("standard input has no place in an import graph: name files or directories")
    configuration = configuration_from(arguments)
    cache = Cache(configuration)
    files, problems = find_files(
        arguments.paths or ["."], configuration, lister=cache.list_directory
    )
    outcomes = _summarise(files, configuration, cache)
    # A stub never runs.
    outcomes = {path: each for path, each in outcomes.items() if not path.endswith(".pyi")}
    graph = import_graph(configuration, sorted(outcomes))
    if outcomes or not problems:
        for line in FORMATS[arguments.format](graph, Palette(sys.stdout)):
            print(line)
    sys.stdout.flush()

    unparsed: list[str] = []
    for path, outcome in sorted(outcomes.items()):
        shown = configuration.relative(path)
        if "problems" in outcome:
            problems += [f"{shown}: {problem}" for problem in outcome["problems"]]
        elif reason := _syntax_error(path, outcome, configuration):
            unparsed.append(f"{shown}: {reason}; some of its imports may be missing")
    cache.save()
    for message in unparsed + problems:
        complain(message)
    return 2 if problems else 1 if unparsed else 0


def _summarise(files: list[File], configuration: Configuration, cache: Cache) -> dict[str, Outcome]:
    """A check makes the summaries in workers, and leaves them in the cache for the next run."""
    task = Task(configuration.overrides, configuration.base, configuration.python)
    bar = ProgressBar(sys.stderr)
    try:
        outcomes = check_files(files, task, configuration, cache, None, bar.update)
    finally:
        bar.erase()
    configuration.index.modules.store = cache
    return outcomes


def _syntax_error(path: str, outcome: Outcome, configuration: Configuration) -> str | None:
    for report in outcome.get("reports", ()):
        if report["rule"] == SYNTAX_ERROR:
            cell = f"cell {report['cell']}, " if "cell" in report else ""
            return f"{cell}line {report['line']}: {report['message']}"
    modules = configuration.index.modules
    # The settings may hide the finding, and a summary speaks only for the top level.
    may_be_hidden = "baselined" in outcome or SYNTAX_ERROR not in configuration.rules_for(path)
    is_broken = modules.summary(path).is_broken or (
        may_be_hidden and any(unit.broken for unit in modules.analysis(path).module.units)
    )
    return "does not parse" if is_broken else None
