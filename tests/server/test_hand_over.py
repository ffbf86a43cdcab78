"""A server that was started on Python 3.11 meets code for 3.14."""

import os
import sysconfig

import pytest

from tests.support import tools
from tests.support.raw_client import change_message, position, span

NEW_SYNTAX = 'def greet[T](name: T):\n    return t"{name} {gone}"\n'
UNDEFINED = ["undefined-name"]


@pytest.fixture
def old_server(start, tmp_path):
    """Neither interpreter has our dependencies installed, and PATH has only what a test adds."""
    programs = tmp_path / "bin"
    programs.mkdir()
    paths = [str(tools.ROOT), sysconfig.get_path("purelib")]
    code = f"import sys; sys.path += {paths!r}; from scope_ls.cli.main import main; main()"
    environment = {"PATH": str(programs), "TMPDIR": str(programs)}
    return start([tools.python("3.11"), "-c", code, "server"], env=environment)


def test_a_newer_python_on_the_path_takes_over_in_mid_session(old_server, tmp_path, uri):
    (tmp_path / "bin" / "python3.14").symlink_to(tools.python("3.14"))
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "pyproject.toml").write_text('[project]\nrequires-python = ">=3.14"\n')
    new, client = (tmp_path / "new" / "main.py").as_uri(), old_server
    client.initialize(tmp_path, {"general": {"positionEncodings": ["utf-8"]}}, {"selct": []})
    client.open(uri, "x = 'é'\n")
    client.change(uri, span(0, 8, 0, 8), " + gone")
    assert client.rules(uri) == UNDEFINED

    client.open(new, NEW_SYNTAX)
    # The second message is cut short by the hand-over.
    edits = change_message(new, 2, span(0, 0, 0, 0), "\n") + change_message(uri, 3, None, "'é', z")
    client.write(edits[:-9])
    client.versions[new] = 2
    assert [each["range"] for each in client.diagnostics(new)] == [span(2, 21, 2, 25)]
    client.write(edits[-9:])
    client.versions[uri] = 3
    assert [each["range"] for each in client.diagnostics(uri)] == [span(0, 6, 0, 7)]
    assert "local" in client.ask("hover", new, position=position(2, 15))["contents"]["value"]
    assert len(client.shown) == 1
    assert os.listdir(tmp_path / "bin") == ["python3.14"]
    client.request("shutdown")
    client.notify("exit", None)
    assert client.process.wait() == 0


def test_without_one_it_says_so_once_and_blames_no_valid_code(old_server, tmp_path, uri):
    client = old_server
    client.initialize(tmp_path, options={"target-version": "3.14"})
    client.open(uri, NEW_SYNTAX)
    client.open("untitled:new", NEW_SYNTAX)
    client.open("untitled:old", "gone\n")
    rules = [client.rules(each) for each in (uri, "untitled:new", "untitled:old")]
    assert rules == [[], [], UNDEFINED]
    (message,) = client.shown
    assert "Python 3.14" in message

    cell = {"uri": "cell:1", "languageId": "python", "version": 1, "text": NEW_SYNTAX}
    cells = [{"kind": 2, "document": "cell:1"}]
    notebook = {"uri": "untitled:book", "notebookType": "", "version": 1, "cells": cells}
    params = {"notebookDocument": notebook, "cellTextDocuments": [cell]}
    client.notify("notebookDocument/didOpen", params)
    settings = {"target-version": "3.14", "python": str(tools.python("3.14"))}
    client.notify("workspace/didChangeConfiguration", {"settings": {"scope-ls": settings}})
    assert client.rules(uri) == client.rules("cell:1") == UNDEFINED

    client.process.kill()
    with pytest.raises(EOFError):
        while client.read():
            pass
    assert client.process.returncode is None, "the new server went only when the old was reaped"


def test_a_python_that_cannot_run_the_server_loses_nothing(old_server, tmp_path, uri):
    broken = tmp_path / "bin" / "python3.14"
    broken.write_text(f"#!/bin/sh\necho \"('cpython', (3, 14), '{tmp_path}/missing')\"\n")
    broken.chmod(0o755)
    old_server.initialize(tmp_path, options={"target-version": "3.14"})
    old_server.open(uri, "gone\n")
    old_server.open("untitled:1", "")
    assert old_server.rules(uri) == UNDEFINED
    (message,) = old_server.shown
    assert "could not start" in message
