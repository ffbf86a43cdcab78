"""Showing that the workspace is being indexed."""

import os

from lsprotocol import types

from scope_ls.server.connection import Connection


class Progress:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._token: str | None = None

    def begin(self) -> None:
        if self._token or not self._connection.supports("window", "workDoneProgress"):
            return
        self._token = f"scope-ls-{os.urandom(4).hex()}"
        create = types.WorkDoneProgressCreateParams(self._token)
        self._connection.protocol.send_request(types.WINDOW_WORK_DONE_PROGRESS_CREATE, create)
        self._send(kind="begin", title="Indexing", percentage=0)

    def report(self, done: int, total: int) -> None:
        self._send(
            kind="report", message=f"{done} of {total} files", percentage=100 * done // total
        )

    def end(self) -> None:
        self._send(kind="end")
        self._token = None

    def _send(self, **value: object) -> None:
        if self._token:
            self._connection.protocol.notify(types.PROGRESS, {"token": self._token, "value": value})
