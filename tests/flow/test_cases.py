"""The situations from public bug reports, through the command line of their own Python."""

import json
import os
import subprocess

import pytest

from tests.flow.running import run
from tests.support.tools import ROOT, python

CASES = sorted((ROOT / "tests" / "cases").glob("*.py"))


@pytest.fixture(scope="module")
def findings():
    by_file = {}
    for version in {version_of(case) for case in CASES}:
        files = [case.name for case in CASES if version_of(case) == version]
        command = [python("3.12"), "-m", "scope_ls", "check", "--no-cache", "--format", "json"]
        result = subprocess.run(
            [*command, "--target-version", version, *files],
            cwd=CASES[0].parent,
            env={**os.environ, "PYTHONPATH": str(ROOT)},
            capture_output=True,
        )
        for finding in json.loads(result.stdout):
            by_file.setdefault(finding["path"], []).append(finding)
    return by_file


def version_of(case):
    return case.read_text().splitlines()[0].removeprefix("# python: ")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_case(case, findings, tmp_path):
    source, found = case.read_text(), findings.get(case.name, [])
    faulty = [number for number, line in enumerate(source.splitlines(), 1) if "# expect:" in line]
    assert [finding["line"] for finding in found] == faulty
    assert all(finding["severity"] != "info" for finding in found)
    raised = [(finding["raises"], finding["line"]) for finding in found if finding["raises"]]
    assert run(source, tmp_path, python(version_of(case))) == (raised[0] if raised else None)
