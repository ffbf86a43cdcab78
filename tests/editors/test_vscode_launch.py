"""Which program the extension runs as its server."""

import json
import shlex

import pytest

from tests.editors.common import ALONE, eventually, installed, settles
from tests.support import tools


def forwarder(path, program):
    """Makes a program at `path` that runs another, and returns the file that records a run."""
    ran = path.with_name(f"{path.name}.ran")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f'#!/bin/sh\n: > {shlex.quote(str(ran))}\nexec {shlex.quote(str(program))} "$@"\n'
    )
    path.chmod(0o755)
    return ran


def starts(window, *words):
    """Waits until the newest server is that command, and works."""
    eventually(lambda: all(str(word) in " ".join(window.server.launches()[-1:]) for word in words))
    settles(window.problems, ALONE)


def test_the_order_of_preference(vscode, workspace):
    for module in ("attrs", "json", "scope_ls"):
        (workspace / f"{module}.py").write_text("raise SystemExit('imported from the workspace')")
    window = vscode()
    server = window.server
    window.show_problems()
    starts(window, server.programs / "python3", "bundled")

    selected = workspace / ".venv/bin/python"
    forwarder(selected, tools.python("3.15"))
    window.configure({"python.defaultInterpreterPath": str(selected)})
    starts(window, selected, "bundled")

    forwarder(server.programs / "scope-ls", installed("scope-ls"))
    window.run("scope-ls: Restart Server")
    starts(window, server.programs / "scope-ls")

    forwarder(selected.with_name("scope-ls"), installed("scope-ls"))
    window.run("scope-ls: Restart Server")
    starts(window, selected.with_name("scope-ls"))

    forwarder(workspace / "my tools/lint", installed("scope-ls"))
    window.configure({"scope-ls.path": "${workspaceFolder}/my tools/lint"})
    starts(window, workspace / "my tools/lint")


def test_with_no_fit_python_one_message_says_what_to_do(vscode):
    window = vscode(python="3.10")
    advice = (
        'scope-ls needs Python 3.11 or later. Install it, or set "scope-ls.python" to its path.'
    )
    settles(window.notifications, [advice])

    window.configure({"scope-ls.python": str(tools.python("3.12"))})
    window.show_problems()
    starts(window, tools.python("3.12"))


@pytest.mark.parametrize("trusted", [True, False], ids=["trusted", "untrusted"])
def test_only_a_trusted_workspace_chooses_the_program(vscode, workspace, trusted):
    python = workspace / "tools/python"
    records = [
        forwarder(python, tools.python("3.11")),
        forwarder(workspace / "bin/python3", tools.python("3.11")),
        forwarder(workspace / "tools/lint", installed("scope-ls")),
    ]
    named = {"scope-ls.python": str(python), "python.defaultInterpreterPath": str(python)}
    (workspace / ".vscode").mkdir()
    (workspace / ".vscode/settings.json").write_text(json.dumps(named))

    window = vscode(trusted=trusted, settings={"scope-ls.path": "tools/lint"})
    window.show_problems()
    starts(window, workspace / "tools/lint" if trusted else window.server.programs / "python3")
    assert any(record.exists() for record in records) == trusted
