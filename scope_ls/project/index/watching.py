"""Noticing that files changed on disk, by looking."""

import os
import time
from collections.abc import Iterable

_TICK = 50_000_000
"""In nanoseconds. Two changes this close together may leave the same times."""


class Watcher:
    def __init__(self) -> None:
        self._stamps: dict[str, tuple[int, ...] | None] = {}
        self._unsettled: set[str] = set()
        self._looked = time.time_ns()

    def __contains__(self, path: object) -> bool:
        return path in self._stamps

    def watch(self, paths: Iterable[str]) -> None:
        """Files or directories, which need not exist. They were read since the last look."""
        for path in paths:
            if path not in self._stamps:
                self._note(path, self._looked)

    def changes(self, is_strict: bool = False) -> set[str]:
        """Since the last call. Unless strict, also those that may have changed unnoticed."""
        before, changed, self._unsettled = dict(self._stamps), self._unsettled, set()
        changed = set() if is_strict else changed
        self._looked = time.time_ns()
        for path in before:
            self._note(path, self._looked)
        return changed.union(path for path in before if self._stamps[path] != before[path])

    def _note(self, path: str, read_at: int) -> None:
        try:
            status = os.stat(path)
        except (OSError, ValueError):
            self._stamps[path] = None
            return
        self._stamps[path] = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
        if read_at - _TICK < status.st_ctime_ns < time.time_ns() + _TICK:
            self._unsettled.add(path)
