"""Queries about the name at a position."""

from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from scope_ls.ide import navigation
from scope_ls.ide.hover import hover
from scope_ls.ide.refactor.refusal import Declined, RenameRefused
from scope_ls.project.navigation.definitions import definitions
from scope_ls.project.navigation.references import references
from scope_ls.project.navigation.rename import prepare_rename, rename
from scope_ls.server.diagnostics import QUICK_FIX, quick_fixes
from scope_ls.server.files import Buffer
from scope_ls.server.navigation import ProjectView, writers_if_ready
from scope_ls.server.refactorings import MOVE, moves
from scope_ls.server.transport import Json
from scope_ls.server.workspace import Workspace

_HIGHLIGHTS = {
    "read": types.DocumentHighlightKind.Read.value,
    "write": types.DocumentHighlightKind.Write.value,
    "text": types.DocumentHighlightKind.Text.value,
}


def explain(workspace: Workspace, buffer: Buffer, params: types.HoverParams) -> Json | None:
    writers = writers_if_ready(workspace, buffer.file)
    found = hover(buffer.file.document, *buffer.point(params.position), writers)
    if found is None:
        return None
    if "markdown" in workspace.connection.capabilities("textDocument", "hover", "contentFormat"):
        contents = {"kind": "markdown", "value": buffer.reword(found.markdown)}
    else:
        contents = {"kind": "plaintext", "value": buffer.reword(found.plain)}
    return {"contents": contents, "range": buffer.range(found.span)}


def definition(workspace: Workspace, buffer: Buffer, params: types.DefinitionParams) -> list[Json]:
    view = ProjectView(workspace, buffer)
    found = definitions(view.reach, *buffer.point(params.position))
    return [location for file, span in found if (location := view.location(file, span))]


def find_references(
    workspace: Workspace, buffer: Buffer, params: types.ReferenceParams
) -> list[Json]:
    view = ProjectView(workspace, buffer)
    line, column = buffer.point(params.position)
    found = references(view.reach, line, column, params.context.include_declaration)
    return [
        {**location, "access": "write" if access == "write" else "read"}
        for file, span, access in found
        if (location := view.location(file, span))
    ]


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
    def is_wanted(kind: str) -> bool:
        only = params.context.only or [""]
        return any(each in ("", kind, kind.partition(".")[0]) for each in only)

    actions: list[Json] = []
    if is_wanted(QUICK_FIX):
        actions = quick_fixes(
            buffer.file, workspace.findings(buffer.file), buffer.span(params.range)
        )
    offered = [each["edit"] for each in actions]
    # The same move may be the fix of a finding here.
    found = moves(workspace.connection, buffer, params) if is_wanted(MOVE) else []
    return actions + [each for each in found if each.get("edit") not in offered]


def prepare(workspace: Workspace, buffer: Buffer, params: types.PrepareRenameParams) -> Json | None:
    view = ProjectView(workspace, buffer)
    with _refusal_as_error(buffer):
        span = prepare_rename(view.reach, *buffer.point(params.position))
    return span and buffer.range(span)


def rename_name(workspace: Workspace, buffer: Buffer, params: types.RenameParams) -> Json | None:
    view = ProjectView(workspace, buffer)
    with _refusal_as_error(buffer):
        edits = rename(view.reach, *buffer.point(params.position), params.new_name)
    return None if edits is None else view.workspace_edit(edits)


@contextmanager
def _refusal_as_error(buffer: Buffer) -> Iterator[None]:
    try:
        yield
    except RenameRefused as refusal:
        message = str(refusal) if refusal.is_elsewhere else buffer.reword(str(refusal))
        data = {"declined": True} if isinstance(refusal, Declined) else None
        raise JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value, data) from None


QUERIES = {
    types.TEXT_DOCUMENT_HOVER: explain,
    types.TEXT_DOCUMENT_DEFINITION: definition,
    types.TEXT_DOCUMENT_REFERENCES: find_references,
    types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: highlights,
    types.TEXT_DOCUMENT_CODE_ACTION: code_actions,
    types.TEXT_DOCUMENT_PREPARE_RENAME: prepare,
    types.TEXT_DOCUMENT_RENAME: rename_name,
}
