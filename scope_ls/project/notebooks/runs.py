"""`%run`, written as a star import of a module whose name spells the file's."""

import os
import re

from scope_ls.project.files.contents import is_notebook

_PREFIX = "__run__._"
_PLAIN_RUN = re.compile(
    r"""%run\s+(?:-[ine]\s+)*(?:"([^"${]+)"|'([^'${]+)'|([^\s"'${*-][^\s${*]*))(?:\s|$)"""
)


def import_for(command: str) -> str | None:
    """None unless the magic is a `%run` of a file that it names outright."""
    match = _PLAIN_RUN.match(command)
    name = match and next(filter(None, match.groups()))
    return f"from {_PREFIX}{name.encode(errors='replace').hex()} import *" if name else None


def file_run_by(importer: str, module: str) -> str | None:
    """The path, if the module stands for a `%run` in the importer."""
    if not re.fullmatch(rf"{re.escape(_PREFIX)}(?:[0-9a-f]{{2}})+", module):
        return None
    name = bytes.fromhex(module.removeprefix(_PREFIX)).decode(errors="replace")
    path = os.path.normpath(os.path.join(os.path.dirname(importer), name))
    return path if is_notebook(path) or path.endswith(".py") else f"{path}.py"
