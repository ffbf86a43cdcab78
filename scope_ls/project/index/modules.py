"""The summaries of modules, and their trees for the few answers that need more."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from scope_ls.project.files.contents import decode, digest
from scope_ls.project.files.discovery import Listing
from scope_ls.project.index.disk import Disk
from scope_ls.project.problems import Problem
from scope_ls.semantics.modules import summary as summaries
from scope_ls.semantics.modules.summary import UNREADABLE, ModuleSummary
from scope_ls.semantics.options import Options

if TYPE_CHECKING:
    from scope_ls.engine.analysis import Analysis
    from scope_ls.engine.document import Document

Result = TypeVar("Result")

_MOST_TREES = 32
_DECODING_WEIGHT = 0.2
"""The cost of a summary's byte, as a share of that of a byte of source."""


class SummaryStore(Protocol):
    def list_directory(self, path: str, origin: str) -> Listing: ...

    def summary(self, path: str) -> str | None: ...

    def keep_summary(self, path: str, source_digest: str, encoded: str) -> None: ...


class NotReady(Exception):
    """An answer would take more reading than there is time for now."""


class Modules:
    def __init__(self, disk: Disk, options_for: Callable[[str], Options]) -> None:
        self.store: SummaryStore | None = None
        self.budget: float = float("inf")
        """How many more bytes may be read. An editor cannot wait for many."""
        self.texts: dict[str, Callable[[], str]] = {}
        """The code of the files that are not taken from disk."""
        self.consulted: set[str] = set()
        """The files whose trees an answer rests on."""
        self.known: dict[str, ModuleSummary | str] = {}
        """A summary is decoded when it is first needed."""
        self._disk = disk
        self._options_for = options_for
        self._documents: OrderedDict[str, Document] = OrderedDict()
        self._stale: set[str] = set()
        self._from_summary: dict[str, dict[object, Any]] = {}
        self._from_tree: dict[str, dict[object, Any]] = {}

    def summary(self, path: str) -> ModuleSummary:
        """Of a source file or a stub. One that cannot be read counts as broken."""
        found = self.known.get(path)
        if type(found) is ModuleSummary:
            return found
        if found is None and self.store and path not in self.texts:
            self._disk.read_paths.add(path)
            found = self.store.summary(path)
        self.spend(len(found) * _DECODING_WEIGHT if isinstance(found, str) else 0)
        summary = summaries.decode(found) if isinstance(found, str) else self._summarise(path)
        self.known[path] = summary
        return summary

    def derived(self, path: str, work: Callable[[ModuleSummary], Result]) -> Result:
        """Something that follows from a summary alone, kept for as long as that is."""
        memo = self._from_summary.setdefault(path, {})
        if work not in memo:
            memo[work] = work(self.summary(path))
        result: Result = memo[work]
        return result

    def detail(self, path: str, work: Callable[[Analysis], Result]) -> Result:
        """Something that follows from a tree alone, kept until the text changes."""
        memo = self._from_tree.setdefault(path, {})
        if work not in memo:
            memo[work] = work(self.analysis(path))
        self.consulted.add(path)
        result: Result = memo[work]
        return result

    def analysis(self, path: str) -> Analysis:
        return self.document(path).analysis

    def document(self, path: str) -> Document:
        """The index's own, which no driver edits. It is empty if the file cannot be read."""
        from scope_ls.engine.document import Document

        self.consulted.add(path)
        documents = self._documents
        if path not in documents:
            documents[path] = Document(self.code(path) or "", self._options_for(path))
            if len(documents) > _MOST_TREES:
                documents.popitem(last=False)
        elif path in self._stale:
            documents[path].replace(self.code(path, is_free=True) or "")
        self._stale.discard(path)
        documents.move_to_end(path)
        return documents[path]

    def code(self, path: str, is_free: bool = False) -> str | None:
        """As Python, also for a notebook. None if the file cannot be read."""
        if path in self.texts:
            text = self.texts[path]()
            self.spend(0 if is_free else len(text))
            return text
        return self._code_in(self.read(path), path)

    def code_on_disk(self, path: str) -> str | None:
        return self._code_in(self._disk.read(path), path)

    def read(self, path: str, weight: float = 1) -> bytes | None:
        data = self._disk.read(path)
        self.spend(len(data or b"") * weight)
        return data

    @contextmanager
    def limited_to(self, budget: float) -> Iterator[None]:
        """Within the block, reading more than this many bytes raises `NotReady`."""
        self.budget = budget
        try:
            yield
        finally:
            self.budget = float("inf")

    def spend(self, size: float) -> None:
        if size and self.budget <= 0:
            raise NotReady
        self.budget -= size

    def set_summary(self, path: str, summary: ModuleSummary | str | None) -> None:
        """None to have it read again."""
        self._from_summary.pop(path, None)
        if summary is None:
            self.known.pop(path, None)
        else:
            self.known[path] = summary

    def text_changed(self, path: str) -> None:
        self._from_tree.pop(path, None)
        if path in self._documents:
            self._stale.add(path)

    def drop_answers(self) -> None:
        """The trees keep what they were told of other files."""
        self.consulted.clear()
        for document in self._documents.values():
            document.analysis.module.cache.clear()

    def _summarise(self, path: str) -> ModuleSummary:
        from scope_ls.engine.analysis import Analysis

        data = None if path in self.texts else self.read(path)
        text = self.code(path) if path in self.texts else self._code_in(data, path)
        if text is None:
            return UNREADABLE
        analysis = Analysis.of(text, self._options_for(path))
        summary = analysis.summariser.summary
        analysis.close()
        if self.store and data is not None:
            self.store.keep_summary(path, digest(data), summaries.encode(summary))
        return summary

    def _code_in(self, data: bytes | None, path: str) -> str | None:
        from scope_ls.project.loader import python_of

        try:
            return python_of(decode(data)[0], path)[0] if data is not None else None
        except Problem:
            return None
