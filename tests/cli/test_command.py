import json
import os
import subprocess

import pytest

from scope_ls import __version__
from scope_ls.engine.analysis import Analysis
from scope_ls.rules import all_rules
from tests.support import tools
from tests.support.workdir import COMMAND, UNDEFINED


def test_help_and_version(project):
    status, out, _ = project.start()
    assert status == 0
    assert all(name in out for name in ("check", "symbols", "explain", "rule", "server"))
    assert project.start("--version") == (0, f"scope-ls {__version__}{os.linesep}", "")


@pytest.mark.parametrize(
    "arguments",
    [
        ["chekc"],
        ["check", "--jobs", "0"],
        ["check", "--target-version", "3.9"],
        ["check", "--select", "nonsense"],
        ["check", "--select", ""],
        ["check", "--fix", "--write-baseline", "old.json"],
        ["check", "--write-baseline", ""],
        ["check", ""],
        ["rule", "nonsense"],
    ],
)
def test_wrong_usage(project, arguments):
    status, out, err = project.run(*arguments)
    assert (status, out) == (2, "")
    assert "scope-ls" in err
    assert "internal error" not in err


def test_flags_may_come_between_paths(project):
    project.write({"a.py": UNDEFINED, "b.py": UNDEFINED})
    assert project.paths("a.py", "--no-cache", "b.py") == ["a.py", "b.py"]


def test_rule_lists_and_explains(project):
    listed = [line.split()[0] for line in project.run("rule").out.splitlines()]
    assert listed == list(all_rules())
    page = project.run("rule", "undefined-name").out
    assert "## Example" in page
    assert "## Fixed" in page


def test_standard_input_takes_its_settings_from_its_name(project):
    def check(*arguments):
        result = project.start("check", "--format", "json", "-", *arguments, stdin=b"one, two")
        return [(finding["path"], finding["column"]) for finding in json.loads(result.out)]

    project.configure('builtins = ["one"]\nexclude = ["gen"]', "sub")
    assert check() == [("-", 1), ("-", 6)]
    assert check("--stdin-filename", "sub/new.py") == [("sub/new.py", 6)]
    assert check("--stdin-filename", "sub/gen/new.py", "--force-exclude") == []


def test_an_internal_error_is_never_a_clean_pass(project, monkeypatch):
    findings = Analysis.findings

    def failing(self):
        return 1 / 0 if "trap" in self.module.source.text else findings(self)

    monkeypatch.setattr(Analysis, "findings", failing)
    project.write({"a.py": "trap = 1\n", "b.py": UNDEFINED})
    for _ in range(2):
        status, out, err = project.run("check", "--format", "concise")
        assert status == 2
        assert out.startswith("b.py:1:7:")
        assert err.splitlines() == [
            "scope-ls: a.py: internal error: ZeroDivisionError: division by zero",
            "Checked 1 of 2 files: 1 error.",
        ]


def test_a_fault_in_a_fix_keeps_the_findings(project, monkeypatch):
    findings = Analysis.findings

    def with_bad_fixes(self):
        return [finding._replace(propose_fixes=lambda: 1 / 0) for finding in findings(self)]

    monkeypatch.setattr(Analysis, "findings", with_bad_fixes)
    project.write({"a.py": UNDEFINED * 2})
    status, out, err = project.run("check", "--format", "json")
    assert (status, len(json.loads(out)), err.count("internal error")) == (2, 2, 1)


@pytest.mark.parametrize("arguments", [["check"], ["rule"], ["--help"]])
def test_a_closed_pipe_ends_it_quietly(project, arguments):
    project.write({"a.py": UNDEFINED})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


def test_a_stream_that_lacks_a_character(project, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    project.write({"a.py": "print(größe)\n"})
    status, out, _ = project.start("check")
    assert status == 1
    assert r"gr\xf6\xdfe" in out


@pytest.fixture
def on_3_11(project, monkeypatch):
    """The command in Python 3.11, with no other in sight."""
    command = [tools.python("3.11"), "-m", "scope_ls"]
    newer = str(tools.python("3.14"))
    monkeypatch.setenv("PYTHONPATH", str(tools.ROOT))
    monkeypatch.setenv("PATH", "")
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(variable, raising=False)
    project.configure('target-version = "3.14"')
    project.write({"new.py": "def f[T](x: T):\n    return t'{missing}'\n", "old.py": UNDEFINED})
    return command, newer


def test_newer_syntax_is_handed_over(project, on_3_11):
    command, newer = on_3_11
    arguments = ["check", "--format", "json", "--python", newer, ".", "-"]
    status, out, err = project.start(*arguments, stdin=UNDEFINED.encode(), command=command)
    assert (status, err) == (1, "")
    assert [(finding["path"], finding["rule"]) for finding in json.loads(out)] == [
        (path, "undefined-name") for path in ("-", "new.py", "old.py")
    ]


def test_newer_syntax_with_no_newer_python_is_not_blamed(project, on_3_11):
    status, out, err = project.start("check", "--format", "json", command=on_3_11[0])
    assert status == 2
    assert [finding["path"] for finding in json.loads(out)] == ["old.py"]
    assert err.count("\n") == 1
    assert "new.py" in err
    assert "3.14" in err
