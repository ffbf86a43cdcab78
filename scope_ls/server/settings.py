"""The editor's settings, laid over each project's by the code that the checker uses."""

import os
from collections.abc import Callable, Iterator, Mapping

from pygls.uris import to_fs_path

from scope_ls.project.config.configuration import Configuration
from scope_ls.project.config.pyproject import PYPROJECT
from scope_ls.project.config.settings import SETTING_NAMES, Settings
from scope_ls.project.problems import Problem
from scope_ls.project.running.baseline import Entry
from scope_ls.server.transport import Json

SECTION = "scope-ls"

_EDITOR_ONLY: dict[str, type] = {"diagnostics": str, "inlay-hints": bool, "python": str}
_DIAGNOSTICS = ("workspace", "open-files")


def our_section(settings: object) -> Json | None:
    """Some clients send all their settings, and some only ours. None if ours are not there."""
    if not isinstance(settings, dict):
        return None
    if SECTION in settings:
        section = settings[SECTION]
        # Lua cannot tell an empty table from an empty list.
        return section if isinstance(section, dict) else {}
    is_ours = any(name in settings for name in SETTING_NAMES) or any(
        isinstance(settings.get(name), kind) for name, kind in _EDITOR_ONLY.items()
    )
    return settings if is_ours else None


def path_of(uri: str) -> str | None:
    try:
        path = to_fs_path(uri)
    except ValueError:
        return None
    return os.path.abspath(path) if path and "\0" not in path else None


class EditorSettings:
    """A bad setting is shown once, for as long as it stays bad, and the rest goes on."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self.values: Json = {}
        self.folders: list[str] = []
        self.problems: set[str] = set()
        self._show = show
        self._earlier_problems: set[str] = set()
        self._configurations: dict[str, Configuration] = {}

    @property
    def has_inlay_hints(self) -> bool:
        return self.values.get("inlay-hints") is not False

    @property
    def shows_closed_files(self) -> bool:
        return self.values.get("diagnostics") != "open-files"

    @property
    def python(self) -> str | None:
        python = self.values.get("python")
        if not (python and isinstance(python, str)):
            return None
        python = os.path.expanduser(python)
        return os.path.join(self._first_folder, python) if os.path.dirname(python) else python

    @property
    def _first_folder(self) -> str:
        return self.folders[0] if self.folders else os.getcwd()

    def folder_holding(self, path: str) -> str | None:
        """The innermost, if several do."""
        holders = [folder for folder in self.folders if path.startswith(os.path.join(folder, ""))]
        return max(holders, key=len, default=None)

    def configuration(self, path: str | None) -> Configuration:
        return self.of_folder((path and self.folder_holding(path)) or self._first_folder)

    def configurations(self) -> list[Configuration]:
        """One for each folder, or one for no folder."""
        return [self.of_folder(folder) for folder in self.folders or [self._first_folder]]

    def of_folder(self, folder: str) -> Configuration:
        if folder not in self._configurations:
            overrides = dict(self._overrides(folder))
            self._configurations[folder] = _Forgiving(
                overrides, folder, self.python, self._complain
            )
        return self._configurations[folder]

    def read_again(self) -> None:
        self._earlier_problems, self.problems = self.problems, set()
        self._configurations.clear()

    def _overrides(self, folder: str) -> Iterator[tuple[str, object]]:
        for name, value in self.values.items():
            if name == "diagnostics" and isinstance(value, str) and value not in _DIAGNOSTICS:
                self._complain(
                    f"editor settings: diagnostics: expected one of {_DIAGNOSTICS}, not {value!r}"
                )
            if value is None or isinstance(value, _EDITOR_ONLY.get(name, ())):
                continue
            try:
                if name in _EDITOR_ONLY:
                    raise Problem(
                        f"{name}: expected a {_EDITOR_ONLY[name].__name__}, not {value!r}"
                    )
                Settings(folder).updated({name: value}, folder)
            except Problem as problem:
                self._complain(f"editor settings: {problem}")
            else:
                yield name, value

    def _complain(self, message: str) -> None:
        if message not in self.problems and message not in self._earlier_problems:
            self._show(message)
        self.problems.add(message)


class _Forgiving(Configuration):
    """Goes on without a pyproject.toml or a baseline that cannot be used."""

    def __init__(
        self,
        overrides: Mapping[str, object],
        base: str,
        python: str | None,
        complain: Callable[[str], None],
    ) -> None:
        super().__init__(overrides, base, python)
        self._complain = complain

    def settings_in(self, directory: str) -> Settings:
        try:
            return super().settings_in(directory)
        except Problem as problem:
            self._complain(str(problem))
            return self.fallback

    def baseline_for(self, path: str) -> list[Entry]:
        try:
            return super().baseline_for(path)
        except Problem as problem:
            self._complain(str(problem))
            return []


def pyprojects_above(path: str) -> Iterator[str]:
    """Every place where one would bear on this file."""
    while path != (path := os.path.dirname(path)):
        yield os.path.join(path, PYPROJECT)
