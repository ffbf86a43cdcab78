"""What a pyproject.toml says to us."""

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from scope_ls.project.files.contents import read_bytes
from scope_ls.project.problems import Problem
from scope_ls.semantics.versions import VERSIONS, Version

PYPROJECT = "pyproject.toml"


class Pyproject(NamedTuple):
    table: Mapping[str, object] | None
    """`[tool.scope-ls]`."""
    lowest_version: Version | None


def read_pyproject(path: str) -> Pyproject | None:
    """None for a broken file that is no business of ours, such as a template or a fixture."""
    import tomllib

    data = read_bytes(path)
    try:
        document = tomllib.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        if b"scope-ls" not in data and nearest_project(os.path.dirname(os.path.dirname(path))):
            return None
        cause = "it is not UTF-8" if isinstance(error, UnicodeError) else error
        raise Problem(f"not valid TOML: {cause}") from error
    if _lookup(document, "tool", "scope_ls") is not None:
        raise Problem("unknown table [tool.scope_ls]; did you mean [tool.scope-ls]?")
    table = _lookup(document, "tool", "scope-ls")
    if table is not None and not isinstance(table, dict):
        raise Problem("tool.scope-ls must be a table")
    required = _lookup(document, "project", "requires-python")
    return Pyproject(table, lowest_version(required) if isinstance(required, str) else None)


def _lookup(document: Mapping[str, object], table: str, key: str) -> object:
    section = document.get(table)
    return section.get(key) if isinstance(section, dict) else None


def nearest_project(directory: str) -> str | None:
    """This directory or the nearest above it that has a pyproject.toml."""
    if os.path.isfile(os.path.join(directory, PYPROJECT)):
        return directory
    parent = os.path.dirname(directory)
    return None if parent == directory else nearest_project(parent)


def lowest_version(requires_python: str) -> Version | None:
    """The lowest version that we support and these specifiers allow, or the nearest to that.

    `packaging` cannot say whether any release of a minor version is allowed, and is slow to import.
    """
    clauses = re.findall(r"([<>=!~]=*)\s*v?(\d+)(?:\.(\d+))?(\.\*)?", requires_python)
    if not clauses:
        return None
    floor, excluded = (0, 0), set()
    for operator, major, minor, wildcard in clauses:
        version = (int(major), int(minor or 0))
        if operator[0] in ">=~":
            floor = max(floor, version)
        elif operator == "!=" and wildcard:
            excluded.add(version)
    allowed = [
        version for version in VERSIONS.values() if version >= floor and version not in excluded
    ]
    return min(allowed, default=max(VERSIONS.values()))
