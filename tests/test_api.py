import doctest
import subprocess
import sys

import pytest

import scope_ls
from tests.support.tools import ROOT
from tests.support.workdir import FIXABLE


def test_the_manual_s_session():
    outcome = doctest.testfile(str(ROOT / "docs" / "integrations.md"), module_relative=False)
    assert outcome.attempted
    assert not outcome.failed


def test_findings_equal_the_checker_s(project):
    project.write({"a.py": FIXABLE})
    [expected], [finding] = project.findings(), scope_ls.analyze(FIXABLE).findings
    for field in expected.keys() - {"path", "related", "fixes"}:
        assert getattr(finding, field) == expected[field]
    assert [r.message for r in finding.related] == [r["message"] for r in expected["related"]]
    assert finding.fixes[0].edits[0]._asdict() == {**expected["fixes"][0]["edits"][0], "cell": None}


def test_the_target_decides_the_kind():
    def kinds(version):
        result = scope_ls.analyze("def f(a):\n    [a for _ in ()]", target_version=version)
        return [occurrence.kind for occurrence in result.occurrences if occurrence.name == "a"]

    assert kinds("3.11") == ["cell", "free"]
    assert kinds("3.12") == ["local", "local"]


def test_only_a_path_brings_in_the_project(project):
    project.configure('builtins = ["injected"]')
    assert scope_ls.analyze("injected").findings
    assert not scope_ls.analyze("injected", path=project.path / "a.py").findings
    assert not scope_ls.analyze("injected", settings={"builtins": ["injected"]}).findings


@pytest.mark.parametrize("source", ["\ufeff'é'; a", "# coding: latin-1\n'é'; a".encode("latin-1")])
def test_text_and_bytes(source):
    assert [finding.column for finding in scope_ls.analyze(source).findings] == [6]


def test_bad_input():
    assert [finding.rule for finding in scope_ls.analyze("x = (").findings] == ["syntax-error"]
    with pytest.raises(scope_ls.Problem, match="select"):
        scope_ls.analyze("", settings={"selcet": []})


def test_the_calling_program_is_left_as_it_was():
    program = """
import sys
before, limit = set(sys.modules), sys.getrecursionlimit()
import scope_ls
assert set(sys.modules) - before == {"scope_ls"}
assert len(scope_ls.analyze("+".join("a" * 900)).occurrences) == 900
assert sys.getrecursionlimit() == limit
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_stub_is_read_as_type_checkers_read_it(project):
    source = "class A(B): ...\nclass B: ...\nsize: int\nreveal_type(size)\nother: Missing\n"
    [finding] = scope_ls.analyze(source, path="a.pyi").findings
    assert (finding.line, finding.rule, finding.severity) == (5, "undefined-name", "warning")
