"""Where things are, how each tool is run, and how a command is timed."""

import json
import os
import subprocess
import sys
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.tables import US

PROGRAMS = Path(__file__).with_name("programs")
BARE_SERVER, BARE_PARSE = "bare pygls", "bare ast.parse"

# Each peer runs only its rules for names and scopes, as far as it can be told to.
_PEER_SETTINGS = {
    "ruff.toml": """
target-version = "py314"
lint.select = [
    "F404", "F406", "F701", "F702", "F704", "F706", "F707", "F821", "F822", "F823", "B012", "B023",
    "PLE0115", "PLE0117", "PLE0118", "PLE1142",
]
""",
    "ty.toml": """
environment.python-version = "3.15"
[rules]
all = "ignore"
unresolved-reference = "error"
possibly-unresolved-reference = "warn"
unresolved-global = "warn"
""",
    "pyrefly.toml": """
python-version = "3.15"
preset = "off"
check-unannotated-defs = true
errors = { unknown-name = "error", unbound-name = "error" }
""",
    "mypy.ini": """
[mypy]
check_untyped_defs = True
ignore_missing_imports = True
disable_error_code = arg-type, assignment, attr-defined, call-overload, misc, no-redef, operator,
    union-attr, var-annotated
""",
}


class Cost(NamedTuple):
    wall: float
    processor: float
    """In seconds, as `wall` is, with that of the processes that it waited for."""
    megabytes: float
    """The peak of its largest process."""


class Bench:
    def __init__(self, folder, scratch, runs, peers, untuned_project):
        self.folder, self.scratch, self.runs = folder, scratch, runs
        self.ours, self.theirs = folder / "ours/bin", folder / "peers/bin"
        self.untuned_project = untuned_project
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith("PYTHON")
        }
        self._peers = peers
        restrict_peers(scratch)

    @cached_property
    def _library(self):
        code = "import sysconfig; print(sysconfig.get_path('stdlib'))"
        return Path(subprocess.check_output([self.ours / "python", "-c", code], text=True).strip())

    def module(self, name):
        """The text of a module of the standard library."""
        return (self._library / f"{name}.py").read_text(encoding="utf-8")

    def write(self, name, text):
        path = self.scratch / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def servers(self, *peers):
        commands = {
            US: [self.ours / "scope-ls", "server"],
            "ruff": [self.theirs / "ruff", "server"],
            "ty": [self.theirs / "ty", "server"],
            "zuban": [self.theirs / "zuban", "server"],
            "pyrefly": [self.theirs / "pyrefly", "lsp"],
            BARE_SERVER: [self.theirs / "python", PROGRAMS / "bare_server.py"],
        }
        return self._chosen(commands, peers)

    def checkers(self, path, *peers):
        commands = {
            US: self.check("--no-cache", path),
            "ruff": [self.theirs / "ruff", "check", "--no-cache", "--output-format=concise", path],
            "ty": [self.theirs / "ty", "check", "--output-format=concise", path],
            "pyrefly": [self.theirs / "pyrefly", "check", "--output-format=min-text", path],
            "pyflakes": [self.theirs / "pyflakes", path],
            BARE_PARSE: [self.theirs / "python", PROGRAMS / "bare_parse.py", path],
        }
        return self._chosen(commands, peers)

    def check(self, *arguments):
        return [self.ours / "scope-ls", "check", "--format=concise", *arguments]

    def _chosen(self, commands, peers):
        """Ours, and those peers (by default all) that are installed and wanted."""
        return {
            tool: command
            for tool, command in commands.items()
            if tool == US or (command[0].exists() and _allows(peers or None, tool))
            if tool in (US, BARE_SERVER, BARE_PARSE) or _allows(self._peers, tool)
        }

    def costs(self, commands, directory=None, runs=None):
        """The medians of interleaved runs, after one that warms the caches."""
        rounds = [
            {tool: self._cost(command, directory) for tool, command in commands.items()}
            for _ in range((runs or self.runs) + 1)
        ]
        return {
            tool: Cost(*map(median, zip(*(costs[tool] for costs in rounds[1:]), strict=True)))
            for tool in commands
        }

    def _cost(self, command, directory):
        finished = subprocess.run(
            [sys.executable, "-S", PROGRAMS / "stopwatch.py", *command],
            cwd=directory or self.scratch,
            env=self.environment,
            capture_output=True,
            text=True,
            check=True,
        )
        status, *cost = json.loads(finished.stdout)
        if status not in (0, 1) or "Traceback" in finished.stderr:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{finished.stderr}")
        return cost


def restrict_peers(directory):
    for name, settings in _PEER_SETTINGS.items():
        (directory / name).write_text(settings)


def _allows(names, tool):
    return names is None or tool in names
