"""Replacing a file so that a reader sees all of the old or all of the new."""

import errno
import os
from contextlib import suppress


def write_atomically(path: str, data: bytes) -> None:
    """Write through a symlink, and keep the file's permissions and owner. Raises `OSError`."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise OSError(errno.EINVAL, "not a regular file")
    target = os.path.realpath(path)
    scratch = os.path.join(os.path.dirname(target), f".scope-ls-{os.urandom(6).hex()}.tmp")
    try:
        with open(scratch, "xb") as stream:
            with suppress(FileNotFoundError):
                _copy_access(os.stat(target), scratch)
            stream.write(data)
        os.replace(scratch, target)
    except BaseException:
        with suppress(OSError):
            os.remove(scratch)
        raise


def _copy_access(status: os.stat_result, path: str) -> None:
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(path, status.st_uid, status.st_gid)
    os.chmod(path, status.st_mode)
