"""What a finding across files shows and offers, in each interface."""

import json
import os

import pytest

from scope_ls import analyze
from tests.support import tools
from tests.support.markers import files_in
from tests.support.running import run_file
from tests.support.tools import python

RING = {
    "a.py": "import b\n\n\nclass A:\n    def make(self):\n        return b.B()\n",
    "b.py": "import a\n\n\nclass B(a.A):\n    pass\n",
}


def test_a_cycle_has_its_entry_its_chain_and_a_fix_in_the_other_file(project):
    project.write(RING)
    (finding,) = project.findings()
    assert (finding["path"], finding["entry"], finding["raises"]) == ("b.py", "a", "AttributeError")
    assert [(each["path"], each["line"]) for each in finding["related"]] == [
        ("a.py", 1),
        ("a.py", 4),
    ]
    assert {edit["path"] for edit in finding["fixes"][0]["edits"]} == {"a.py"}
    assert not finding["fixes"][0]["automatic"]

    (same,) = analyze(RING["b.py"], path="b.py").findings
    assert (same.entry, same.related[0].path) == ("a", str(project.path / "a.py"))
    assert same.fixes[0].edits[0].path == str(project.path / "a.py")

    assert "> a.py\n  1 | import b" in project.run("check").out
    assert "a.py, line 1: 'a' imports 'b'" in project.run("check", "--format", "github").out
    (result,) = json.loads(project.run("check", "--format", "sarif").out)["runs"][0]["results"]
    assert result["relatedLocations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "a.py"}
    assert result["fixes"][0]["artifactChanges"][0]["artifactLocation"] == {"uri": "a.py"}


def test_a_check_of_one_file_reports_a_cycle_that_runs_through_it(project):
    project.write({**RING, "c.py": "import a\n"})
    for _ in range(2):
        assert project.paths("a.py") == ["b.py"]
    assert project.paths("c.py") == []
    assert project.run("check", "--fail-on", "warning", "a.py").status == 1
    project.write({"b.py": RING["b.py"].replace("):", "):  # scope-ls: ignore[circular-import]")})
    assert project.paths("a.py") == []


def test_the_api_sees_the_given_text_and_changes_on_disk(project):
    project.write(RING)
    assert analyze("import a\n", path="b.py").findings == []
    assert len(analyze(RING["b.py"], path="b.py").findings) == 1
    project.write({"a.py": "class A:\n    pass\n"})
    assert analyze(RING["b.py"], path="b.py").findings == []
    os.remove(project.path / "a.py")
    project.write({"a/__init__.py": ""})
    assert [each.rule for each in analyze(RING["b.py"], path="b.py").findings] == [
        "missing-module-name"
    ]


USER = "import a\n# a.py\nimport b\nclass A: ...\n# b.py\n"
FIXES = {
    "into functions": (
        USER + "from a import A\ndef f():\n    '''Doc.'''\n    return A()\n",
        "def f():\n    '''Doc.'''\n    from a import A\n    return A()\n",
    ),
    "for type checkers": (
        USER + 'from a import A\ndef f(x: "list[A]"): ...\n',
        "from typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    from a import A\n"
        'def f(x: "list[A]"): ...\n',
    ),
    "the module": (
        USER + "from a import A\nmake = lambda: A()\n",
        "import a\nmake = lambda: a.A()\n",
    ),
    "a misspelt name": (
        "import b\n# a.py\ndef receive(): ...\n# b.py\nfrom a import recieve\nrecieve()\n",
        "from a import receive as recieve\nrecieve()\n",
    ),
    "a submodule": (
        "import b\n# b.py\nimport xml\nxml.dom\n",
        "import xml.dom\nimport xml\nxml.dom\n",
    ),
    "a copy": (
        "import b\n# a.py\nx = 0\ndef bump():\n    global x\n    x += 1\n"
        "# b.py\nfrom a import bump, x\nbump()\nassert x\n",
        "import a\nfrom a import bump\nbump()\nassert a.x\n",
    ),
}


@pytest.mark.parametrize(("program", "fixed"), FIXES.values(), ids=FIXES)
def test_the_preferred_fix_makes_the_program_run(project, program, fixed):
    project.write(files_in(program))
    assert run_file(project.path / "main.py")
    before = project.read("b.py")
    project.run("check", "--fix")
    assert project.read("b.py") == before
    assert project.findings("--fix", "--unsafe-fixes") == []
    assert project.read("b.py") == fixed
    assert run_file(project.path / "main.py") is None


@pytest.mark.parametrize(("version", "is_eager"), [("3.12", True), ("3.14", False)])
def test_an_annotation_runs_at_import_only_while_it_is_eager(project, version, is_eager):
    python = tools.python(version)
    options = "--target-version", version, "--python", str(python)
    project.write(files_in(USER + "import a\ndef f(x: a.A): ...\n"))
    assert bool(project.findings(*options)) == is_eager
    assert bool(run_file(project.path / "main.py", python)) == is_eager
    project.write(files_in(USER + "from a import A\ndef f(x: list[A]): ...\n"))
    assert project.findings("--fix", "--unsafe-fixes", *options) == []
    assert ('"list[A]"' in project.read("b.py")) == is_eager
    assert run_file(project.path / "main.py", python) is None


def test_an_import_that_others_take_from_here_is_not_moved(project):
    project.write(files_in(FIXES["into functions"][0]))
    project.write({"c.py": "from b import A\n"})
    (finding,) = project.findings()
    assert [each["title"] for each in finding["fixes"]] == ["Silence circular-import on this line"]


def test_scons_files_have_their_host_s_names_and_what_they_import(project):
    project.write({"SConscript": 'Import("env mode")\nenv.Program(Glob("*.c"), mode, other)\n'})
    assert [each["message"] for each in project.findings("SConscript")] == [
        "name 'other' is not defined"
    ]


def test_the_summary_suggests_a_setting_for_a_name_that_recurs(project):
    project.write({f"plugin_{number}.py": "print(host)\n" for number in range(4)})
    assert "per-file-builtins" not in project.run("check").err
    project.write({"plugin_4.py": "print(host)\n"})
    assert "'host' is unknown in 5 files or more" in project.run("check").err


def test_standard_input_stands_in_for_its_file(project):
    project.write({"a.py": "x = 1\n", "b.py": "", "c.py": "", "d.py": ""})
    arguments = "check", "--format=concise", "--stdin-filename=b.py", "-", "c.py", "d.py"
    assert "b.py:1:15: error[missing" in project.start(*arguments, stdin=b"from a import y\n").out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1"])
def test_a_module_is_read_however_it_is_saved(project, encoding):
    head = "# coding: latin-1\n" * (encoding == "latin-1")
    texts = {
        name: head + text.replace("A", "É").replace("    ", "\t") for name, text in RING.items()
    }
    project.write({n: t.rstrip().replace("\n", "\r\n").encode(encoding) for n, t in texts.items()})
    (finding,) = project.findings()
    assert "has no 'É' yet" in finding["message"]
    assert [edit["text"] for edit in finding["fixes"][0]["edits"]] == ["", "\t\timport b\n"]


def test_a_lazy_import_loads_nothing(project):
    project.write({"a.py": "lazy from b import B\nA = 1\n", "b.py": "from a import A\nB = 1\n"})
    command = ["check", "--target-version=3.15", f"--python={python('3.15')}"]
    assert project.start(*command).status == 0
    project.write({"a.py": "from b import B\nA = 1\n"})
    assert project.start(*command).status == 1


def test_a_chain_longer_than_python_can_import_is_no_cycle_fault(project):
    project.write({f"m{n}.py": f"from m{(n + 1) % 1500} import x\n" for n in range(1500)})
    assert project.findings("--no-cache") == []
