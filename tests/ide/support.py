"""Programs with a `$` where the cursor stands."""

import sysconfig
from pathlib import Path
from textwrap import dedent

from scope_ls.engine.document import Document
from scope_ls.semantics.options import Options
from scope_ls.syntax.source import Source


def opened(text, **options):
    return Document(dedent(text).lstrip("\n"), Options(**options))


def at_cursor(text, **options):
    """The document, and the cursor's line and column."""
    text = dedent(text).lstrip("\n")
    before = text[: text.index("$")].split("\n")
    return opened(text.replace("$", ""), **options), len(before), len(before[-1])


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
