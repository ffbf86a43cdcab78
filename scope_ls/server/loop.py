"""The server's loop: one thread that takes a message, handles it, and publishes what changed."""

import time
from typing import BinaryIO

from pygls.io_ import StdoutWriter

from scope_ls.server import handlers
from scope_ls.server.collector import Collector
from scope_ls.server.connection import Connection
from scope_ls.server.hand_over import hand_over, take_over
from scope_ls.server.transport import Inbox
from scope_ls.server.workspace import Workspace

_SECONDS_BETWEEN_LOOKS = 1.0
_SECONDS_BETWEEN_NEWS = 0.03


class Server:
    def __init__(self, descriptor: int, output: BinaryIO) -> None:
        self.inbox = Inbox(descriptor)
        self.output = output
        self.connection = Connection()
        self.connection.protocol.set_writer(StdoutWriter(output))
        self.workspace = Workspace(self.connection)
        handlers.register(self.workspace)
        self.collector = Collector()
        self._next_look = 0.0
        self._has_worked = False

    def run(self) -> int:
        take_over(self.workspace, self.inbox)
        try:
            return self._serve()
        finally:
            self.workspace.indexer.stop()

    def _serve(self) -> int:
        inbox, workspace, protocol = self.inbox, self.workspace, self.connection.protocol
        while not protocol.has_exited:
            if python := workspace.newer_python:
                workspace.indexer.stop()
                if (status := hand_over(python, workspace, inbox, self.output)) is not None:
                    return status
                workspace.go_on_without(python)
            elif inbox:
                protocol.receive(inbox.pop(), inbox.cancelled)
            elif inbox.is_closed:
                break
            elif (seconds := self._next_look - time.monotonic()) > 0:
                if not self._use_idle_time(seconds):
                    continue
            elif self.connection.is_alive():
                with self.connection.reporting_errors():
                    workspace.look_at_disk()
                self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            else:
                break
            # Nobody needs the diagnostics of a version that a waiting edit replaces.
            if not inbox.waiting_edits and not protocol.has_shut_down:
                with self.connection.reporting_errors():
                    workspace.publish()
            self.collector.tidy()
        return 0 if protocol.has_shut_down else 1

    def _use_idle_time(self, seconds: float) -> bool:
        """Take one step of the work that can wait, or else wait. Returns whether it took one."""
        inbox, workspace = self.inbox, self.workspace
        if self._has_worked:
            inbox.wait(0, is_timed=True)
            if inbox or inbox.is_closed:
                return False
        self._has_worked = False
        if not self.connection.protocol.has_shut_down:
            with self.connection.reporting_errors():
                self._has_worked = workspace.work()
        if not self._has_worked:
            is_busy = workspace.indexer.is_busy
            inbox.wait(min(seconds, _SECONDS_BETWEEN_NEWS) if is_busy else seconds, is_busy)
        return self._has_worked
