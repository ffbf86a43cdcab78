"""Small projects on disk, with a `$` where the cursor stands."""

import subprocess
import sys
from functools import partial
from textwrap import dedent

from scope_ls.engine.document import Document
from scope_ls.project.config.configuration import Configuration
from scope_ls.project.navigation.files import SourceFile
from scope_ls.project.navigation.reach import Reach
from scope_ls.project.navigation.rename import rename
from tests.ide.support import applied


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def reach_from(folder, name, index=None):
    index, path = index or Configuration(base=str(folder)).index, str(folder / name)
    options = index.configuration.options_for(path)._replace(project=partial(index.ask, path))
    document = Document((folder / name).read_bytes().decode(), options)
    return Reach(index, SourceFile(path, document, None), folders=[str(folder)])


def at_cursor(folder, files):
    """The reach, and the cursor's line and column."""
    (name,) = [name for name, text in files.items() if isinstance(text, str) and "$" in text]
    before = files[name].partition("$")[0].split("\n")
    write(folder, {**files, name: files[name].replace("$", "")})
    return reach_from(folder, name), len(before), len(before[-1])


def renamed(reach, line, column, new_name):
    """The new text of each file that changes."""
    return {
        reach.shown(file): applied(file.written.text, file.written_edits(edits))
        for file, edits in rename(reach, line, column, new_name).items()
    }


def files_in(text):
    """Each starts with a line such as `--- name.py`."""
    parts = [part.partition("\n") for part in dedent(text).split("\n--- ")[1:]]
    return {name: body.rstrip("\n") + "\n" for name, _, body in parts}


def output_of(folder):
    command = [sys.executable, "-BS", "main.py"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout
