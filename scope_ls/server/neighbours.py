"""The files that might import an open one, which a rename must not break."""

import os
from collections.abc import Iterator
from contextlib import suppress

from scope_ls.ide.refactor.rename import Neighbours
from scope_ls.project.config.configuration import Configuration
from scope_ls.project.config.settings import Settings
from scope_ls.project.files.contents import is_notebook, read_text
from scope_ls.project.files.discovery import find_files
from scope_ls.project.notebooks.notebook import Notebook, NotebookError
from scope_ls.project.problems import Problem
from scope_ls.server.files import OpenFile, OpenNotebook
from scope_ls.server.workspace import Workspace


class _Unconfigured(Configuration):
    """A file that is excluded from checking can be broken all the same."""

    def settings_in(self, directory: str) -> Settings:
        return self.fallback


def neighbours(workspace: Workspace, file: OpenFile) -> Neighbours:
    """Those of its workspace folder, or of its directory if it is in none, and the open ones."""
    path = file.path
    if path is None or isinstance(file, OpenNotebook):
        return Neighbours("", tuple)
    directory, name = os.path.split(os.path.splitext(path)[0])
    top = workspace.settings.folder_holding(path) or directory

    def texts() -> Iterator[str]:
        on_disk = {other.path for other in find_files([top], _Unconfigured(base=top)).files}
        in_editor = {other.path for other in workspace.files.values() if other.path}
        for other in sorted((on_disk | in_editor) - {path}):
            with suppress(Problem):
                text = workspace.open_text(other)
                yield _code(other) if text is None else text

    return Neighbours(os.path.basename(directory) if name == "__init__" else name, texts)


def _code(path: str) -> str:
    text = read_text(path)
    with suppress(NotebookError):
        return Notebook.read(text).text if is_notebook(path) else text
    return text
