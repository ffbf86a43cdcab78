"""Applying fixes: to a text, and then to its file."""

import os
from bisect import bisect_left, insort
from collections.abc import Iterable

from scope_ls.project.problems import Problem
from scope_ls.project.reading import read_bytes
from scope_ls.project.reports import Repair
from scope_ls.project.writing import write_atomically
from scope_ls.rules.findings import Edit, Fix
from scope_ls.syntax.source import Source


def compatible_fixes(fixes: Iterable[Fix]) -> list[Fix]:
    """Each fix that touches no earlier one. So of two alike, only the first is taken."""
    chosen: list[Fix] = []
    edits: list[Edit] = []
    for fix in fixes:
        if not any(_touches(edit, edits) for edit in fix.edits):
            chosen.append(fix)
            for edit in fix.edits:
                insort(edits, edit)
    return chosen


def _touches(edit: Edit, chosen: list[Edit]) -> bool:
    index = bisect_left(chosen, edit)
    return any(
        other.span[:2] <= edit.span[2:] and edit.span[:2] <= other.span[2:]
        for other in chosen[max(index - 1, 0) : index + 1]
    )


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap. New lines end as the file's first line does."""
    source = Source(text)
    for span, new_text in sorted(edits, key=lambda edit: edit.span)[::-1]:
        source.edit(span, new_text.replace("\n", source.newline))
    return source.text


def write_repair(path: str, repair: Repair) -> None:
    """Raises a `Problem`, and leaves the file alone, unless it still is as it was checked."""
    before, after = (repair[text].encode(repair["encoding"]) for text in ("before", "after"))
    current = read_bytes(path) if os.path.isfile(path) else None
    if current == after:  # It was also checked under another name, through a link.
        return
    if current != before:
        raise Problem("not fixed: it changed while it was being checked")
    if not os.access(path, os.W_OK):
        raise Problem("not fixed: it is read-only")
    # Replacing it would split the link, and writing in place could leave half a file.
    if os.stat(path).st_nlink > 1:
        raise Problem("not fixed: it has other hard links, which would keep the old text")
    try:
        write_atomically(path, after)
    except OSError as error:
        raise Problem(f"not fixed: {error.strerror}") from error
