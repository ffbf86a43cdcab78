"""The situations from public bug reports, through the command line of their own Python.

A case is a file, or a folder that runs as `main.py`. Running it confirms its label.
"""

import ast
import json
import os
import subprocess
import sysconfig

import pytest

from scope_ls import analyze
from tests.support.markers import wanted
from tests.support.running import run_file
from tests.support.tools import CASES, ROOT, python

ALL = sorted([*CASES.glob("bug_*"), *CASES.glob("ok_*")])


def entry_of(case):
    return case / "main.py" if case.is_dir() else case


def files_of(case):
    return sorted(case.rglob("*.py")) if case.is_dir() else [case]


def version_of(case):
    return entry_of(case).read_text().splitlines()[0].removeprefix("# python: ")


@pytest.fixture(scope="module")
def findings():
    by_file = {}
    for version in set(map(version_of, ALL)):
        cases = [case.name for case in ALL if version_of(case) == version]
        command = [python("3.12"), "-m", "scope_ls", "check", "--no-cache", "--format", "json"]
        result = subprocess.run(
            [*command, "--target-version", version, *cases],
            cwd=CASES,
            env={
                **os.environ,
                "PYTHONPATH": os.pathsep.join([str(ROOT), sysconfig.get_path("purelib")]),
            },
            capture_output=True,
        )
        for finding in json.loads(result.stdout):
            by_file.setdefault(CASES / finding["path"], []).append(finding)
    return by_file


@pytest.mark.parametrize("case", ALL, ids=lambda case: case.stem)
def test_case(case, findings):
    faults = []
    for path in files_of(case):
        found = findings.get(path, [])
        assert [(f["line"], f["severity"], f["rule"]) for f in found] == wanted(path.read_text())
        faults += [finding for finding in found if finding["severity"] != "info"]
    assert bool(faults) == case.name.startswith("bug_")
    raised = [(fault["raises"], fault["line"]) for fault in faults if fault["raises"]]
    assert run_file(entry_of(case), python(version_of(case))) == (raised[0] if raised else None)


def test_no_finding_hangs_on_the_calls_that_prove_a_label():
    compared = 0
    for case in (each for each in ALL if each.is_file() and version_of(each) <= "3.12"):
        source = case.read_text()
        try:
            body = ast.parse(source).body
        except SyntaxError:
            continue
        lines = source.splitlines(keepends=True)
        while isinstance(body[-1], ast.Expr | ast.Assert) and len(body) > 1:
            lines = lines[: body.pop().lineno - 1]
        library = "".join(lines)
        if wanted(library) == wanted(source) and "__all__" not in source:
            found = analyze(library, target_version=version_of(case)).findings
            assert [(f.line, f.severity, f.rule) for f in found] == wanted(source), case.name
            compared += library != source
    assert compared > 50
