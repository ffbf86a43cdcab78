"""The file of old findings that a project has agreed to live with."""

import json
import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from scope_ls.project.files.atomic import write_atomically
from scope_ls.project.files.paths import relative_path
from scope_ls.project.problems import Problem
from scope_ls.rules.reclassified import FORMER_RULES

FORMAT_VERSION = 1


class Entry(NamedTuple):
    """A finding without its position, so that it survives lines moving."""

    function: str
    """The outermost function or method that holds it. Empty outside any."""
    rule: str
    subject: str
    """The text that it points at."""
    code: str
    """Its line, with runs of white space made one space."""


class Baseline:
    """Entries by file. Paths count from the baseline's own directory."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._directory = os.path.dirname(path)
        self._entries: dict[str, list[Entry]] = {}

    @classmethod
    def read(cls, path: str) -> "Baseline":
        baseline = cls(path)
        try:
            with open(path, "rb") as stream:
                baseline._load(json.load(stream))
        except FileNotFoundError as error:
            raise Problem("does not exist; make it with --write-baseline") from error
        except OSError as error:
            raise Problem(f"cannot be read: {error.strerror}") from error
        except (ValueError, RecursionError) as error:
            raise Problem(f"not valid JSON: {error}") from error
        except KeyError as error:
            raise Problem(f"not a scope-ls baseline: {error} is missing") from error
        except TypeError as error:
            raise Problem("not a scope-ls baseline: a value has the wrong type") from error
        return baseline

    def _load(self, document: Any) -> None:
        if document["version"] > FORMAT_VERSION:
            raise Problem(f"format version {document['version']} needs a newer scope-ls")
        for record in document["findings"]:
            entry = Entry(*(str(record[field]) for field in Entry._fields))
            self._entries.setdefault(str(record["path"]), []).append(entry)

    def entries_for(self, path: str) -> list[Entry]:
        return self._entries.get(self._key(path), [])

    def record(self, path: str, entries: Iterable[Entry]) -> None:
        """Replace all that is recorded for one file."""
        self._entries[self._key(path)] = list(entries)

    def forget(self, is_gone: Callable[[str], bool]) -> None:
        """Drop the files for whose absolute path this holds."""
        for key in list(self._entries):
            if is_gone(os.path.normpath(os.path.join(self._directory, key))):
                del self._entries[key]

    def write(self) -> None:
        """One sorted line a finding, so that a diff shows just what came and went."""
        records = [
            "\n    " + json.dumps({"path": path, **entry._asdict()})
            for path, entries in sorted(self._entries.items())
            for entry in sorted(entries)
        ]
        text = f'{{\n  "version": {FORMAT_VERSION},\n  "findings": [{",".join(records)}\n  ]\n}}\n'
        try:
            os.makedirs(self._directory, exist_ok=True)
            write_atomically(self.path, text.encode())
        except OSError as error:
            raise Problem(f"cannot be written: {error.strerror}") from error

    def _key(self, path: str) -> str:
        return relative_path(path, self._directory)


def unrecorded(
    found: Sequence[Entry], recorded: Sequence[Entry], functions: Iterable[str]
) -> list[int]:
    """The indexes of the findings that are new. Each recorded entry excuses one, closest first.

    A finding stays old when its line is edited, or when its function is renamed, but not both.
    """
    new, spare = _pair_within_functions(found, recorded)
    if not (new and spare):
        return new
    present = {"", *functions}
    orphans = [entry for entry in spare if entry.function not in present]
    return _pair(found, new, orphans, lambda entry: entry._replace(function=""))[0]


def unmatched(recorded: Sequence[Entry], found: Sequence[Entry]) -> list[Entry]:
    """The recorded entries that stand for none of these findings."""
    return _pair_within_functions(found, recorded)[1]


def _pair_within_functions(
    found: Sequence[Entry], recorded: Sequence[Entry]
) -> tuple[list[int], list[Entry]]:
    new, spare = _pair(found, range(len(found)), recorded, lambda entry: entry)
    return _pair(found, new, spare, lambda entry: entry._replace(code=""))


def _pair(
    found: Sequence[Entry],
    indexes: Iterable[int],
    recorded: Sequence[Entry],
    key: Callable[[Entry], Hashable],
) -> tuple[list[int], list[Entry]]:
    """Match findings with entries of the same key, and give what is left of each.

    An entry goes to a finding of its own rule before one that has been reclassified.
    """
    waiting: dict[Hashable, list[Entry]] = {}
    for entry in recorded:
        waiting.setdefault(key(entry), []).append(entry)

    def take(entry: Entry) -> bool:
        matches = waiting.get(key(entry))
        return bool(matches and matches.pop())

    def take_former(entry: Entry) -> bool:
        return any(take(entry._replace(rule=rule)) for rule in FORMER_RULES.get(entry.rule, ()))

    new = [index for index in indexes if not take(found[index])]
    new = [index for index in new if not take_former(found[index])]
    return new, [entry for entries in waiting.values() for entry in entries]
