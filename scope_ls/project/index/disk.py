"""The file system as the index sees it: each thing is read once, and noted."""

import os
from typing import NamedTuple

from scope_ls.project.files.contents import digest, read_bytes
from scope_ls.project.problems import Problem

# In the order in which they stand for a module. Only the first is source that runs.
_MODULE_SUFFIXES = ("py", "pyi", "so", "pyd", "pyx")


class Entries(NamedTuple):
    modules: dict[str, str]
    """The file of each module."""
    files: frozenset[str]
    directories: frozenset[str]

    @property
    def digest(self) -> str:
        return digest(ascii((sorted(self.files), sorted(self.directories))).encode())


class Disk:
    def __init__(self) -> None:
        self.read_paths: set[str] = set()
        self.listings: dict[str, Entries] = {}
        self.searched: set[str] = set()
        """The directories that a search for the project's files went through."""
        self.probes: dict[str, bool] = {}
        self.unsaved: set[str] = set()
        """Files that count as present, though they may be only in an editor."""

    def entries(self, directory: str) -> Entries:
        if directory not in self.listings:
            self.listings[directory] = self.list_again(directory)
        return self.listings[directory]

    def list_again(self, directory: str) -> Entries:
        files = {name for parent, name in map(os.path.split, self.unsaved) if parent == directory}
        directories = set()
        try:
            with os.scandir(directory) as entries:
                for entry in entries:
                    if entry.is_dir():
                        if entry.name != "__pycache__" and entry.name[0] != ".":
                            directories.add(entry.name)
                    elif entry.is_file():
                        files.add(entry.name)
        except (OSError, ValueError):
            pass
        modules: dict[str, str] = {}
        for name in sorted(files):
            stem, _, suffixes = name.partition(".")
            suffix = suffixes.rpartition(".")[2] if name.endswith((".so", ".pyd")) else suffixes
            if suffix in _MODULE_SUFFIXES and (stem not in modules or suffix in ("py", "pyi")):
                modules[stem] = f"{stem}.py" if f"{stem}.py" in files else name
        return Entries(modules, frozenset(files), frozenset(directories))

    def has(self, path: str) -> bool:
        """For a directory that may be too large to list."""
        if path not in self.probes:
            self.probes[path] = self.probe_again(path)
        return self.probes[path]

    def probe_again(self, path: str) -> bool:
        return path in self.unsaved or os.path.exists(path)

    def watched(self) -> set[str]:
        """The files and directories on which all that was seen depends."""
        return {
            *self.read_paths,
            *self.listings,
            *self.searched,
            *map(os.path.dirname, self.probes),
        }

    def read(self, path: str) -> bytes | None:
        """None if it cannot be read."""
        self.read_paths.add(path)
        return read_if_possible(path)


def read_if_possible(path: str) -> bytes | None:
    try:
        return read_bytes(path) if os.path.isfile(path) else None
    except Problem:
        return None
