"""Running a program, to confirm what a test says of it."""

import re
import subprocess
import sys


def run(source, folder, python=sys.executable):
    """The type and the line of the error that the program ends with. None if it ends well."""
    path = folder / "program.py"
    path.write_text(source, encoding="utf-8")
    result = subprocess.run([python, "-I", "-W", "ignore", path], capture_output=True, text=True)
    if not result.returncode:
        return None
    line = re.findall(r'program.py", line (\d+)', result.stderr)[-1]
    return re.match(r"\w+", result.stderr.splitlines()[-1])[0], int(line)
