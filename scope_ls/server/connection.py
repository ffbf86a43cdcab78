"""The editor at the other end: what it can do, and what we tell it."""

import os
import sys
import traceback
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.server import JsonRPCServer

from scope_ls.project.problems import internal_error
from scope_ls.server.protocol import Protocol, make_converter
from scope_ls.server.transport import Json
from scope_ls.syntax.code_units import ENCODINGS

_DEFAULT_ENCODING = "utf-16"
_REFRESHES = {
    "semanticTokens": types.WORKSPACE_SEMANTIC_TOKENS_REFRESH,
    "inlayHint": types.WORKSPACE_INLAY_HINT_REFRESH,
}


class Connection(JsonRPCServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__(Protocol, make_converter)
        self.introduction: Json = {}
        """The parameters of `initialize`."""
        self.encoding = _DEFAULT_ENCODING
        self._editor: int | None = None
        self._parent: int | None = None
        self._said: set[Hashable] = set()

    def meet(self, introduction: Json) -> None:
        self.introduction = introduction
        offered = self.capabilities("general", "positionEncodings")
        self.encoding = next((name for name in offered if name in ENCODINGS), _DEFAULT_ENCODING)
        # A process that we cannot see, as from a container, is no guide.
        editor = introduction.get("processId")
        if isinstance(editor, int) and editor > 0 and _is_running(editor):
            self._editor = editor

    def supports(self, *path: str) -> bool:
        return bool(self._capability(path))

    def capabilities(self, *path: str) -> list[str]:
        """One that is a list of names."""
        names = self._capability(path)
        return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []

    def _capability(self, path: tuple[str, ...]) -> object:
        value = self.introduction.get("capabilities")
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def end_with_parent(self) -> None:
        self._parent = os.getppid()

    def is_alive(self) -> bool:
        has_editor = self._editor is None or _is_running(self._editor)
        return has_editor and self._parent in (None, os.getppid())

    def refresh(self) -> None:
        """Have the client ask again for the colours and hints, though no text has changed."""
        for feature, method in _REFRESHES.items():
            if self.supports("workspace", feature, "refreshSupport"):
                self.protocol.send_request(method)

    def show(self, message: str, level: types.MessageType = types.MessageType.Warning) -> None:
        # Messages quote the project's files, and VS Code makes a link of `[text](command:…)`.
        params = {"type": level.value, "message": f"scope-ls: {message.replace('](', '] (')}"}
        self.protocol.notify(types.WINDOW_SHOW_MESSAGE, params)

    def show_once(self, message: str) -> None:
        if self._is_news(message):
            self.show(message)

    def show_failure(self, failure: str) -> None:
        """Once for each part of us that fails, whatever words follow the colon."""
        if self._is_news(failure.partition(":")[0]):
            self.show(failure, types.MessageType.Error)

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except ConnectionError:
            raise
        except Exception as error:
            self.report_server_error(error)

    def report_server_error(self, error: Exception, source: Any = None) -> None:
        if isinstance(error, JsonRpcException):
            # A client's fault, which its user cannot fix.
            print(f"scope-ls: {error.message}", file=sys.stderr)
            return
        place = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        if self._is_news((type(error), *place[-1:])):
            traceback.print_exception(error)
            message = f"{internal_error(error)}. The server's log has the details."
            self.show(message, types.MessageType.Error)

    def _is_news(self, key: Hashable) -> bool:
        is_news = key not in self._said
        self._said.add(key)
        return is_news


def _is_running(process: int) -> bool:
    """On Windows, where this signal would interrupt the process, only a closed pipe tells."""
    if sys.platform == "win32":
        return False
    try:
        os.kill(process, 0)
    except (OSError, OverflowError):
        return False
    return True
