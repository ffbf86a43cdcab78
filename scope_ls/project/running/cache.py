"""What earlier runs found, and whether it still holds."""

import os
from collections.abc import Mapping

from scope_ls.project.config.configuration import Configuration
from scope_ls.project.config.pyproject import nearest_project
from scope_ls.project.config.settings import Settings
from scope_ls.project.files.contents import digest
from scope_ls.project.files.discovery import File, Listing, list_directory
from scope_ls.project.index.disk import Disk
from scope_ls.project.running.outcome import Outcome
from scope_ls.project.running.stamps import Stamps, digest_of
from scope_ls.project.running.store import Store

CACHE_DIRECTORY = ".scope-ls-cache"
_NEVER_KEPT = frozenset({"problems", "needs_newer", "fixed", "is_postponed"})
_SUMMARIES = "summaries"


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
        """What the same text gave. Whether its queries still get their answers is not checked."""
        if file.status is None or not (entry := self._store.get(file.origin, file.path)):
            return None
        context, old_stamp = entry[:2]
        outcome: Outcome = entry[2]
        if context != self._context(file):
            return None
        stamp = self._stamps.of_file(file.status)
        if stamp is None or stamp != old_stamp:
            if digest_of(file.path) != outcome["digest"]:
                return None
            if stamp:
                self._store.put(file.origin, file.path, (context, stamp, outcome))
        return outcome

    def put(self, file: File, outcome: Outcome) -> None:
        if file.status is not None and _NEVER_KEPT.isdisjoint(outcome):
            stamp = self._stamps.of_file(file.status)
            self._store.put(file.origin, file.path, (self._context(file), stamp, outcome))

    def summary(self, path: str) -> str | None:
        """Encoded, if the file has not changed."""
        entry = self._store.get(_SUMMARIES, path)
        if not entry or entry[0] != self._summary_context(path):
            return None
        stamp = self._stamps.of_dependency(path)
        if stamp is None or stamp != entry[1]:
            if digest_of(path) != entry[2]:
                return None
            if stamp:
                self._store.put(_SUMMARIES, path, (entry[0], stamp, *entry[2:]))
        encoded: str = entry[3]
        return encoded

    def keep_summary(self, path: str, source_digest: str, encoded: str) -> None:
        entry = (
            self._summary_context(path),
            self._stamps.of_dependency(path),
            source_digest,
            encoded,
        )
        if list(entry) != self._store.get(_SUMMARIES, path):
            self._store.put(_SUMMARIES, path, entry)

    def is_settled(self, outcomes: Mapping[str, Outcome]) -> bool:
        """Whether a run gave just these outcomes, and nothing that it looked at has changed."""
        key, seal = self._identify(outcomes)
        entry, stamp = self._store.get(*key), self._stamps.of_dependency
        if not entry or entry[0] != seal:
            return False
        _, read, listed, probed = entry
        return (
            all(stamp(path) == old for path, old in read.items())
            and all(os.path.exists(path) == old for path, old in probed.items())
            and all(
                (old and stamp(path) == old) or Disk().entries(path).digest == entries
                for path, (old, entries) in listed.items()
            )
        )

    def settle(self, outcomes: Mapping[str, Outcome], disk: Disk) -> None:
        """Note all that the answers rest on."""
        stamp = self._stamps.of_dependency
        settings = {path: os.path.exists(path) for path in self._configuration.pyprojects}
        paths = {*disk.read_paths, *disk.searched, *filter(settings.get, settings)}
        read = {path: stamp(path) for path in paths if path not in outcomes}
        if None not in read.values():
            listed = {path: (stamp(path), each.digest) for path, each in disk.listings.items()}
            key, seal = self._identify(outcomes)
            self._store.get(*key)
            self._store.put(*key, (seal, read, listed, settings | disk.probes))

    def save(self) -> None:
        self._store.save()

    def _identify(self, outcomes: Mapping[str, Outcome]) -> tuple[tuple[str, str], str]:
        """A run's shard and key, and a digest of its files and their answers."""
        paths = sorted(outcomes)
        facts = [
            (path, outcomes[path].get("digest"), outcomes[path].get("queries")) for path in paths
        ]
        shard = f"run {os.path.dirname(paths[0])} {os.path.dirname(paths[-1])}"
        return (shard, paths[0]), digest(ascii(facts).encode())

    def _summary_context(self, path: str) -> str:
        return self._digest(self._configuration.settings_or_defaults(os.path.dirname(path)))

    def _digest(self, settings: Settings) -> str:
        digests, configuration = self._settings_digests, self._configuration
        if id(settings) not in digests:
            facts = settings, configuration.environment, configuration.base
            digests[id(settings)] = digest(ascii(facts).encode())
        return digests[id(settings)]

    def _context(self, file: File) -> str:
        """A digest of all that the outcome depends on, apart from Python files."""
        settings, context = file.settings, self._digest(file.settings)
        if settings.baseline and (recorded := self._configuration.baseline_for(file.path)):
            context += digest(ascii(recorded).encode())
        return context
