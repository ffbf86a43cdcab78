"""`scope-ls explain`: the facts of a hover, in the terminal."""

import re
from argparse import Namespace
from functools import partial

from scope_ls.cli.arguments import configuration_from
from scope_ls.cli.terminal import printable
from scope_ls.engine.document import Document
from scope_ls.ide.hover import hover
from scope_ls.project.loader import open_file
from scope_ls.project.navigation.writers import writers_of
from scope_ls.project.problems import Problem

# As `check --format concise` writes a place. The path may hold colons of its own.
_LOCATION = re.compile(r"(.+?)(?::cell (\d{1,9}))?:(\d{1,9}):(\d{1,9}):?", re.DOTALL)


def run(arguments: Namespace) -> int:
    location = _LOCATION.fullmatch(arguments.location)
    if not location or not int(location[3]) or not int(location[4]):
        raise Problem(f"expected FILE:LINE:COL, counting from 1, but got '{arguments.location}'")
    path, line, column = location[1], int(location[3]), int(location[4])
    cell = int(location[2]) if location[2] else None
    configuration = configuration_from(arguments)
    analysis, notebook = open_file(path, configuration)
    module = analysis.module
    if module.options.is_notebook != (cell is not None):
        raise Problem(f"{path}: a place in a notebook, and only there, is 'FILE:cell N:LINE:COL'")
    lines = notebook.lines_of(cell) if notebook else range(1, len(module.source.lines) + 1)
    if line > len(lines):
        raise Problem(f"{arguments.location}: there is no line {line} of Python")

    writers = partial(writers_of, configuration.index, configuration.absolute(path))
    document = Document(module.source.text, module.options)
    found = hover(document, lines[line - 1], column - 1, writers)
    if not found:
        raise Problem(f"{arguments.location}: no variable or jump is there")
    text = notebook.reword(found.plain, cell) if notebook else found.plain
    print("\n  ".join(map(printable, text.split("\n"))))
    return 0
