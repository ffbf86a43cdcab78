"""The floor for a checker in Python: read and parse each file, and do nothing with it."""

import ast
import sys
from pathlib import Path

for path in Path(sys.argv[1]).rglob("*.py"):
    ast.parse(path.read_bytes())
