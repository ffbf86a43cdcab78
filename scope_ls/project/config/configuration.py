"""Which settings hold for which file. The checker, the server and the plugins all ask here."""

import os
from collections.abc import Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING

from scope_ls.project.config.hosts import injected_names
from scope_ls.project.config.pyproject import PYPROJECT, read_pyproject
from scope_ls.project.config.settings import ALL, DEFAULT, Settings
from scope_ls.project.files.contents import is_notebook
from scope_ls.project.files.paths import relative_path
from scope_ls.project.interpreters import active_prefix, first_version
from scope_ls.project.problems import Problem
from scope_ls.project.running.baseline import Baseline, Entry
from scope_ls.rules import default_rules, rule_names
from scope_ls.semantics.options import Options

if TYPE_CHECKING:
    from scope_ls.project.index.index import Index


class Configuration:
    """The settings of every file, as they were when first asked: make a new one to read again.

    `overrides` are flags or editor settings, by their names in `[tool.scope-ls]`. Relative paths,
    there and in calls, count from `base`. Bad settings raise a `Problem`, here and in any method.
    """

    def __init__(
        self,
        overrides: Mapping[str, object] | None = None,
        base: str = ".",
        python: str | None = None,
    ) -> None:
        self.python = python
        """The interpreter that the user named. A project's files never name one."""
        self.overrides = dict(overrides or {})
        self.base = os.path.abspath(base)
        self.fallback = Settings(self.base).updated(self.overrides, self.base)
        """The settings where there is no pyproject.toml."""
        self.walked: dict[str, list[str]] = {}
        """The files to check under each directory that has been searched."""
        self._written: dict[str, Settings] = {}
        self._settings: dict[str, Settings] = {}
        self._baselines: dict[str, Baseline] = {}

    @cached_property
    def environment(self) -> str:
        """The directory of the active environment."""
        return active_prefix(self.python)

    @cached_property
    def index(self) -> "Index":
        from scope_ls.project.index.index import Index

        return Index(self)

    @property
    def has_index(self) -> bool:
        return "index" in vars(self)

    @property
    def pyprojects(self) -> list[str]:
        """Every place where one has been looked for."""
        return [os.path.join(directory, PYPROJECT) for directory in self._written]

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.base, path))

    def relative(self, path: str) -> str:
        """A path as it is shown: from `base`, with forward slashes."""
        return relative_path(path, self.base)

    def settings_for(self, path: str) -> Settings:
        return self.settings_in(os.path.dirname(self.absolute(path)))

    def settings_in(self, directory: str) -> Settings:
        """For the files of a directory, which is given as an absolute path."""
        written = self._written_in(directory)
        if written is _UNWRITTEN:
            return self.fallback
        if written.root not in self._settings:
            self._settings[written.root] = written.updated(self.overrides, self.base)
        return self._settings[written.root]

    def settings_or_defaults(self, directory: str) -> Settings:
        """For a module that is only imported, whose bad settings are not the importer's problem."""
        try:
            return self.settings_in(directory)
        except Problem:
            return self.fallback

    def _written_in(self, directory: str) -> Settings:
        """What the pyproject.toml files say. One without our table inherits the next one up's."""
        if directory not in self._written:
            self._written[directory] = self._read(directory)
        return self._written[directory]

    def _read(self, directory: str) -> Settings:
        path, parent = os.path.join(directory, PYPROJECT), os.path.dirname(directory)
        try:
            pyproject = read_pyproject(path) if os.path.isfile(path) else None
            if pyproject and pyproject.table is not None:
                defaults = Settings(directory, pyproject.lowest_version or first_version())
                return defaults.updated(pyproject.table, directory)
        except Problem as problem:
            raise Problem(f"{self.relative(path)}: {problem}") from None
        above = _UNWRITTEN if parent == directory else self._written_in(parent)
        if pyproject is None:
            return above
        version = pyproject.lowest_version or above.target_version
        return above._replace(root=directory, target_version=version)

    def options_for(self, path: str, is_forgiving: bool = False) -> Options:
        """How to analyse this file, which need not exist."""
        path = self.absolute(path)
        settings_in = self.settings_or_defaults if is_forgiving else self.settings_in
        settings = settings_in(os.path.dirname(path))
        stem, suffix = os.path.splitext(os.path.basename(path).lower())
        return Options(
            target=settings.target_version,
            builtins=frozenset((*settings.builtins_in(path), *injected_names(path))),
            never_returns=frozenset(settings.never_returns),
            calls_at_once=frozenset(settings.calls_at_once),
            rules=_chosen_rules(settings.select, settings.ignored_in(path)),
            severities=dict(settings.severity),
            is_stub=suffix == ".pyi",
            is_package=stem == "__init__",
            is_notebook=is_notebook(path),
        )

    def rules_for(self, path: str) -> frozenset[str]:
        """The rules that run on this file."""
        settings = self.settings_for(path)
        rules = _chosen_rules(settings.select, settings.ignored_in(self.absolute(path)))
        return default_rules() if rules is None else rules

    def is_excluded(self, path: str) -> bool:
        """Whether `exclude` names this path or a directory that holds it."""
        path = self.absolute(path)
        directory, name = os.path.split(path)
        if not name:
            return False
        return self.is_excluded(directory) or self.settings_in(directory).excludes(
            path, name, os.path.isdir(path)
        )

    def baseline_for(self, path: str) -> list[Entry]:
        """The findings that the baseline records for this file."""
        file = self.settings_for(path).baseline
        if file is None:
            return []
        if file not in self._baselines:
            try:
                self._baselines[file] = Baseline.read(file)
            except Problem as problem:
                raise Problem(f"baseline {self.relative(file)}: {problem}") from None
        return self._baselines[file].entries_for(self.absolute(path))


_UNWRITTEN = Settings("")


@cache
def _chosen_rules(selected: tuple[str, ...], ignored: tuple[str, ...]) -> frozenset[str] | None:
    """None for the defaults, which can then stay unimported until a file needs one."""
    is_default = selected == (DEFAULT,) and not ignored
    return None if is_default else _expand(selected) - _expand(ignored)


def _expand(names: tuple[str, ...]) -> frozenset[str]:
    if ALL in names:
        return frozenset(rule_names())
    rules = frozenset(names)
    return rules - {DEFAULT} | default_rules() if DEFAULT in rules else rules
