"""Programs with a `$` where the cursor stands."""

import sysconfig
import tempfile
from pathlib import Path
from textwrap import dedent

from scope_ls.engine.document import Document
from scope_ls.project.config.configuration import Configuration
from scope_ls.project.navigation import rename as renaming
from scope_ls.project.navigation.files import SourceFile
from scope_ls.project.navigation.reach import Reach
from scope_ls.semantics.options import Options
from scope_ls.syntax.source import Source


def opened(text, **options):
    return Document(dedent(text).lstrip("\n"), Options(**options))


def at_cursor(text, **options):
    """The document, and the cursor's line and column."""
    text = dedent(text).lstrip("\n")
    before = text[: text.index("$")].split("\n")
    return opened(text.replace("$", ""), **options), len(before), len(before[-1])


def _alone(document):
    """A project with no other file."""
    with tempfile.TemporaryDirectory() as folder:
        origin = SourceFile(str(Path(folder, "shapes.py")), document, None)
        return Reach(Configuration(base=folder).index, origin, folders=[folder])


def prepare_rename(document, line, column):
    return renaming.prepare_rename(_alone(document), line, column)


def rename(document, line, column, new_name):
    reach = _alone(document)
    edits = renaming.rename(reach, line, column, new_name)
    return None if edits is None else edits.get(reach.origin, [])


def applied(text, edits):
    source = Source(text)
    for edit in reversed(edits):
        source.edit(*edit)
    return source.text


def library_text(name):
    return Path(sysconfig.get_path("stdlib"), name).read_text(encoding="utf-8")


def patched(data, delta):
    """What a client holds after a token delta."""
    data = list(data)
    for start, delete_count, inserted in reversed(delta.edits):
        data[start : start + delete_count] = inserted
    return data


def decoded(data):
    """The line from 1, column, length and modifier bits of each token."""
    line, column = 1, 0
    for index in range(0, len(data), 5):
        down, right, length, _, modifiers = data[index : index + 5]
        line, column = line + down, right if down else column + right
        yield line, column, length, modifiers
