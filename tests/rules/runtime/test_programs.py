"""Each program gets its findings. Running it confirms its label, and that its best fix mends it."""

import functools
import json
import re
import subprocess
import sys

import pytest

from scope_ls import analyze
from tests.rules.runtime.programs import PROGRAMS
from tests.support import tools
from tests.support.fixes import apply_json_edits
from tests.support.markers import wanted
from tests.support.running import run

RUNNING = "{}.{}".format(*sys.version_info)
WRONG_VALUE = ("AssertionError", "ValidationError")


def header(source, key):
    found = re.search(rf"^# {key}: (.*)", source, re.M)
    return found and found[1]


def version_of(source):
    return header(source, "python") or RUNNING


def python_for(source):
    return tools.python(version_of(source)) if header(source, "python") else sys.executable


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    """From one run of the checker for each version."""

    @functools.cache
    def for_version(version):
        folder, names = tmp_path_factory.mktemp("programs"), {}
        for number, (name, source) in enumerate(PROGRAMS.items()):
            if version_of(source) == version:
                (folder / f"case{number}.py").write_text(source)
                names[f"case{number}.py"] = name
        python = sys.executable if version == RUNNING else tools.python(version)
        command = [sys.executable, "-m", "scope_ls", "check", "--format", "json", "--no-cache"]
        command += ["--target-version", version, "--python", python]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.stderr == ""
        return [(names[each["path"]], each) for each in json.loads(done.stdout)]

    return lambda name: [e for key, e in for_version(version_of(PROGRAMS[name])) if key == name]


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(name, findings, tmp_path):
    source, found = PROGRAMS[name], findings(name)
    assert [(each["line"], each["severity"], each["rule"]) for each in found] == wanted(source)
    failure = run(source, tmp_path, python_for(source))
    if name.partition(": ")[2].startswith("ok"):
        assert failure is None and all(each["severity"] == "info" for each in found)
        return
    # A process that dies leaves only its exit code.
    raises = "exitcode == 0" not in source or "unpicklable" in name
    assert failure[0] in ([e["raises"] for e in found if e["raises"] and raises] or WRONG_VALUE)
    if title := header(source, "fix"):
        fix = found[0]["fixes"][0]
        assert fix["title"] == title
        fixed = apply_json_edits(source, fix["edits"])
        assert run(fixed, tmp_path, python_for(source)) is None, fixed


def test_no_finding_hangs_on_the_calls_that_prove_a_label():
    compared = 0
    for name, source in PROGRAMS.items():
        library = re.sub(r"(?m)^(assert .*|\w+\(.*\))\n\Z", "", source)
        if library != source and not header(source, "python"):
            found = analyze(library).findings
            assert [(f.line, f.severity, f.rule) for f in found] == wanted(source), name
            compared += 1
    assert compared > 40
