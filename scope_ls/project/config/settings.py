"""The settings, and how a table from pyproject.toml, the flags or the editor changes them."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from scope_ls.project.config.patterns import Patterns
from scope_ls.project.interpreters import first_version
from scope_ls.project.problems import Problem
from scope_ls.rules import rule_names
from scope_ls.rules.findings import ERROR, SEVERITIES
from scope_ls.semantics.versions import VERSIONS, Version

ALL, DEFAULT = "all", "default"


class Settings(NamedTuple):
    root: str
    """The directory of the nearest pyproject.toml, else where the command or editor started."""
    target_version: Version = first_version()
    select: tuple[str, ...] = (DEFAULT,)
    ignore: tuple[str, ...] = ()
    exclude: tuple[Patterns, ...] = ()
    per_file_ignores: tuple[tuple[Patterns, tuple[str, ...]], ...] = ()
    severity: tuple[tuple[str, str], ...] = ()
    fail_on: str = ERROR
    builtins: tuple[str, ...] = ()
    per_file_builtins: tuple[tuple[Patterns, tuple[str, ...]], ...] = ()
    source_roots: tuple[str, ...] = ()
    never_returns: tuple[str, ...] = ()
    calls_at_once: tuple[str, ...] = ()
    baseline: str | None = None

    def updated(self, table: Mapping[str, object], directory: str) -> "Settings":
        """Apply a table whose paths count from `directory`. Anything amiss is a `Problem`.

        Lists and tables add to what is there, apart from `select`, which starts afresh.
        """
        changes: dict[str, Any] = {}
        for key, value in table.items():
            read = _READERS[_one_of(key, _READERS, "setting")]
            try:
                changes[key.replace("-", "_")] = read(value, directory)
            except Problem as problem:
                raise Problem(f"{key}: {problem}") from None
        ignore = tuple(rule for rule in self.ignore if rule not in changes.get("select", ()))
        settings = self._replace(ignore=ignore)
        for field in changes.keys() - {"target_version", "select", "fail_on", "baseline"}:
            changes[field] = getattr(settings, field) + changes[field]
        return settings._replace(**changes)

    def ignored_in(self, path: str) -> tuple[str, ...]:
        """The rules that are off for this file, whatever is selected."""
        ignored = self.ignore
        for patterns, rules in self.per_file_ignores:
            if patterns.covers(path):
                ignored += rules
        return ignored

    def builtins_in(self, path: str) -> tuple[str, ...]:
        covering = (names for patterns, names in self.per_file_builtins if patterns.covers(path))
        return sum(covering, self.builtins)

    def excludes(self, path: str, name: str, is_directory: bool) -> bool:
        """Whether `exclude` names this very entry of a directory."""
        return any(patterns.verdict(path, name, is_directory) for patterns in self.exclude)


def _one_of(value: object, known: Iterable[str], what: str) -> str:
    known = list(known)
    if isinstance(value, str) and value in known:
        return value
    if len(known) <= len(VERSIONS):
        choices = ", ".join(f'"{choice}"' for choice in known)
        raise Problem(f"unknown {what} {value!r}; choose from {choices}")
    from difflib import get_close_matches

    (nearest,) = get_close_matches(str(value).lower(), known, n=1, cutoff=0)
    raise Problem(f"unknown {what} {value!r}; did you mean {nearest!r}?")


def known_rule(name: object) -> str:
    """The name of a rule, or a `Problem` that names the nearest."""
    return _one_of(name, rule_names(), "rule")


def _strings(value: object) -> tuple[str, ...]:
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return tuple(value)
    raise Problem(f"expected a list of strings, not {value!r}")


def _table(value: object) -> Mapping[str, object]:
    # Lua cannot tell an empty table from an empty list.
    if isinstance(value, Mapping) or value == []:
        return dict(value)
    raise Problem(f"expected a table, not {value!r}")


def _rules(value: object) -> tuple[str, ...]:
    return tuple(
        name.lower() if name.lower() in (ALL, DEFAULT) else known_rule(name)
        for name in _strings(value)
    )


def _names(value: object) -> tuple[str, ...]:
    for name in (names := _strings(value)):
        if not all(part.isidentifier() for part in name.split(".")):
            raise Problem(f"{name!r} is not a name")
    return names


def _severity(value: object) -> str:
    return _one_of(value, SEVERITIES, "severity")


def _path(value: object, directory: str) -> str | None:
    if not isinstance(value, str) or "\0" in value:
        raise Problem(f"expected a path, not {value!r}")
    return os.path.normpath(os.path.join(directory, value)) if value else None


def _patterns(globs: Iterable[str], directory: str) -> Patterns:
    """People also write paths here as they would in a shell."""
    lines = []
    for glob in globs:
        glob = glob.removeprefix(directory) if glob.startswith(directory + os.sep) else glob
        glob = glob.replace(os.sep, "/")
        lines.append(glob[1:] if glob.startswith("./") else glob)
    return Patterns(directory, lines)


_READERS: dict[str, Callable[[object, str], object]] = {
    "target-version": lambda value, _: VERSIONS[_one_of(value, VERSIONS, "version")],
    "select": lambda value, _: _rules(value),
    "ignore": lambda value, _: _rules(value),
    "exclude": lambda value, directory: (_patterns(_strings(value), directory),),
    "per-file-ignores": lambda value, directory: tuple(
        (_patterns([glob], directory), _rules(rules)) for glob, rules in _table(value).items()
    ),
    "severity": lambda value, _: tuple(
        (known_rule(rule), _severity(severity)) for rule, severity in _table(value).items()
    ),
    "fail-on": lambda value, _: _severity(value),
    "builtins": lambda value, _: _names(value),
    "per-file-builtins": lambda value, directory: tuple(
        (_patterns([glob], directory), _names(names)) for glob, names in _table(value).items()
    ),
    "source-roots": lambda value, directory: tuple(
        _path(path, directory) or directory for path in _strings(value)
    ),
    "never-returns": lambda value, _: _names(value),
    "calls-at-once": lambda value, _: _names(value),
    "baseline": _path,
}
SETTING_NAMES = tuple(_READERS)
