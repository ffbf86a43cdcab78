"""Other interpreters and editors for the tests, from conda-forge."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

VERSIONS = ["3.10", "3.11", "3.12", "3.13", "3.14", "3.15"]
ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "rules" / "cases"
TOOLS = Path(os.environ.get("SCOPE_LS_TOOLS", Path.home() / ".cache" / "scope-ls-tools"))


def as_tuple(version):
    return tuple(map(int, version.split(".")))


@functools.cache
def conda_program(environment, program, *packages):
    """The path of `program` in an environment of `packages`, which is made on first use."""
    prefix = TOOLS / environment
    path = prefix / "bin" / program
    if not path.exists():
        if sys.platform == "win32" or not shutil.which("micromamba"):
            pytest.skip(f"needs micromamba, on Linux or macOS, to install {' '.join(packages)}")
        command = ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", *packages]
        subprocess.run(command, check=True)
    return path


def python(version):
    """A real CPython of that version, such as "3.12"."""
    return conda_program(f"py{version}", "python", f"python={version}", "pip")
