"""Showing what the fixes make of a file."""

import io
import os
import sys
from difflib import diff_bytes, unified_diff

from scope_ls.cli.terminal import Palette, printable
from scope_ls.project.files.contents import STDIN, read_bytes
from scope_ls.project.running.outcome import FixedFile

_STYLES = {"-": "removed", "+": "added", "@": "faint"}


def print_fixed(fixed: FixedFile | None) -> None:
    """Standard input, fixed or as it was."""
    data = fixed["after"].encode(fixed["encoding"]) if fixed else read_bytes(STDIN)
    sys.stdout.buffer.write(data)


def print_diff(path: str, fixed: FixedFile) -> None:
    """In the file's own bytes, for `git apply` or `patch -p1`; on a terminal, for reading."""
    before, after = (
        io.BytesIO(fixed[text].encode(fixed["encoding"])).readlines()
        for text in ("before", "after")
    )
    # A tab tells `patch` where a name with spaces ends.
    name = os.fsencode(path) + b"\t" * (" " in path)
    paint = Palette(sys.stdout).paint
    for line in diff_bytes(unified_diff, before, after, b"a/" + name, b"b/" + name):
        if sys.stdout.isatty():
            text = printable(line.decode(fixed["encoding"], "replace").rstrip().expandtabs())
            print(paint(_STYLES[text[0]], text) if text[:1] in _STYLES else text)
        else:
            ending = b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n"
            sys.stdout.buffer.write(line + ending)
