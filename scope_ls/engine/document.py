"""A text that is being edited, and its analysis."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

from scope_ls.engine.analysis import Analysis
from scope_ls.engine.document_tree import EditedTree, detach
from scope_ls.semantics.options import Options
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Change, Source, Span

# Changes that wait are joined into one, with all the lines between them. So the tree follows an
# edit before one that is far off is made, though not every time: they may be all over the file.
_FAR = 40
_MOST_EARLY_UPDATES = 8
# In a trial, each group of edits shifts the lines below it. Beyond this, one parse costs less.
_MOST_GROUPS = 100
_LONGEST_LOG = 100


class Document:
    """Edits change only the text, so that a burst of them costs one analysis."""

    def __init__(self, text: str, options: Options) -> None:
        self.source = Source(text)
        self.options = options
        self.revision = 0
        """Goes up with every change of the text."""
        self._analysis: Analysis | None = None
        self._tree: EditedTree | None = None
        self._functions: list[Unit] = []
        self._pending: Change | None = None
        self._early_updates = 0
        self._analysed = 0
        self._log: deque[tuple[int, Unit, int]] = deque(maxlen=_LONGEST_LOG)
        """The latest changes, while all were within functions: the revision before each, its
        function, and the lines that it added."""

    @classmethod
    def taking_over(cls, analysis: Analysis) -> "Document":
        """Go on from an analysis that no document has. From now on, reach it only through this."""
        document = cls("", analysis.module.options)
        document.source = analysis.module.source
        document._start_from(analysis)
        return document

    def edit(self, span: Span, text: str) -> None:
        """Replace a span. A position past the end of its line, or of the text, means that end."""
        pending = self._pending
        if pending and self._analysis and self._early_updates < _MOST_EARLY_UPDATES:
            distance = max(pending.first - span.end_line, span.line - pending.last - pending.growth)
            if distance > _FAR:
                self._early_updates += 1
                self._follow(self._analysis, pending)
        self._note(self.source.edit(span, text))

    def replace(self, text: str) -> None:
        """Take a whole new text. Only what differs is analysed again."""
        if change := self.source.replace(text):
            self._note(change)

    @contextmanager
    def trying(self, edits: Sequence[Edit]) -> Iterator[Analysis]:
        """Make these edits, which are in order and do not overlap, for the time being."""
        source, restores = self.source, []
        try:
            for group in reversed(_far_apart(edits)):
                self._follow_pending()
                restores.append(source.checkpoint(group[0].span.line, group[-1].span.end_line))
                for span, text in reversed(group):
                    self.edit(span, text.replace("\n", source.newline))
            yield self.analysis
        finally:
            for restore in reversed(restores):
                self._follow_pending()
                self._note(restore())

    @property
    def analysis(self) -> Analysis:
        """Brought up to date with the text."""
        return self._catch_up()

    def edited_functions(self, since: int) -> dict[Unit, int] | None:
        """The lines that each has gained, if every change since that revision was in a function."""
        self._catch_up()
        if not any(revision == since for revision, _, _ in self._log):
            return None
        growths: dict[Unit, int] = {}
        for revision, unit, growth in self._log:
            if revision >= since:
                growths[unit] = growths.get(unit, 0) + growth
        return growths

    def unit_at(self, line: int) -> Unit:
        """The function that has this line, from its `def` on, or else the skeleton.

        A function's first lines hold names of the skeleton too: its own, and those in defaults.
        """
        return self.units_between(line, line)[-1]

    def units_between(self, first: int, last: int) -> list[Unit]:
        """The skeleton, then the functions that have any of these lines, in order."""
        skeleton = self.analysis.module.skeleton
        start = bisect_left(self._functions, first, key=lambda unit: unit.header.end_lineno)
        stop = bisect_right(self._functions, last, key=lambda unit: unit.header.lineno)
        return [skeleton, *self._functions[start:stop]]

    def _note(self, change: Change) -> None:
        self.revision += 1
        self._pending = self._pending.then(change) if self._pending else change

    def _follow_pending(self) -> None:
        if self._analysis and self._pending:
            self._follow(self._analysis, self._pending)

    def _catch_up(self) -> Analysis:
        self._follow_pending()
        self._early_updates = 0
        return self._analysis or self._analyse_afresh()

    def _analyse_afresh(self) -> Analysis:
        return self._start_from(Analysis.of_source(self.source, self.options))

    def _start_from(self, analysis: Analysis) -> Analysis:
        self._analysis, reaches = analysis, analysis.reaches
        self._tree = None if reaches is None else EditedTree(analysis.module, reaches)
        self._pending, self._analysed = None, self.revision
        self._log.clear()
        self._list_functions(analysis)
        return analysis

    def _follow(self, analysis: Analysis, change: Change) -> None:
        # If this is cut short, the next request starts afresh and not from half an update.
        self._analysis = self._pending = None
        if not (update := self._tree and self._tree.update(change)):
            return
        if update.function:
            analysis.function_changed(update.function)
        if update.has_new_skeleton:
            analysis.skeleton_changed()
            self._list_functions(analysis)
        if change.growth:
            analysis.lines_moved()
        if update.has_new_skeleton or not update.function:
            self._log.clear()
        else:
            self._log.append((self._analysed, update.function, change.growth))
        self._analysis, self._analysed = analysis, self.revision

    def _list_functions(self, analysis: Analysis) -> None:
        units = analysis.module.functions.values()
        self._functions = sorted(units, key=lambda unit: unit.header.lineno)
        for unit in units:
            detach(unit)


def _far_apart(edits: Sequence[Edit]) -> list[Sequence[Edit]]:
    """Groups with many lines between them, which need not be parsed again. Or all as one."""
    starts = [
        i for i in range(1, len(edits)) if edits[i].span.line - edits[i - 1].span.end_line > _FAR
    ]
    bounds = [0, *starts, len(edits)] if len(starts) < _MOST_GROUPS else [0, len(edits)]
    return [edits[start:stop] for start, stop in pairwise(bounds)]
