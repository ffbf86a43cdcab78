"""Running a program, to confirm what a test says of it."""

import os
import re
import subprocess
import sys


def run(source, folder, python=sys.executable):
    """The type and the line of the error that the program ends with. None if it ends well."""
    path = folder / "program.py"
    path.write_text(source, encoding="utf-8")
    return run_file(path, python)


def run_file(path, python=sys.executable):
    """The line is the last one of the traceback that is in the file's folder."""
    command = [python, "-B", "-E", "-s", "-W", "ignore", path]
    result = subprocess.run(command, capture_output=True, text=True)
    if not result.returncode:
        return None
    own_file = re.escape(f"{path.parent}{os.sep}")
    line = re.findall(rf'{own_file}[\w/\\]+\.py", line (\d+)', result.stderr)[-1]
    return re.findall(r"(?m)^(?:\w+\.)*([A-Z]\w*)(?::|$)", result.stderr)[-1], int(line)
