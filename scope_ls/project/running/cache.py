"""What earlier runs found, and whether it still holds."""

import os
from collections.abc import Mapping

from scope_ls.project.config.configuration import Configuration
from scope_ls.project.config.pyproject import nearest_project
from scope_ls.project.files.contents import digest
from scope_ls.project.files.discovery import File, Listing, list_directory
from scope_ls.project.running.outcome import Outcome
from scope_ls.project.running.stamps import Stamps, digest_of
from scope_ls.project.running.store import Store

CACHE_DIRECTORY = ".scope-ls-cache"
_NEVER_KEPT = frozenset({"problems", "needs_newer", "fixed"})


class Cache:
    """Each directory named on a command line has its own shards, so a small run reads little."""

    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration
        if chosen := os.environ.get("SCOPE_LS_CACHE_DIR"):
            self._store = Store(os.path.join(os.path.realpath(chosen), "scope-ls"))
        else:
            root = nearest_project(configuration.base) or configuration.base
            self._store = Store(os.path.join(root, CACHE_DIRECTORY))
        self._stamps = Stamps()
        self._settings_digests: dict[int, str] = {}

    def list_directory(self, path: str, origin: str) -> Listing:
        """Listing thousands of directories would be half of a run that checks nothing."""
        shard, stamp = f"directories {origin}", self._stamps.of_directory(path)
        entry = self._store.get(shard, path)
        if not entry or entry[0] != stamp:
            entry = (stamp, list_directory(path))
            if stamp:
                self._store.put(shard, path, entry)
        listing: Listing = entry[1]
        return listing

    def get(self, file: File) -> Outcome | None:
        if file.status is None or not (entry := self._store.get(file.origin, file.path)):
            return None
        context, old_stamp, dependencies = entry[:3]
        outcome: Outcome = entry[3]
        if context != self._context(file):
            return None
        for path, old in dependencies.items():
            if self._stamps.of_dependency(path) != old:
                return None
        stamp = self._stamps.of_file(file.status)
        if stamp is None or stamp != old_stamp:
            if digest_of(file.path) != outcome["digest"]:
                return None
            if stamp:
                self._keep(file, stamp, dependencies, outcome)
        return outcome

    def put(self, file: File, outcome: Outcome) -> None:
        if file.status is not None and _NEVER_KEPT.isdisjoint(outcome):
            paths = outcome.pop("dependencies", [])
            dependencies = {path: self._stamps.of_dependency(path) for path in paths}
            if None not in dependencies.values():
                self._keep(file, self._stamps.of_file(file.status), dependencies, outcome)

    def save(self) -> None:
        self._store.save()

    def _keep(
        self, file: File, stamp: str | None, dependencies: Mapping[str, object], outcome: Outcome
    ) -> None:
        self._store.put(file.origin, file.path, (self._context(file), stamp, dependencies, outcome))

    def _context(self, file: File) -> str:
        """A digest of all that the outcome depends on, apart from Python files."""
        settings, digests = file.settings, self._settings_digests
        if id(settings) not in digests:
            environment = self._configuration.stars.environment
            digests[id(settings)] = digest(ascii((settings, environment)).encode())
        context = digests[id(settings)]
        if settings.baseline and (recorded := self._configuration.baseline_for(file.path)):
            context += digest(ascii(recorded).encode())
        return context
