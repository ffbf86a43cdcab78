"""Passing a running session to a newer Python, whose parser knows the target's grammar.

The new server inherits both pipes, so no message takes a detour. It gets what we had been told
in a file, which it removes; we only wait for it to end.
"""

import json
import os
import subprocess
from contextlib import suppress
from typing import BinaryIO

from lsprotocol import types

from scope_ls.project import interpreters
from scope_ls.server.files import OpenFile, OpenNotebook
from scope_ls.server.transport import Inbox, Json, frame
from scope_ls.server.workspace import Workspace

_SESSION_FILE = "SCOPE_LS_SESSION"


def hand_over(python: str, workspace: Workspace, inbox: Inbox, output: BinaryIO) -> int | None:
    """The new server's exit status, or None if it never started, and the session is still ours."""
    # It brings three compression libraries with it, and most sessions never get here.
    import tempfile

    settings = workspace.settings
    state = {
        "introduction": workspace.connection.introduction,
        "settings": settings.values,
        "folders": settings.folders,
        "problems": list(settings.problems),
    }
    openings = b"".join(frame(_opening(file)) for file in workspace.files.values())
    with suppress(OSError), tempfile.TemporaryDirectory(prefix="scope-ls-") as directory:
        path = os.path.join(directory, "session")
        with open(path, "wb") as session:
            session.writelines([json.dumps(state).encode(), b"\n", openings, inbox.unread()])
        status = subprocess.call(
            [*interpreters.command(python), "server"],
            stdin=inbox.descriptor,
            stdout=output,
            env={**interpreters.child_environment(), _SESSION_FILE: path},
        )
        if not os.path.exists(path):
            return status if status >= 0 else 1
    return None


def take_over(workspace: Workspace, inbox: Inbox) -> None:
    """Go on with the session of the server that started us, if one did."""
    path = os.environ.pop(_SESSION_FILE, None)
    if path is None:
        return
    with open(path, "rb") as session:
        state = json.loads(session.readline())
        inbox.feed(session.read())
    os.remove(path)
    os.rmdir(os.path.dirname(path))
    connection, settings = workspace.connection, workspace.settings
    connection.meet(state["introduction"])
    # That is the process which the client knows, and may kill.
    connection.end_with_parent()
    connection.protocol.is_initialized = True
    settings.values, settings.folders = state["settings"], state["folders"]
    settings.problems = set(state["problems"])
    workspace.is_running = True
    workspace.reconfigure()


def _opening(file: OpenFile) -> Json:
    items = [
        {"uri": b.uri, "languageId": b.language, "version": b.version, "text": b.source.text}
        for b in file.buffers
    ]
    if not isinstance(file, OpenNotebook):
        return {"method": types.TEXT_DOCUMENT_DID_OPEN, "params": {"textDocument": items[0]}}
    cells = [{"kind": cell.kind, "document": cell.document} for cell in file.cells]
    notebook = {"uri": file.uri, "notebookType": "", "version": 0, "cells": cells}
    params = {"notebookDocument": notebook, "cellTextDocuments": items}
    return {"method": types.NOTEBOOK_DOCUMENT_DID_OPEN, "params": params}
