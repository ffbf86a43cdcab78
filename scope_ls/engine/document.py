"""A text that is being edited, and its analysis."""

from bisect import bisect_left, bisect_right

from scope_ls.engine.analysis import Analysis
from scope_ls.semantics.options import Options
from scope_ls.semantics.unit import Unit
from scope_ls.syntax.parsing import parse_module
from scope_ls.syntax.source import Source, Span


class Document:
    """Edits change only the text, so that a burst of them costs one analysis."""

    def __init__(self, text: str, options: Options) -> None:
        self.source = Source(text)
        self.options = options
        self._analysis: Analysis | None = None
        self._functions: list[Unit] = []

    def edit(self, span: Span, text: str) -> None:
        """Replace a span. A position past the end of its line, or of the text, means that end."""
        self.source.edit(span, text)
        self._analysis = None

    def replace(self, text: str) -> None:
        """Take a whole new text. Only what differs is analysed again."""
        if self.source.replace(text):
            self._analysis = None

    @property
    def analysis(self) -> Analysis:
        """Brought up to date with the text."""
        if self._analysis is None:
            tree = parse_module(self.source, self.options.target)
            self._analysis = Analysis(self.source, tree, self.options)
            self._functions = list(self._analysis.module.functions.values())
        return self._analysis

    def unit_at(self, line: int) -> Unit:
        """The function that has this line, from its `def` on, or else the skeleton.

        A function's first lines hold names of the skeleton too: its own, and those in defaults.
        """
        return self.units_between(line, line)[-1]

    def units_between(self, first: int, last: int) -> list[Unit]:
        """The skeleton, then the functions that have any of these lines, in order."""
        skeleton = self.analysis.module.skeleton
        start = bisect_left(self._functions, first, key=lambda u: u.node.end_lineno + u.offset)
        stop = bisect_right(self._functions, last, key=lambda u: u.node.lineno + u.offset)
        return [skeleton, *self._functions[start:stop]]
