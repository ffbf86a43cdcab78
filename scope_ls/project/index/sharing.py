"""One index for a program that checks file after file, as flake8 does."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from threading import RLock

from scope_ls.project.config.configuration import Configuration
from scope_ls.project.index.index import Index
from scope_ls.project.index.watching import Watcher

_lock = RLock()
_kept: dict[str, tuple[Index, Watcher, Watcher]] = {}


@contextmanager
def shared_configuration(overrides: Mapping[str, object], path: str) -> Iterator[Configuration]:
    """Its settings are read anew, and its index knows the disk as it is now.

    The index may be given a text for `path`, which it keeps until the end of the block.
    """
    configuration = Configuration(overrides)
    key = ascii((configuration.overrides, configuration.base, configuration.environment))
    with _lock:
        index, files, settings = _kept.pop(key, None) or (None, Watcher(), Watcher())
        _kept.clear()
        if index is None or settings.changes():
            index, files, settings = Index(configuration), Watcher(), Watcher()
        index.disk_changed(files.changes())
        configuration.index = index
        try:
            yield configuration
        finally:
            index.release(configuration.absolute(path))
            files.watch(index.disk.watched())
            settings.watch(index.configuration.pyprojects)
            _kept[key] = index, files, settings
