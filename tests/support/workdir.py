"""A project in a temporary directory, and the command run in it."""

import json
import subprocess
import sys
from typing import NamedTuple

from scope_ls.cli.main import run

COMMAND = [sys.executable, "-m", "scope_ls"]

UNDEFINED = "print(missing)\n"
FIXABLE = "total = 0\ndef bump():\n    nonlocal total\n    total += 1\n"
FIXED = FIXABLE.replace("nonlocal", "global")
MAYBE_UNBOUND = "def f(flag):\n    if flag:\n        x = 1\n    return x\n"


class Result(NamedTuple):
    status: int
    out: str
    err: str


class Workdir:
    def __init__(self, path, capsys):
        self.path = path
        self._capsys = capsys

    def write(self, files):
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def configure(self, text, directory="."):
        self.write({f"{directory}/pyproject.toml": f"[tool.scope-ls]\n{text}\n"})

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def run(self, *arguments):
        """In this process, which is quick."""
        return Result(run(arguments), *self._capsys.readouterr())

    def start(self, *arguments, stdin=b"", command=COMMAND):
        """As a process of its own."""
        done = subprocess.run([*command, *arguments], input=stdin, capture_output=True, timeout=120)
        return Result(done.returncode, done.stdout.decode(), done.stderr.decode())

    def findings(self, *arguments):
        result = self.run("check", "--format", "json", *arguments)
        assert result.err == ""
        return json.loads(result.out)

    def paths(self, *arguments):
        return [finding["path"] for finding in self.findings(*arguments)]

    def rules(self, *arguments):
        return [finding["rule"] for finding in self.findings(*arguments)]


def notebook(*cells):
    """The text of an .ipynb file. A cell that starts with "# " is Markdown."""
    records = [
        {"cell_type": "markdown", "metadata": {}, "source": cell}
        if cell.startswith("# ")
        else {"cell_type": "code", "metadata": {}, "outputs": [], "source": cell.splitlines(True)}
        for cell in cells
    ]
    return json.dumps({"cells": records, "metadata": {}, "nbformat": 4}, indent=1)
