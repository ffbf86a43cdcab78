"""The start of a session, and changes to its settings, folders and files on disk."""

from collections.abc import Iterable
from typing import Any

from lsprotocol import types

from scope_ls import __version__
from scope_ls.ide.tokens import MODIFIERS, TOKEN_TYPE
from scope_ls.server.connection import Connection
from scope_ls.server.diagnostics import QUICK_FIX
from scope_ls.server.refactorings import MOVE
from scope_ls.server.settings import SECTION, our_section, path_of
from scope_ls.server.transport import Json
from scope_ls.server.workspace import Workspace

_WATCHED = "**/{pyproject.toml,*.json,*.py,*.pyi,*.pyw,*.ipynb}"
# `notebook` may be left out, but clients that are built on lsprotocol cannot read that.
_PYTHON_CELLS = {"notebook": "*", "cells": [{"language": "python"}]}


def initialize(workspace: Workspace, params: Json) -> Json:
    workspace.connection.meet(params)
    folders, options = params.get("workspaceFolders"), params.get("initializationOptions")
    if folders and isinstance(folders, list):
        workspace.settings.folders = _paths(f.get("uri") for f in folders if isinstance(f, dict))
    else:
        workspace.settings.folders = _paths([params.get("rootUri")])
    if isinstance(options, dict):
        workspace.settings.values = (our_section(options) or {}) if SECTION in options else options
    workspace.reconfigure()
    return {
        "capabilities": _capabilities(workspace.connection),
        "serverInfo": {"name": "scope-ls", "version": __version__},
    }


def _paths(uris: Iterable[object]) -> list[str]:
    return [path for uri in uris if isinstance(uri, str) and (path := path_of(uri))]


def _capabilities(connection: Connection) -> Json:
    """LSP allows some options only if the client has announced that it knows them."""
    can_prepare = connection.supports("textDocument", "rename", "prepareSupport")
    knows_kinds = connection.supports("textDocument", "codeAction", "codeActionLiteralSupport")
    return {
        "positionEncoding": connection.encoding,
        "textDocumentSync": {
            "openClose": True,
            "change": types.TextDocumentSyncKind.Incremental.value,
            "save": True,
        },
        "notebookDocumentSync": {"notebookSelector": [_PYTHON_CELLS]},
        "hoverProvider": True,
        "definitionProvider": True,
        "referencesProvider": True,
        "documentHighlightProvider": True,
        "documentSymbolProvider": True,
        "inlayHintProvider": True,
        "renameProvider": {"prepareProvider": True} if can_prepare else True,
        "codeActionProvider": {"codeActionKinds": [QUICK_FIX, MOVE]} if knows_kinds else True,
        "semanticTokensProvider": {
            "legend": {"tokenTypes": [TOKEN_TYPE], "tokenModifiers": MODIFIERS},
            "full": {"delta": True},
            "range": True,
        },
        "workspace": {"workspaceFolders": {"supported": True, "changeNotifications": True}},
    }


def initialized(workspace: Workspace, params: types.InitializedParams) -> None:
    connection, workspace.is_running = workspace.connection, True
    workspace.indexer.restart()
    if connection.supports("workspace", "didChangeWatchedFiles", "dynamicRegistration"):
        method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
        watch = types.Registration(method, method, {"watchers": [{"globPattern": _WATCHED}]})
        registrations = types.RegistrationParams([watch])
        connection.protocol.send_request(types.CLIENT_REGISTER_CAPABILITY, registrations)


def change_configuration(workspace: Workspace, params: types.DidChangeConfigurationParams) -> None:
    def take(section: Json) -> None:
        if section != workspace.settings.values:
            workspace.settings.values = section
            workspace.reconfigure()

    def take_answer(answer: Any) -> None:
        match answer:
            case [dict(section)]:
                take(section)

    if (section := our_section(params.settings)) is not None:
        take(section)
    elif workspace.connection.supports("workspace", "configuration"):
        request = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
        protocol = workspace.connection.protocol
        protocol.send_request(types.WORKSPACE_CONFIGURATION, request, take_answer)
    workspace.look_at_disk()


def change_folders(workspace: Workspace, params: types.DidChangeWorkspaceFoldersParams) -> None:
    removed = _paths(folder.uri for folder in params.event.removed)
    kept = [folder for folder in workspace.settings.folders if folder not in removed]
    workspace.settings.folders = kept + _paths(folder.uri for folder in params.event.added)
    workspace.reconfigure()


def change_watched_files(workspace: Workspace, params: types.DidChangeWatchedFilesParams) -> None:
    workspace.look_at_disk(_paths(change.uri for change in params.changes))


def save(workspace: Workspace, params: types.DidSaveTextDocumentParams) -> None:
    workspace.look_at_disk(_paths([params.text_document.uri]))


HANDLERS = {
    types.INITIALIZE: initialize,
    types.INITIALIZED: initialized,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: change_configuration,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: change_folders,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: change_watched_files,
    types.TEXT_DOCUMENT_DID_SAVE: save,
}
