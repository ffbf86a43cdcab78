import json
import os

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.project.config.configuration import Configuration
from scope_ls.project.running.baseline import Entry, unmatched, unrecorded
from scope_ls.project.visible import visible_findings
from tests.support.workdir import MAYBE_UNBOUND, UNDEFINED, notebook

OLD = "def f():\n    return missing\n"
# Every later release must go on reading exactly this.
VERSION_1 = """\
{
  "version": 1,
  "findings": [
    {"path": "a.py", "function": "f", "rule": "undefined-name", "subject": "missing", \
"code": "return missing"}
  ]
}
"""


@pytest.fixture
def adopted(project):
    project.configure('baseline = "old.json"')
    project.write({"a.py": OLD})
    assert project.run("check", "--write-baseline", "old.json").status == 0
    return project


def recorded(project):
    return [record["path"] for record in json.loads(project.read("old.json"))["findings"]]


def test_the_format(adopted):
    assert adopted.read("old.json") == VERSION_1
    assert adopted.run("check") == (
        0,
        "",
        "Checked 1 file: no findings (1 more in the baseline).\n",
    )


@pytest.mark.parametrize(
    ("text", "new_lines"),
    [
        ("import os\n\n\n" + OLD, []),
        ("def f():\n    if f:\n        return missing + 1  # edited\n", []),
        ("def renamed():\n    return missing\n", []),
        (OLD.replace("\n", "\r\n"), []),
        (OLD + "    return missing\n", [3]),
        ("def f():\n    print(missing)\n    return missing\n", [2]),
        ("def g():\n    return missing\n" + OLD, [2]),
        ("def f():\n    pass\ndef g():\n    return missing\n", [4]),
        ("def f():\n    return other\n", [2]),
    ],
)
def test_only_new_findings_are_shown_by_the_checker_and_the_editor(adopted, text, new_lines):
    adopted.write({"a.py": text})
    assert [finding["line"] for finding in adopted.findings()] == new_lines
    configuration = Configuration()
    analysis = Analysis.of(text, configuration.options_for("a.py"))
    findings = visible_findings(analysis, configuration.baseline_for("a.py"))
    assert [finding.span.line for finding in findings] == new_lines


def test_functions_are_named_wherever_they_stand(adopted):
    text = (
        "class A:\n    def m(self): a\n    b\n"
        "try:\n    def t(): c\nexcept OSError:\n    def h(): d\nelse:\n    def e(): i\n"
    )
    adopted.write({"a.py": text})
    adopted.run("check", "--write-baseline", "old.json")
    records = json.loads(adopted.read("old.json"))["findings"]
    functions = {record["subject"]: record["function"] for record in records}
    assert functions == {"a": "A.m", "b": "", "c": "t", "d": "h", "i": "e"}


def test_it_holds_from_any_directory_and_for_one_file_only(adopted, monkeypatch):
    adopted.write({"sub/a.py": OLD})
    monkeypatch.chdir("sub")
    assert adopted.paths("..") == ["a.py"]


def test_writing_again_drops_the_fixed_and_keeps_what_was_not_checked(adopted):
    adopted.write({"b.py": UNDEFINED, "c.py": UNDEFINED, "d.py": UNDEFINED})
    adopted.run("check", "--write-baseline", "old.json")
    assert recorded(adopted) == ["a.py", "b.py", "c.py", "d.py"]
    adopted.write({"b.py": ""})
    (adopted.path / "c.py").unlink()
    adopted.run("check", "b.py", "--write-baseline", "old.json")
    assert recorded(adopted) == ["a.py", "d.py"]
    adopted.run("check", "--exclude", "d.py", "--write-baseline", "old.json")
    assert adopted.read("old.json") == VERSION_1


@pytest.mark.parametrize(
    "choice", [("--select", "unbound-name"), ("--ignore", "undefined-name")], ids=lambda c: c[0]
)
def test_writing_again_keeps_the_entries_of_rules_that_did_not_run(adopted, choice):
    adopted.write({"a.py": OLD + "def g():\n    del x\n"})
    _, _, err = adopted.run("check", *choice, "--write-baseline", "old.json")
    assert err == "Recorded 1 finding in old.json, and kept 1 that this run could not judge.\n"
    assert adopted.findings() == []
    adopted.write({"a.py": OLD})
    adopted.run("check", *choice, "--write-baseline", "old.json")
    assert adopted.read("old.json") == VERSION_1


