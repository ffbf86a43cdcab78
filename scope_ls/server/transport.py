"""Whole messages from a pipe, read without a thread.

Each read takes all that has arrived, so the server sees which edits and cancellations wait
behind the message in hand.
"""

import json
import os
import re
import select
import sys
from collections import deque
from typing import Any

from lsprotocol import types

Json = dict[str, Any]

UNREADABLE = object()
"""Stands in the queue for a message that is not JSON."""

_READ_SIZE = 1 << 16
_CONTENT_LENGTH = re.compile(rb"content-length: *(\d{1,12})", re.IGNORECASE)
_EDITS = (types.TEXT_DOCUMENT_DID_CHANGE, types.NOTEBOOK_DOCUMENT_DID_CHANGE)


def frame(message: object) -> bytes:
    body = b"" if message is UNREADABLE else json.dumps(message).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


class Inbox:
    """The messages that have arrived and are not yet handled."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.is_closed = False
        self.waiting_edits = 0
        self.cancelled: set[int | str] = set()
        """The ids that a waiting `$/cancelRequest` names."""
        self._messages: deque[object] = deque()
        self._buffer = bytearray()

    def __bool__(self) -> bool:
        return bool(self._messages)

    def wait(self, seconds: float, is_timed: bool = False) -> None:
        """Read once. Windows cannot time a pipe out, so there it polls or waits for the client."""
        if sys.platform != "win32":
            if not select.select([self.descriptor], [], [], seconds)[0]:
                return
        elif is_timed and not _poll(self.descriptor, seconds):
            return
        data = os.read(self.descriptor, _READ_SIZE)
        self.is_closed = not data
        self.feed(data)

    def feed(self, data: bytes) -> None:
        buffer, start = self._buffer, 0
        buffer += data
        while (header_end := buffer.find(b"\r\n\r\n", start)) >= 0:
            length = _CONTENT_LENGTH.search(buffer, start, header_end)
            body = header_end + 4
            end = body + int(length[1]) if length else body
            if end > len(buffer):
                break
            self._add(buffer[body:end])
            start = end
        del buffer[:start]

    def _add(self, body: bytearray) -> None:
        try:
            message = json.loads(body)
        except (ValueError, RecursionError):
            message = UNREADABLE
        self._messages.append(message)
        self.waiting_edits += _is_edit(message)
        match message:
            case {"method": types.CANCEL_REQUEST, "params": {"id": int() | str() as request}}:
                self.cancelled.add(request)

    def pop(self) -> object:
        message = self._messages.popleft()
        self.waiting_edits -= _is_edit(message)
        if not self._messages:
            self.cancelled.clear()
        return message

    def unread(self) -> bytes:
        """All that was taken from the pipe and not handled, as it would arrive."""
        return b"".join(map(frame, self._messages)) + self._buffer


if sys.platform == "win32":

    def _poll(descriptor: int, seconds: float) -> bool:
        """Whether a read would not block. On a broken pipe it would not."""
        import ctypes
        import msvcrt
        import time

        handle, size = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_ulong()
        peek, end = ctypes.windll.kernel32.PeekNamedPipe, time.monotonic() + seconds
        while peek(handle, None, 0, None, ctypes.byref(size), None) and not size.value:
            if time.monotonic() >= end:
                return False
            time.sleep(0.001)
        return True


def _is_edit(message: object) -> bool:
    return isinstance(message, dict) and message.get("method") in _EDITS
