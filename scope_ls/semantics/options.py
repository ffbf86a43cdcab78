"""All that an analysis depends on, apart from the text."""

from collections.abc import Mapping
from typing import NamedTuple

from scope_ls.semantics.modules.project import Project
from scope_ls.semantics.versions import RUNNING, Version


class Options(NamedTuple):
    target: Version = RUNNING
    builtins: frozenset[str] = frozenset()
    never_returns: frozenset[str] = frozenset()
    calls_at_once: frozenset[str] = frozenset()
    rules: frozenset[str] | None = None
    """The rules to run. None means those that are on by default."""
    severities: Mapping[str, str] = {}
    is_stub: bool = False
    is_package: bool = False
    """The file is an `__init__.py`."""
    is_notebook: bool = False
    """Cells run in any order, under IPython. A script with `# %%` lines is found from its text."""
    project: Project | None = None
