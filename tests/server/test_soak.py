"""Short forms of what scripts/soak.py runs for long."""

import inspect
import random
import sys
import textwrap
import threading

import pytest

from tests.support import soak
from tests.support.raw_client import change_message, position, span
from tests.support.typist import type_and_delete

TYPED = """\
import os
total: "Größe" = "😀"; size = total
class Box:
    __hidden = [n for n in range(3)]
    def f(self, *rest):
        global total
        for each in rest:
            try: yield lambda: each + self.__hidden
            except OSError as error: del total
        return f"{error!r} é {os}"
"""


@pytest.mark.skipif(sys.platform == "win32", reason="reads memory with ps")
def test_edits_and_openings_leave_memory_flat(start, tmp_path):
    # Within a project, the index would grow meanwhile.
    client, text = start(cwd=tmp_path), inspect.getsource(textwrap)
    client.initialize()
    for held in (
        soak.keep_editing(client, text, 1000),
        soak.keep_opening(client, text, 100, tmp_path),
    ):
        assert held[-1] - held[1] < 3
    assert client.shown == []


def test_a_burst_ends_on_the_last_version_with_no_backlog(server, uri):
    server.open(uri, soak.real_module())
    server.diagnostics(uri)
    burst = b"".join(change_message(uri, n, span(0, 0, 0, 0), f"n{n}\n") for n in range(2, 1002))
    writer = threading.Thread(target=server.write, args=[burst])
    writer.start()
    published = [server.read()["params"]]
    while published[-1]["version"] < 1001:
        published.append(server.read()["params"])
    writer.join()
    assert len(published) < 100
    assert [each["code"] for each in published[-1]["diagnostics"]].count("undefined-name") == 1000


def test_a_keystroke_among_two_hundred_files_concerns_one(server, tmp_path):
    uris = [(tmp_path / f"m{number}.py").as_uri() for number in range(200)]
    for uri in uris:
        server.open(uri, "def f(x):\n    return x\n")
        server.diagnostics(uri)
    server.published.clear()
    server.change(uris[100], span(1, 11, 1, 11), "y")
    assert server.rules(uris[100]) == ["undefined-name"]
    assert list(server.published) == [uris[100]]
    assert server.ask("hover", uris[0], position=position(1, 11))


@pytest.mark.parametrize(
    "text",
    [TYPED, "# %%\nx = !ls 😀\n%time y = '😀' + x\n# %%\nprint(y, z)\n"],
    ids=["plain", "cells"],
)
def test_typing_and_deleting(server, text):
    type_and_delete(server, text, random.Random(1), compare_every=5)
