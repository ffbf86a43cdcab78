"""One function for each method of LSP.

A handler takes the workspace and the parameters. A query also takes the buffer that they name.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from scope_ls.server.handlers import lifecycle, marks, names, outline, sync
from scope_ls.server.workspace import Workspace

_HANDLERS: dict[str, Any] = {**lifecycle.HANDLERS, **sync.HANDLERS}
_QUERIES: dict[str, Any] = {**names.QUERIES, **marks.QUERIES, **outline.QUERIES}


def register(workspace: Workspace) -> None:
    feature = workspace.connection.feature
    for method, handler in _HANDLERS.items():
        feature(method)(partial(handler, workspace))
    for method, query in _QUERIES.items():
        feature(method)(partial(_run_query, query, workspace))


def _run_query(query: Callable[..., object], workspace: Workspace, params: Any) -> object:
    """We answer for open documents only."""
    buffer = workspace.buffer(params.text_document.uri)
    return buffer and query(workspace, buffer, params)
