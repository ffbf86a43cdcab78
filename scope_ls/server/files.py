"""The open documents, and the way between their positions and those of the analysed module."""

import os

from lsprotocol import types
from pygls.uris import from_fs_path

from scope_ls.engine.document import Document
from scope_ls.ide.tokens import Tokens
from scope_ls.project.files.contents import SIZE_LIMIT
from scope_ls.project.notebooks.notebook import Notebook
from scope_ls.project.running.baseline import Entry
from scope_ls.semantics.modules.project import OtherFile
from scope_ls.semantics.options import Options
from scope_ls.server.positions import range_of
from scope_ls.server.transport import Json
from scope_ls.syntax.code_units import from_units, to_units
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Source, Span, utf8

_WIDEST_CHARACTER = 4


class Buffer:
    """A text that the client has open: a file's, or a cell's."""

    def __init__(self, item: types.TextDocumentItem, file: "OpenFile", encoding: str) -> None:
        self.uri = item.uri
        self.version = item.version
        self.language = item.language_id
        self.source = Source(item.text)
        self.file = file
        self.cell: int | None = None
        self.encoding = encoding
        self.tokens = Tokens(encoding)
        self.result_prefix = f"{os.urandom(4).hex()}-"
        """So that tokens from before a reopening or a hand-over are never taken for these."""
        self.published: Json | None = None
        """The diagnostics that the client has, if this is a cell."""

    def change(self, change: types.TextDocumentContentChangeEvent) -> None:
        if isinstance(change, types.TextDocumentContentChangePartial):
            span = Span(*self._point(change.range.start), *self._point(change.range.end))
            self.file.edit(self, span, change.text)
        else:
            self.file.edit(self, None, change.text)

    def _point(self, position: types.Position) -> tuple[int, int]:
        lines = self.source.lines
        if position.line >= len(lines):
            return len(lines), len(lines[-1])
        return position.line + 1, from_units(
            lines[position.line], position.character, self.encoding
        )

    def point(self, position: types.Position) -> tuple[int, int]:
        """The line and column in the module."""
        line, column = self._point(position)
        notebook = self.file.notebook
        return (notebook.module_line(self.cell, line) if notebook else line), column

    def position(self, line: int, column: int) -> Json:
        """For a place in this buffer's own text."""
        lines = self.source.lines
        if line > len(lines):
            line, column = len(lines), len(lines[-1])
        return {"line": line - 1, "character": to_units(lines[line - 1], column, self.encoding)}

    def span(self, range_: types.Range) -> Span:
        """In the module."""
        start, end = sorted((self.point(range_.start), self.point(range_.end)))
        return Span(*start, *end)

    @property
    def lines(self) -> range:
        """Its lines in the module: none, for a cell that is not Python."""
        notebook = self.file.notebook
        return notebook.lines_of(self.cell) if notebook else range(1, len(self.source.lines) + 1)

    def range(self, span: Span) -> Json:
        """For a span of the module that starts in this buffer."""
        return self.file.locate(span)[1]

    def location_in(self, file: OtherFile, span: Span) -> Json:
        """For a span of another module."""
        return {"uri": from_fs_path(file.path), "range": range_of(span, file.line, self.encoding)}

    def reword(self, message: str) -> str:
        """Make the lines that a message names count as they do here."""
        notebook = self.file.notebook
        return notebook.reword(message, self.cell) if notebook else message


class OpenFile:
    """One module, and the buffers that it is made of."""

    def __init__(self, uri: str, path: str | None) -> None:
        self.uri = uri
        self.path = path
        """None if it has no place on disk."""
        self.buffers: list[Buffer] = []
        self.document = Document("", Options())
        self.notebook: Notebook | None = None
        """How the buffers became the document's text, if they are not that text itself."""
        self.baseline: list[Entry] = []
        self.diagnostics: dict[object, tuple[Span, Buffer, Json]] = {}
        """Those last published. Holding the spans keeps their ids from being reused."""
        self.is_excluded = False
        self.is_too_large = False
        self._size_bound = 0

    def code(self) -> str:
        """As the document last had it."""
        return self.document.source.text

    def edit(self, buffer: Buffer, span: Span | None, text: str) -> None:
        """Replace a span of a buffer, or all of it."""
        target = self.document if buffer.source is self.document.source else buffer.source
        if span is None:
            target.replace(text)
        else:
            target.edit(span, text)
        self._size_bound += _WIDEST_CHARACTER * len(text)

    def start_afresh(self, options: Options) -> None:
        self.document = Document("", options)
        self.notebook = None
        self._size_bound = SIZE_LIMIT + 1

    def catch_up(self) -> None:
        """Bring the document's text up to date with the buffers."""
        if self._size_bound > SIZE_LIMIT:
            self._size_bound = sum(len(utf8(buffer.source.text)) for buffer in self.buffers)
            self.is_too_large = self._size_bound > SIZE_LIMIT
        if not self.is_too_large:
            self._lay_out()

    def _lay_out(self) -> None:
        raise NotImplementedError

    def locate(self, span: Span) -> tuple[Buffer, Json]:
        """The buffer in which a span of the module starts, and the range there."""
        cell = None
        if self.notebook:
            cell, span = self.notebook.place(span)
        buffer = self._buffer_of(cell)
        return buffer, {"start": buffer.position(*span[:2]), "end": buffer.position(*span[2:])}

    def _buffer_of(self, cell: int | None) -> Buffer:
        return self.buffers[0]

    def location(self, span: Span) -> Json:
        buffer, range_ = self.locate(span)
        return {"uri": buffer.uri, "range": range_}

    def workspace_edit(self, edits: tuple[Edit, ...] | list[Edit]) -> Json | None:
        """None if the edits would spoil a magic, or cross from one cell to the next."""
        if self.notebook and not self.notebook.allows(edits):
            return None
        changes: dict[str, list[Json]] = {}
        for span, text in edits:
            buffer, range_ = self.locate(span)
            edit = {"range": range_, "newText": text.replace("\n", buffer.source.newline)}
            changes.setdefault(buffer.uri, []).append(edit)
        return {"changes": changes}


class Script(OpenFile):
    """Unless it has cells with magics, its one buffer and its document share their `Source`."""

    def _lay_out(self) -> None:
        (buffer,) = self.buffers
        is_shared = buffer.source is self.document.source
        if is_shared and not buffer.source.has_cells:
            return
        text = buffer.source.text
        self.notebook = Notebook.of_script(text)
        self.document.replace(self.notebook.text if self.notebook else text)
        buffer.source = Source(text) if self.notebook else self.document.source


class OpenNotebook(OpenFile):
    def __init__(self, uri: str, path: str | None, cells: list[types.NotebookCell]) -> None:
        super().__init__(uri, path)
        self.cells = cells
        self._by_number: dict[int | None, Buffer] = {}

    def _lay_out(self) -> None:
        by_uri = {buffer.uri: buffer for buffer in self.buffers}
        for buffer in self.buffers:
            buffer.cell = None
        texts: list[str | None] = []
        for number, cell in enumerate(self.cells, 1):
            found = by_uri.get(cell.document)
            if found and found.language == "python" and cell.kind == types.NotebookCellKind.Code:
                found.cell = number
                texts.append(found.source.text)
            else:
                texts.append(None)
        self._by_number = {buffer.cell: buffer for buffer in self.buffers}
        self.notebook = Notebook(texts)
        self.document.replace(self.notebook.text)

    def _buffer_of(self, cell: int | None) -> Buffer:
        return self._by_number[cell]
