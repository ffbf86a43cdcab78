"""Queries about the name at a position."""

from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from scope_ls.ide import navigation
from scope_ls.ide.hover import hover
from scope_ls.ide.refactor.rename import RenameRefused, prepare_rename, rename
from scope_ls.server.diagnostics import QUICK_FIX, quick_fixes
from scope_ls.server.files import Buffer
from scope_ls.server.neighbours import neighbours
from scope_ls.server.transport import Json
from scope_ls.server.workspace import Workspace

_HIGHLIGHTS = {
    "read": types.DocumentHighlightKind.Read.value,
    "write": types.DocumentHighlightKind.Write.value,
    "text": types.DocumentHighlightKind.Text.value,
}


def explain(workspace: Workspace, buffer: Buffer, params: types.HoverParams) -> Json | None:
    found = hover(buffer.file.document, *buffer.point(params.position))
    if found is None:
        return None
    if "markdown" in workspace.connection.capabilities("textDocument", "hover", "contentFormat"):
        contents = {"kind": "markdown", "value": buffer.reword(found.markdown)}
    else:
        contents = {"kind": "plaintext", "value": buffer.reword(found.plain)}
    return {"contents": contents, "range": buffer.range(found.span)}


def definition(workspace: Workspace, buffer: Buffer, params: types.DefinitionParams) -> list[Json]:
    spans = navigation.definitions(buffer.file.document, *buffer.point(params.position))
    return list(map(buffer.file.location, spans))


def references(workspace: Workspace, buffer: Buffer, params: types.ReferenceParams) -> list[Json]:
    line, column = buffer.point(params.position)
    with_bindings = params.context.include_declaration
    spans = navigation.references(buffer.file.document, line, column, with_bindings)
    return list(map(buffer.file.location, spans))


def highlights(
    workspace: Workspace, buffer: Buffer, params: types.DocumentHighlightParams
) -> list[Json]:
    found = navigation.highlights(buffer.file.document, *buffer.point(params.position))
    lines = buffer.lines
    return [
        {"range": buffer.range(span), "kind": _HIGHLIGHTS[access]}
        for span, access in found
        if span.line in lines
    ]


def code_actions(
    workspace: Workspace, buffer: Buffer, params: types.CodeActionParams
) -> list[Json]:
    if params.context.only and not {QUICK_FIX, ""}.intersection(params.context.only):
        return []
    return quick_fixes(buffer.file, workspace.findings(buffer.file), buffer.span(params.range))


def prepare(workspace: Workspace, buffer: Buffer, params: types.PrepareRenameParams) -> Json | None:
    file = buffer.file
    with _refusal_as_error(buffer):
        line, column = buffer.point(params.position)
        span = prepare_rename(file.document, line, column, neighbours(workspace, file))
    return span and buffer.range(span)


def rename_name(workspace: Workspace, buffer: Buffer, params: types.RenameParams) -> Json | None:
    file = buffer.file
    with _refusal_as_error(buffer):
        line, column = buffer.point(params.position)
        edits = rename(file.document, line, column, params.new_name, neighbours(workspace, file))
        if edits is None:
            return None
        if (edit := file.workspace_edit(edits)) is None:
            raise RenameRefused("Cannot rename: a magic uses the name in a way that we cannot edit")
    return edit


@contextmanager
def _refusal_as_error(buffer: Buffer) -> Iterator[None]:
    try:
        yield
    except RenameRefused as refusal:
        code = types.LSPErrorCodes.RequestFailed.value
        raise JsonRpcException(buffer.reword(str(refusal)), code) from None


QUERIES = {
    types.TEXT_DOCUMENT_HOVER: explain,
    types.TEXT_DOCUMENT_DEFINITION: definition,
    types.TEXT_DOCUMENT_REFERENCES: references,
    types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: highlights,
    types.TEXT_DOCUMENT_CODE_ACTION: code_actions,
    types.TEXT_DOCUMENT_PREPARE_RENAME: prepare,
    types.TEXT_DOCUMENT_RENAME: rename_name,
}
