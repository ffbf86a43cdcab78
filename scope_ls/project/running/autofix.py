"""Applying fixes: to a text, and then to its file."""

import os
from collections.abc import Callable

from scope_ls.engine.document import Document
from scope_ls.engine.fixes import applicable_together
from scope_ls.project.files.atomic import write_atomically
from scope_ls.project.files.contents import read_bytes
from scope_ls.project.loader import Opened
from scope_ls.project.problems import Problem
from scope_ls.project.running.baseline import Entry
from scope_ls.project.running.outcome import FixedFile
from scope_ls.project.visible import offered_fixes, visible_findings
from scope_ls.syntax.edits import apply_edits


def fixed_text(
    text: str, open_text: Callable[[str], Opened], baseline: list[Entry], grade: int
) -> tuple[str, int]:
    """The text with each finding's best fix applied, if it has this grade, and their number."""
    count, seen = 0, set()
    # One fix can stand in the way of another.
    while text not in seen:
        seen.add(text)
        opened = open_text(text)
        findings = visible_findings(opened.analysis, baseline)
        document = Document.taking_over(opened.analysis)
        offered = zip(findings, offered_fixes(opened, findings, document), strict=True)
        best = [(each, fixes[0]) for each, fixes in offered if fixes and fixes[0].grade <= grade]
        fixes = applicable_together(document, best)
        edits = [edit for fix in fixes for edit in fix.edits]
        text = opened.notebook.apply(edits) if opened.notebook else apply_edits(text, edits)
        count += len(fixes)
    return text, count


def write_fixed(path: str, fixed: FixedFile) -> None:
    """Raises a `Problem`, and leaves the file alone, unless it still is as it was checked."""
    before, after = (fixed[text].encode(fixed["encoding"]) for text in ("before", "after"))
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
