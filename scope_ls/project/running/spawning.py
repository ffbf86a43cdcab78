"""Starting a process of our own, which talks through its standard input and output."""

import os
import sys
from subprocess import PIPE, Popen

_BOOTSTRAP = "import sys; sys.path[:] = sys.argv[2:]; from {} import serve; serve(sys.argv[1])"


def spawn(module: str, argument: str) -> Popen[bytes]:
    """It runs the module's `serve(argument)`. Raises `OSError`."""
    home = os.path.dirname(sys.modules["scope_ls"].__path__[0])
    # -I keeps the checked project's directory off the path from which the process imports.
    python = [
        sys.executable,
        "-I",
        *["-B"] * sys.dont_write_bytecode,
        f"-Xutf8={sys.flags.utf8_mode}",
    ]
    command = [*python, "-c", _BOOTSTRAP.format(module), argument, *sys.path, home]
    return Popen(command, stdin=PIPE, stdout=PIPE, start_new_session=True)
