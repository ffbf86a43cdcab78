"""The `scope-ls` command. Each subcommand is imported only when it runs."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from scope_ls.cli.arguments import parse
from scope_ls.cli.terminal import complain
from scope_ls.project.problems import NewerPythonFound, Problem, internal_error
from scope_ls.project.running.memory import collect_rarely

TROUBLE = 2
# What a shell reports for a program that SIGINT or SIGPIPE has ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    status = run(sys.argv[1:])
    with suppress(OSError):
        sys.stderr.flush()
    # Freeing every module and object, one by one, would be much of a short run.
    os._exit(status)


def run(argv: Sequence[str]) -> int:
    """Run a command line, and give its exit status."""
    try:
        try:
            status = _dispatch(parse(argv), argv)
        except SystemExit as leaving:
            status = int(leaving.code or 0)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except (Problem, OSError) as problem:
        complain(str(problem))
    except Exception as error:
        complain(internal_error(error))
    return TROUBLE


def _dispatch(arguments: Namespace, argv: Sequence[str]) -> int:
    if arguments.command == "server":
        from scope_ls.server.main import serve

        return serve()
    collect_rarely()
    try:
        status: int = import_module(f"scope_ls.cli.{arguments.command}").run(arguments)
    except NewerPythonFound as found:
        from scope_ls.project.files.contents import stdin_if_read
        from scope_ls.project.interpreters import hand_over

        return hand_over(found.interpreter, argv, stdin_if_read())
    return status
