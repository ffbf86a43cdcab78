"""Faults found and false alarms, on the project's own cases. We were tuned on them."""

import re
import shutil
import subprocess

from benchmarks.installing import ROOT
from benchmarks.tables import US, Row

_PLACE = re.compile(r"\b((?:bug|ok)_\w+\.py):(\d+):")
# pyflakes cannot be told to run its rules for names alone.
_OTHER_RULES = re.compile(r"imported but unused|never used|is unused|redefinition of unused")


def cases(bench):
    caught, alarms = {}, {}
    paths = sorted((ROOT / "tests" / "cases").glob("*.py"))
    for path in paths:
        lines = path.read_text().splitlines()
        faulty = {number for number, line in enumerate(lines, 1) if "# expect:" in line}
        version = lines[0].removeprefix("# python: ")
        copy = shutil.copy(path, bench.scratch)
        for tool, command in bench.checkers(copy, "ruff", "ty", "pyrefly", "pyflakes").items():
            flagged = _flagged(bench, [*command, *_target(tool, version)])
            caught[tool] = caught.get(tool, 0) + bool(faulty & flagged)
            alarms[tool] = alarms.get(tool, 0) + bool(flagged and not faulty)
    bugs = sum(path.name.startswith("bug_") for path in paths)
    yield Row("faults found", f"of {bugs}", caught)
    yield Row("false alarms", f"in {len(paths) - bugs} correct programs", alarms)


def _target(tool, version):
    return {
        US: [f"--target-version={version}"],
        "ruff": [f"--target-version=py{version.replace('.', '')}"],
        "pyflakes": [],
    }.get(tool, [f"--python-version={version}"])


def _flagged(bench, command):
    finished = subprocess.run(command, cwd=bench.scratch, capture_output=True, text=True)
    lines = (finished.stdout + finished.stderr).splitlines()
    places = (_PLACE.search(line) for line in lines if not _OTHER_RULES.search(line))
    return {int(place[2]) for place in places if place}
