"""What the tests of both editors share."""

import re
import shutil
import sysconfig
import time

import pytest

PATIENCE = 120  # Seconds. Only a failing test waits this long.

SAMPLE = """\
import math

total = 0


def make_counter(step):
    count = 0

    def bump():
        nonlocal count
        count += step
        return math.floor(count) + total

    return bump


def record(amount):
    total += amount
    return amuont
"""
WITH_GLOBAL = SAMPLE.replace("    total += amount", "    global total\n    total += amount")
RESPELT = SAMPLE.replace("amuont", "amount")
RENAMED = re.sub(r"\bcount\b", "tally", SAMPLE)


def place(line, name):
    """The line and column, both from 1, of a name on that line of the sample."""
    return line, SAMPLE.splitlines()[line - 1].index(name) + 1


MODULE_VARIABLE = place(12, "total")
IMPORTED = place(12, "math")
FUNCTION = place(6, "make_counter")
CELL = place(7, "count")
FREE = place(11, "count")
LOCAL = place(18, "amount")
ACCIDENTAL_LOCAL = place(18, "total")
MISSPELT = place(19, "amuont")

# The line and the source of each finding.
ALONE = [(18, "scope-ls"), (19, "scope-ls")]
# The undefined name is shown once.
WITH_TY = [(18, "scope-ls"), (18, "ty"), (19, "ty")]


def eventually(check):
    """Repeats `check` until its assertions hold and its result is true."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            result = check()
            assert result
            return result
        except AssertionError:
            if time.monotonic() > deadline:
                raise
        time.sleep(0.1)


def settles(observe, expected):
    """Waits until `observe()` equals `expected`, and shows the difference if it never does."""

    def check():
        seen = observe()
        assert seen == expected, f"{seen!r} != {expected!r}"
        return True

    eventually(check)


def installed(program):
    """A program of the environment that runs the tests."""
    path = shutil.which(program, path=sysconfig.get_path("scripts"))
    return path or pytest.skip(f"needs {program}, from the `test` extra")
