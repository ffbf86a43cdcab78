"""The cache's files. Plain JSON: a cache that came with a checkout can run nothing."""

import json
import os
import sys
from contextlib import suppress
from typing import Any

import scope_ls
from scope_ls.project.files.atomic import write_atomically
from scope_ls.project.files.contents import digest

_MARKERS = {".gitignore": b"*\n", "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n"}


class Store:
    """Values by path, in named shards. Only the same build and interpreter read them back."""

    def __init__(self, directory: str) -> None:
        self._directory = directory
        self._program = ascii((sys.version, _own_files())).encode()
        self._shards: dict[str, dict[str, Any]] = {}
        self._changed: set[str] = set()
        self._seen: set[str] = set()

    def get(self, shard: str, path: str) -> Any:
        """None if there is no value."""
        if shard not in self._shards:
            self._shards[shard] = self._load(self._file(shard))
        self._seen.add(path)
        return self._shards[shard].get(path)

    def put(self, shard: str, path: str, value: object) -> None:
        """For a path that `get` was asked about."""
        self._shards[shard][path] = value
        self._changed.add(shard)

    def save(self) -> None:
        """Runs at the same time each replace a whole file. One that cannot write goes without."""
        with suppress(OSError):
            if self._changed:
                self._make_directory()
            for shard in self._changed:
                values = self._shards[shard].items()
                kept = {path: v for path, v in values if path in self._seen or os.path.exists(path)}
                body = json.dumps(kept, separators=(",", ":")).encode()
                _write_own(self._file(shard), self._seal(body) + b"\n" + body)

    def _load(self, file: str) -> Any:
        if os.path.isfile(file):
            with suppress(OSError), open(file, "rb") as stream:
                seal, body = stream.readline(), stream.read()
                if seal.rstrip() == self._seal(body):
                    return json.loads(body)
        return {}

    def _make_directory(self) -> None:
        os.makedirs(self._directory, exist_ok=True)
        for name, content in _MARKERS.items():
            path = os.path.join(self._directory, name)
            if not os.path.isfile(path) or os.path.getsize(path) != len(content):
                _write_own(path, content)

    def _file(self, shard: str) -> str:
        """Each version of Python has its own, since one run may hand over to another."""
        return os.path.join(self._directory, digest(ascii((sys.version_info[:2], shard)).encode()))

    def _seal(self, body: bytes) -> bytes:
        """Tells a damaged file, and one that another program wrote."""
        return digest(self._program + body).encode()


def _write_own(path: str, data: bytes) -> None:
    """A link in the cache came with the checkout, and must not lead us to overwrite its target."""
    if not (os.path.islink(path) or os.path.islink(os.path.dirname(path))):
        write_atomically(path, data)


def _own_files() -> list[object]:
    """Our version, and our files' times: an install from git changes without a new version."""
    found: list[object] = [scope_ls.__version__]
    directories = list(scope_ls.__path__)
    for directory in directories:
        for entry in sorted(os.scandir(directory), key=lambda entry: entry.name):
            if entry.name.endswith(".py"):
                found.append(entry.stat().st_mtime_ns)
            elif entry.name != "__pycache__" and entry.is_dir():
                directories.append(entry.path)
    return found
