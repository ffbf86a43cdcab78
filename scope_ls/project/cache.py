"""Outcomes of earlier runs. Plain JSON: a cache that came with a checkout can run nothing."""

import json
import os
import sys
import time
from contextlib import suppress

import scope_ls
from scope_ls.project.configuration import Configuration
from scope_ls.project.problems import Problem
from scope_ls.project.reading import digest, read_bytes
from scope_ls.project.reports import Outcome
from scope_ls.project.walking import File
from scope_ls.project.writing import write_atomically

CACHE_DIRECTORY = ".scope-ls-cache"
_MARKERS = {".gitignore": b"*\n", "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n"}
_NEVER_KEPT = frozenset({"problems", "needs_newer", "repair"})
_SECOND = 10**9
# Programs can set a file's modification time, but not its change time. Windows does not give that.
_STAMPS_TELL = sys.platform != "win32"

Shard = dict[str, tuple[str, str | None, dict[str, str | None], Outcome]]
"""By path: the digest of its settings, its stamp, its dependencies' stamps, and its outcome."""


class Cache:
    """One file for each directory named on a command line, so that a small run reads little."""

    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration
        root = configuration.settings_in(configuration.base).root
        chosen = os.environ.get("SCOPE_LS_CACHE_DIR")
        self._directory = (
            os.path.realpath(chosen) if chosen else os.path.join(root, CACHE_DIRECTORY)
        )
        self._started = time.time_ns()
        self._program = ascii((sys.version, configuration.stars.environment, _own_files())).encode()
        self._shards: dict[str, Shard] = {}
        self._changed: set[str] = set()
        self._seen: set[str] = set()
        self._settings_digests: dict[int, str] = {}
        self._dependency_stamps: dict[str, str | None] = {}

    def get(self, file: File) -> Outcome | None:
        if file.status is None:
            return None
        self._seen.add(file.path)
        entry = self._shard(file.origin).get(file.path)
        if entry is None:
            return None
        context, stamp, dependencies, outcome = entry
        if context != self._context(file):
            return None
        if any(self._dependency_stamp(path) != old for path, old in dependencies.items()):
            return None
        new_stamp = self._stamp(file.status) if _STAMPS_TELL else None
        if new_stamp is None or new_stamp != stamp:
            if _digest_of(file.path) != outcome["digest"]:
                return None
            if new_stamp is not None:
                self._store(file, dependencies, outcome)
        return outcome

    def put(self, file: File, outcome: Outcome) -> None:
        if file.status is None or not _NEVER_KEPT.isdisjoint(outcome):
            return
        paths = outcome.pop("dependencies", [])
        dependencies = {path: self._dependency_stamp(path) for path in paths}
        if None not in dependencies.values():
            self._store(file, dependencies, outcome)

    def _store(self, file: File, dependencies: dict[str, str | None], outcome: Outcome) -> None:
        stamp = self._stamp(file.status) if file.status else None
        self._shard(file.origin)[file.path] = (self._context(file), stamp, dependencies, outcome)
        self._changed.add(file.origin)

    def save(self) -> None:
        """Runs at the same time each replace a whole file. One that cannot write goes without."""
        with suppress(OSError):
            if self._changed:
                self._make_directory()
            for origin in self._changed:
                entries = self._shards[origin].items()
                kept = {p: entry for p, entry in entries if p in self._seen or os.path.exists(p)}
                body = json.dumps(kept, separators=(",", ":")).encode()
                _write_own(self._shard_path(origin), self._seal(body) + b"\n" + body)

    def _make_directory(self) -> None:
        os.makedirs(self._directory, exist_ok=True)
        for name, content in _MARKERS.items():
            if not os.path.lexists(path := os.path.join(self._directory, name)):
                _write_own(path, content)

    def _shard(self, origin: str) -> Shard:
        if origin not in self._shards:
            self._shards[origin] = {}
            if os.path.isfile(path := self._shard_path(origin)):
                with suppress(OSError), open(path, "rb") as stream:
                    seal, _, body = stream.read().partition(b"\n")
                    if seal == self._seal(body):
                        self._shards[origin] = json.loads(body)
        return self._shards[origin]

    def _shard_path(self, origin: str) -> str:
        return os.path.join(self._directory, digest(os.fsencode(origin)))

    def _seal(self, body: bytes) -> bytes:
        """Tells a damaged file, and one that another build or interpreter wrote."""
        return digest(self._program + body).encode()

    def _context(self, file: File) -> str:
        settings = file.settings
        if id(settings) not in self._settings_digests:
            self._settings_digests[id(settings)] = digest(ascii(settings).encode())
        context = self._settings_digests[id(settings)]
        if settings.baseline and (recorded := self._configuration.baseline_for(file.path)):
            context += digest(ascii(recorded).encode())
        return context

    def _stamp(self, status: os.stat_result) -> str | None:
        """None if the file changed so lately that another change might get the same times."""
        changed = status.st_ctime_ns if _STAMPS_TELL else status.st_mtime_ns
        tick = _SECOND // 20 if changed % _SECOND else 3 * _SECOND
        if changed + tick > self._started:
            return None
        return f"{changed} {status.st_mtime_ns} {status.st_size} {status.st_ino}"

    def _dependency_stamp(self, path: str) -> str | None:
        """None if the path may have changed since this run began."""
        if path not in self._dependency_stamps:
            try:
                stamp = self._stamp(os.stat(path))
                if stamp and not _STAMPS_TELL:
                    stamp += _digest_of(path)
            except OSError:
                # Its going would have changed its directory.
                parent = os.path.dirname(path)
                stamp = "absent" if parent == path or self._dependency_stamp(parent) else None
            self._dependency_stamps[path] = stamp
        return self._dependency_stamps[path]


def _digest_of(path: str) -> str:
    try:
        return digest(read_bytes(path))
    except Problem:
        return ""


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
