"""From a path to an analysis under the project's settings."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from scope_ls.engine.analysis import Analysis
from scope_ls.project.config.configuration import Configuration
from scope_ls.project.files.contents import is_notebook, read_text
from scope_ls.project.index.recording import Recording
from scope_ls.project.interpreters import find_newer, is_unreadable, missing_message, needs_newer
from scope_ls.project.problems import NewerPythonFound, Problem, Unparsable
from scope_ls.project.running.memory import tidy
from scope_ls.semantics.modules.project import Project
from scope_ls.syntax.source import Source

if TYPE_CHECKING:
    from scope_ls.project.notebooks.notebook import Notebook


class Opened(NamedTuple):
    analysis: Analysis
    notebook: Notebook | None
    """The way from the analysed text back to what the user wrote, where the two differ."""


def open_file(path: str, configuration: Configuration) -> Opened:
    """For a command. Raises a `Problem` that names the file, or `NewerPythonFound`."""
    tidy()
    configuration.settings_for(path)  # A problem with the settings names their file, not this one.
    try:
        opened = open_in_project(read_text(path), path, configuration)
        module = opened.analysis.module
        target = module.options.target
        if needs_newer(module) and (interpreter := find_newer(target, configuration.python)):
            raise NewerPythonFound(interpreter)
        if is_unreadable(module):
            raise Problem(missing_message(target))
    except Problem as problem:
        raise Problem(f"{configuration.relative(path)}: {problem}") from problem
    return opened


def open_text(
    text: str, path: str, configuration: Configuration, project: Project | None = None
) -> Opened:
    """Analyse a file's text. Raises `Unparsable` for a notebook that is not one."""
    code, notebook = python_of(text, path)
    options = configuration.options_for(path)._replace(project=project)
    return Opened(Analysis.of(code, options), notebook)


def open_in_project(text: str, path: str, configuration: Configuration) -> Opened:
    """Likewise, and the index takes this text for the file's from now on."""
    path, index = configuration.absolute(path), configuration.index
    opened = open_text(text, path, configuration, Recording(partial(index.ask, path)))
    index.take_text(path, opened.analysis.summariser.summary, opened.analysis.module.source.text)
    return opened


def python_of(text: str, path: str) -> tuple[str, Notebook | None]:
    notebook = _notebook(text) if is_notebook(path) else _script_with_magics(text)
    return notebook.text if notebook else text, notebook


def _notebook(text: str) -> Notebook:
    from scope_ls.project.notebooks.notebook import Notebook, NotebookError

    try:
        return Notebook.read(text)
    except NotebookError as error:
        raise Unparsable(error.finding.message, error.finding.span) from error


def _script_with_magics(text: str) -> Notebook | None:
    if "%%" not in text or not Source(text).has_cells:
        return None
    from scope_ls.project.notebooks.notebook import Notebook

    return Notebook.of_script(text)
