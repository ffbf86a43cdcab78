"""Telling that a path is unchanged, without reading it."""

import os
import sys
import time

from scope_ls.project.files.contents import digest, read_bytes
from scope_ls.project.problems import Problem

_SECOND = 10**9
# Programs can set a file's modification time, but not its change time. Windows does not give that.
_HAS_CHANGE_TIME = sys.platform != "win32"


class Stamps:
    """Equal stamps mean equal contents. None means that we cannot tell."""

    def __init__(self) -> None:
        self._started = time.time_ns()
        self._dependencies: dict[str, str | None] = {}
        self._local_devices: dict[int, bool] = {}

    def of_file(self, status: os.stat_result) -> str | None:
        """`status` must have been taken before the file is read."""
        return self._times(status) if _HAS_CHANGE_TIME else None

    def of_directory(self, path: str) -> str | None:
        """Of its list of entries. Raises `OSError`."""
        if sys.platform == "win32":
            return None
        status = os.stat(path)
        if status.st_dev not in self._local_devices:
            # Mounts of buckets and shares, which have no id, may not keep a directory's times.
            self._local_devices[status.st_dev] = bool(os.statvfs(path).f_fsid)
        return self._times(status) if self._local_devices[status.st_dev] else None

    def of_dependency(self, path: str) -> str | None:
        """Of a path, present or not, that may already have been read in this run."""
        if path not in self._dependencies:
            try:
                stamp = self._times(os.stat(path))
                if stamp and not _HAS_CHANGE_TIME:
                    stamp += digest_of(path)
            except OSError:
                # If it went during this run, its directory shows that.
                parent = os.path.dirname(path)
                stamp = "absent" if parent == path or self.of_dependency(parent) else None
            self._dependencies[path] = stamp
        return self._dependencies[path]

    def _times(self, status: os.stat_result) -> str | None:
        """None if it changed so lately that another change might get the same times."""
        changed = status.st_ctime_ns if _HAS_CHANGE_TIME else status.st_mtime_ns
        tick = _SECOND // 20 if changed % _SECOND else 3 * _SECOND
        if changed + tick > self._started:
            return None
        return f"{changed} {status.st_mtime_ns} {status.st_size} {status.st_ino}"


def digest_of(path: str) -> str:
    """Empty if the file cannot be read."""
    try:
        return digest(read_bytes(path))
    except Problem:
        return ""
