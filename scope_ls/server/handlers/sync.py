"""Keeping our copy of each text and notebook equal to the client's."""

from collections.abc import Iterable

from lsprotocol import types

from scope_ls.server.files import OpenNotebook, Script
from scope_ls.server.settings import path_of
from scope_ls.server.workspace import Workspace

# A client may send us the settings and the baseline, so that we hear of their being saved.
_NOT_CODE = ("toml", "json")


def open_text(workspace: Workspace, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    is_cell = item.uri in workspace.buffers and item.uri not in workspace.files
    if item.language_id not in _NOT_CODE and not is_cell:
        workspace.open(Script(item.uri, path_of(item.uri)), [item])


def change_text(workspace: Workspace, params: types.DidChangeTextDocumentParams) -> None:
    _change(workspace, params.text_document, params.content_changes)


def _change(
    workspace: Workspace,
    document: types.VersionedTextDocumentIdentifier,
    changes: Iterable[types.TextDocumentContentChangeEvent],
) -> None:
    if buffer := workspace.buffers.get(document.uri):
        for change in changes:
            buffer.change(change)
        buffer.version = document.version
        workspace.changed(buffer.file)


def close_text(workspace: Workspace, params: types.DidCloseTextDocumentParams) -> None:
    workspace.close(params.text_document.uri)


def open_notebook(workspace: Workspace, params: types.DidOpenNotebookDocumentParams) -> None:
    uri, cells = params.notebook_document.uri, list(params.notebook_document.cells)
    workspace.open(OpenNotebook(uri, path_of(uri), cells), params.cell_text_documents)


def change_notebook(workspace: Workspace, params: types.DidChangeNotebookDocumentParams) -> None:
    notebook, change = workspace.files.get(params.notebook_document.uri), params.change.cells
    if not (isinstance(notebook, OpenNotebook) and change):
        return
    if structure := change.structure:
        start = structure.array.start
        notebook.cells[start : start + structure.array.delete_count] = structure.array.cells or []
        for closed in structure.did_close or ():
            workspace.close_buffer(closed.uri)
        for item in structure.did_open or ():
            workspace.open_buffer(notebook, item)
    if change.data:
        updated = {cell.document: cell for cell in change.data}
        notebook.cells = [updated.get(cell.document, cell) for cell in notebook.cells]
    for content in change.text_content or ():
        _change(workspace, content.document, content.changes)
    workspace.changed(notebook)


def close_notebook(workspace: Workspace, params: types.DidCloseNotebookDocumentParams) -> None:
    workspace.close(params.notebook_document.uri)


HANDLERS = {
    types.TEXT_DOCUMENT_DID_OPEN: open_text,
    types.TEXT_DOCUMENT_DID_CHANGE: change_text,
    types.TEXT_DOCUMENT_DID_CLOSE: close_text,
    types.NOTEBOOK_DOCUMENT_DID_OPEN: open_notebook,
    types.NOTEBOOK_DOCUMENT_DID_CHANGE: change_notebook,
    types.NOTEBOOK_DOCUMENT_DID_CLOSE: close_notebook,
}
