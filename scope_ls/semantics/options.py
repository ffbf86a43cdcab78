"""All that an analysis depends on, apart from the text."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from scope_ls.semantics.versions import RUNNING, Version

StarResolver = Callable[[str, int], frozenset[str] | None]
"""Given a star import's module and its number of dots: the names it binds, or None if unknown."""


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
    resolve_star: StarResolver | None = None
