"""Handing over to a newer Python, since `ast` knows only the running one's grammar."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from scope_ls.semantics.versions import RUNNING, VERSIONS, Version

if TYPE_CHECKING:
    from scope_ls.semantics.scopes.module import Module
    from scope_ls.syntax.source import Span

# These tell the newer interpreter about the first, so that a hand-over changes only the parser.
_FIRST_VERSION, _FIRST_PREFIX = "SCOPE_LS_FIRST_VERSION", "SCOPE_LS_FIRST_PREFIX"
_ISOLATED = ("-I", "-S")
_PROBE = "import sys; print(ascii((sys.implementation.name, sys.version_info[:2], sys.executable)))"
_START = (
    "import runpy, sys; sys.path += {!a}; "
    "runpy.run_module('scope_ls', run_name='__main__', alter_sys=True)"
)


def first_version() -> Version:
    """That of the interpreter which the user started: the default target."""
    return VERSIONS.get(os.environ.get(_FIRST_VERSION, ""), RUNNING)


def active_prefix(python: str | None = None) -> str:
    """The directory of the user's environment: the setting's, the activated one, or our own."""
    if python and (program := next(_programs(python), None)):
        directory = os.path.dirname(program)
        in_subdirectory = os.path.basename(directory) in ("bin", "Scripts")
        return os.path.dirname(directory) if in_subdirectory else directory
    variables = ("VIRTUAL_ENV", "CONDA_PREFIX", _FIRST_PREFIX)
    return os.path.abspath(next(filter(None, map(os.environ.get, variables)), sys.prefix))


def needs_newer(module: Module) -> bool:
    """Whether a newer parser might accept what the running one refused."""
    return module.options.target > RUNNING and any(_broken(module))


def is_unreadable(module: Module) -> bool:
    """Whether the refused text looks like newer syntax, so that no finding can be trusted."""
    if not needs_newer(module):
        return False
    from scope_ls.project.newer_syntax import looks_newer

    return any(looks_newer(module.source, span, module.options.target) for span in _broken(module))


def missing_message(target: Version) -> str:
    wanted, running = _dotted(target), _dotted(RUNNING)
    return (
        f"files with syntax newer than Python {running} were not checked: no Python {wanted} was "
        f"found. Put python{wanted} on PATH, or name it with --python or the editor's setting."
    )


@cache
def find_newer(target: Version, python: str | None = None) -> str | None:
    """The first interpreter that knows the target's grammar, else the newest that is newer than us.

    `python` must come from the command line or the editor, never from the checked project.
    Each hand-over goes to a strictly newer version, so there can be no loop.
    """
    newest: tuple[Version, str | None] = RUNNING, None
    for program in dict.fromkeys(_candidates(target, python)):
        found = _probe(program)
        if found and found[0] > max(newest[0], sys.version_info[:2]):
            if found[0] >= target:
                return found[1]
            newest = found
    return newest[1]


def command(interpreter: str) -> list[str]:
    """Runs `scope-ls` there, from our own files and blind to the working directory."""
    package_parent = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    installed = [p for p in sys.path if p.endswith(("site-packages", "dist-packages"))]
    paths = list(dict.fromkeys([package_parent, *installed]))
    flags = [*_ISOLATED, *["-B"] * sys.dont_write_bytecode, f"-Xutf8={sys.flags.utf8_mode}"]
    return [interpreter, *flags, "-c", _START.format(paths)]


def child_environment() -> dict[str, str]:
    return {_FIRST_VERSION: _dotted(RUNNING), _FIRST_PREFIX: sys.prefix, **os.environ}


def hand_over(interpreter: str, arguments: Sequence[str], stdin: bytes | None = None) -> int:
    """Run the command there, and return its status. `stdin` is what we have already read of it."""
    import subprocess

    sys.stdout.flush()
    line = [*command(interpreter), *arguments]
    status = subprocess.run(line, input=stdin, env=child_environment(), check=False).returncode
    return status if status >= 0 else 2


def _broken(module: Module) -> Iterator[Span]:

    for unit in module.units:
        yield from map(unit.span, unit.broken)


def _candidates(target: Version, python: str | None) -> Iterator[str]:
    if python:
        yield from _programs(python)
    prefix = active_prefix()
    if prefix != sys.prefix:
        directories = [os.path.join(prefix, "bin"), os.path.join(prefix, "Scripts"), prefix]
        yield from _programs("python", directories)
    # The target itself, then newer ones, then the older ones that are still newer than us.
    versions = [version for version in VERSIONS.values() if version > RUNNING]
    for version in sorted(versions, key=lambda version: version < target):
        yield from _programs(f"python{_dotted(version)}")
    yield from _programs("python3")
    yield from _programs("python")


def _programs(name: str, directories: list[str] | None = None) -> Iterator[str]:
    """Not `shutil.which`, which may answer with a file of the working directory."""
    if os.path.dirname(name):
        paths = [os.path.abspath(os.path.expanduser(name))]
    else:
        paths = [
            os.path.join(d, name) for d in directories or os.get_exec_path() if os.path.isabs(d)
        ]
    for path in paths:
        yield from filter(os.path.isfile, (path, f"{path}.exe"))


def _probe(program: str) -> tuple[Version, str] | None:
    """The version and true path of a CPython."""
    import ast
    import subprocess

    try:
        # Away from the project, whose `.python-version` would steer a version manager's shim.
        answer = subprocess.check_output(
            [program, *_ISOLATED, "-c", _PROBE],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=os.path.abspath(os.sep),
            timeout=10,
        )
        implementation, version, executable = ast.literal_eval(answer.decode())
    except (OSError, subprocess.SubprocessError, SyntaxError, TypeError, ValueError):
        return None
    return (version, executable) if implementation == "cpython" else None


def _dotted(version: Version) -> str:
    return f"{version[0]}.{version[1]}"