@pytest.mark.parametrize("broken", [b"\xff", b"def f():\n    return (missing\n", OLD + "x ="])
def test_writing_again_keeps_the_entries_that_a_syntax_error_hides(adopted, broken):
    adopted.write({"a.py": broken})
    for _ in range(2):
        adopted.run("check", "--write-baseline", "old.json")
        assert recorded(adopted) == ["a.py", "a.py"]
    adopted.write({"a.py": OLD})
    assert adopted.findings() == []


def entry(rule, code="return x", function="f"):
    return Entry(function, rule, "x", code)


@pytest.mark.parametrize(
    "old",
    [entry("mangled-name"), entry("undefined-name", "x + 1"), entry("mangled-name", function="g")],
)
def test_an_entry_excuses_one_finding_that_has_changed_rule(old):
    assert unrecorded([entry("possibly-undefined")] * 2, [old], ["f"]) == [1]


def test_the_entry_of_a_warning_excuses_no_error():
    found, old = [entry("unbound-name")], [entry("possibly-unbound")]
    assert unrecorded(found, old, ["f"]) == [0]
    assert unmatched(old, found) == old


def test_an_entry_goes_to_its_own_rule_first():
    found = [entry("possibly-unbound"), entry("unbound-name")]
    assert unrecorded(found, [entry("unbound-name")], ["f"]) == [0]


def test_findings_of_one_variable_that_all_change_rule_stay_old():
    old = [entry("unbound-name", "print(x)"), entry("possibly-unbound")]
    found = [entry("possibly-unbound", "print(x)"), entry("loop-dependent-binding")]
    assert unrecorded(found, old, ["f"]) == []


@pytest.mark.parametrize("choice", [(), ("--ignore", "unbound-name")])
def test_writing_again_records_the_present_rule_once(adopted, choice):
    adopted.write({"a.py": MAYBE_UNBOUND})
    adopted.run("check", "--write-baseline", "old.json")
    present = adopted.read("old.json")
    adopted.write({"old.json": present.replace("possibly-unbound", "unbound-name")})
    assert adopted.run("check").err == "Checked 1 file: no findings (1 more in the baseline).\n"
    _, _, err = adopted.run("check", *choice, "--write-baseline", "old.json")
    assert (err, adopted.read("old.json")) == ("Recorded 1 finding in old.json.\n", present)


def test_notebooks_and_undecodable_files(adopted):
    adopted.write({"n.ipynb": notebook(UNDEFINED), "é.py": b"\xff"})
    adopted.run("check", "--write-baseline", "old.json")
    adopted.write({"n.ipynb": notebook("# Title", "x = 1", UNDEFINED)})
    assert adopted.findings() == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_windows_saves_it(adopted, encoding):
    adopted.write({"old.json": VERSION_1.replace("\n", "\r\n").encode(encoding)})
    assert adopted.findings() == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("<<<<<<< HEAD\n", "not valid JSON"),
        ("[]", "not a scope-ls baseline"),
        ('{"version": 1, "findings": [{}]}', "not a scope-ls baseline"),
        ('{"version": 2}', "needs a newer scope-ls"),
    ],
)
def test_a_bad_baseline_is_neither_used_nor_overwritten(adopted, content, words):
    adopted.write({"old.json": content})
    for arguments in ([], ["--write-baseline", "old.json"]):
        status, _, err = adopted.run("check", *arguments)
        assert status == 2
        assert words in err
    assert adopted.read("old.json") == content


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_only_a_regular_file_is_replaced(project):
    os.mkfifo("pipe")
    status, _, err = project.run("check", "--write-baseline", "pipe")
    assert (status, os.path.isfile("pipe")) == (2, False)
    assert "not a regular file" in err


def test_a_missing_baseline(project):
    project.write({"a.py": ""})
    status, _, err = project.run("check", "--baseline", "old.json")
    assert status == 2
    assert "old.json: does not exist" in err
