"""Comparing our errors with those of a real CPython."""

import json
import os
import subprocess
from pathlib import Path

from tests.support.tools import ROOT, VERSIONS, as_tuple, python

OLDEST_HOST, NEWEST_HOST = VERSIONS[1], VERSIONS[-1]


def own_host(target):
    """The oldest Python that runs us and parses all that the target does."""
    return max(target, OLDEST_HOST, key=as_tuple)


def _verdicts(version, programs, *arguments):
    result = subprocess.run(
        [python(version), Path(__file__).with_name("worker.py"), *arguments],
        input=json.dumps(programs),
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        check=True,
    )
    return json.loads(result.stdout)


def cpython_verdicts(programs, version):
    try:
        return _verdicts(version, programs)
    except subprocess.CalledProcessError as error:
        if error.returncode > 0:
            raise
    # Some program kills the compiler with a signal. Find it, and judge the others.
    if len(programs) == 1:
        return [["crash", 0, "killed"]]
    half = len(programs) // 2
    return cpython_verdicts(programs[:half], version) + cpython_verdicts(programs[half:], version)


def our_errors(programs, target, host=None):
    found = _verdicts(host or own_host(target), programs, target)
    return [errors and [tuple(error) for error in errors] for errors in found]


def agrees(verdict, errors):
    """CPython stops at one error, which must be among ours."""
    if verdict is None:
        return not errors
    stage, line, message = verdict
    if stage == "crash":
        return True
    if stage == "parser":
        return bool(errors)
    # CPython loses the line of a jump out of `except*` that passes a `with` or a `finally`.
    return any(text == message and line in (number, -1) for number, text in errors)


def compare(programs, target, host=None):
    """The differences, and CPython's verdicts on all the programs that the host can parse."""
    rows = zip(
        programs,
        cpython_verdicts(programs, target),
        our_errors(programs, target, host),
        strict=True,
    )
    rows = [row for row in rows if row[2] is not None]
    return [row for row in rows if not agrees(*row[1:])], [row[1] for row in rows]
