"""Our end of the indexing process. A thread does the waiting, and touches nothing else."""

import json
from collections import deque
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

from scope_ls.project.running.spawning import spawn
from scope_ls.server.indexing.child import DONE, Request

DIED = "died"
_DONE = json.dumps([DONE]).encode()


class Process:
    def __init__(self) -> None:
        """Raises `OSError`."""
        self.news: deque[bytes] = deque()
        """Lines of JSON. One is decoded at a time, between the client's messages."""
        self._process = spawn("scope_ls.server.indexing.child", "")
        self._requests: SimpleQueue[Request | None] = SimpleQueue()
        Thread(target=self._converse, daemon=True).start()

    def request(self, request: Request) -> None:
        self._requests.put(request)

    def stop(self) -> None:
        self._requests.put(None)
        self._process.kill()
        self._process.wait()

    def _converse(self) -> None:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        with suppress(OSError), requests, replies:
            for request in iter(self._requests.get, None):
                requests.write(json.dumps(request).encode() + b"\n")
                requests.flush()
                for line in replies:
                    if not line.endswith(b"\n"):
                        break
                    self.news.append(line)
                    if line.startswith(_DONE):
                        break
                else:
                    break
        self.news.append(json.dumps([DIED]).encode())
