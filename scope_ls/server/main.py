"""Readies the process for a server, and starts one."""

import gc
import linecache
import logging
import os
import sys
from contextlib import suppress
from typing import BinaryIO


def serve() -> int:
    """Serve one client on standard input and output, and give the exit status."""
    streams = _take_standard_streams()
    # pygls logs a traceback for such everyday things as a client that has gone.
    logging.disable()
    _import_pygls_leanly()
    from scope_ls.server.loop import Server

    with suppress(ConnectionError):
        return Server(*streams).run()
    return 1


def _take_standard_streams() -> tuple[int, BinaryIO]:
    """Private copies of both, so that no stray `print` or child process can corrupt the stream."""
    incoming, outgoing = os.dup(0), os.dup(1)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return incoming, os.fdopen(outgoing, "wb")


def _import_pygls_leanly() -> None:
    """That import is most of the server's start, and most of its memory."""
    # pygls imports asyncio, which loads OpenSSL if it can. We open no socket.
    sys.modules.setdefault("ssl", None)  # type: ignore[arg-type]
    gc.set_threshold(20_000)
    import pygls.server  # noqa: F401

    # attrs leaves behind the source and a first draft of each of lsprotocol's classes.
    linecache.clearcache()
    gc.collect(1)
