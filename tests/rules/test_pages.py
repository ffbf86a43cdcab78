"""Each rule's page is true, and the manual has the current pages."""

import functools
import json
import re
import runpy
import subprocess
import sys

import pytest

from scope_ls.rules import all_rules
from scope_ls.semantics.versions import RUNNING, VERSIONS
from tests.support import tools
from tests.support.markers import files_in


def block(rule, heading):
    """A page's program, and the target that it is for."""
    found = re.search(rf"^## {heading}\n.*?^```python\n(.*?)^```", rule.page, re.M | re.S)
    assert found, f"the page of {rule.name} has no block of Python under ## {heading}"
    version = re.match(r"# python: (3\.\d+)", found[1])
    return found[1], version[1] if version else "{}.{}".format(*RUNNING)


def write_project(directory, program):
    directory.mkdir()
    for name, text in {"pyproject.toml": "", **files_in(program)}.items():
        (directory / name).write_text(text, encoding="utf-8")


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    """Of all the pages' programs for one target, by file name, from one run of the checker."""

    @functools.cache
    def for_target(target):
        directory = tmp_path_factory.mktemp("pages")
        for rule in all_rules().values():
            for heading in ("Example", "Fixed"):
                program, version = block(rule, heading)
                if version == target:
                    write_project(directory / f"{rule.name}.{heading}", program)
        python = tools.python(target) if VERSIONS[target] > RUNNING else sys.executable
        command = [sys.executable, "-m", "scope_ls", "check", "--format", "json", "--no-cache"]
        command += ["--select", "all", "--target-version", target, "--python", python]
        done = subprocess.run(command, cwd=directory, capture_output=True, text=True)
        assert done.stderr == ""
        return json.loads(done.stdout)

    def for_block(rule, heading):
        everything = for_target(block(rule, heading)[1])
        return [one for one in everything if one["path"].startswith(f"{rule.name}.{heading}/")]

    return for_block


@pytest.mark.parametrize("name", all_rules())
def test_the_example_gets_the_finding_and_the_fixed_one_does_not(findings, name):
    rule = all_rules()[name]
    assert name in [finding["rule"] for finding in findings(rule, "Example")]
    left = findings(rule, "Fixed")
    assert [one for one in left if one["rule"] == name or one["raises"] == "SyntaxError"] == []


def test_the_manual_is_current():
    script = runpy.run_path(str(tools.ROOT / "scripts" / "write_rules_page.py"))
    written = script["PAGE"].read_text(encoding="utf-8")
    assert written == script["render"](), "run: python scripts/write_rules_page.py"
    assert all(f"\n## {name}\n" in written for name in all_rules())
