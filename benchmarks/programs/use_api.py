"""Checks each file of a directory through the Python API."""

import sys
from pathlib import Path

import scope_ls

for path in Path(sys.argv[1]).rglob("*.py"):
    list(scope_ls.analyze(path.read_text(encoding="utf-8")).findings)
