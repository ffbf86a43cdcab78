import json
import os
import subprocess

import pytest

from scope_ls.project.checking import Checker
from scope_ls.project.fixing import apply_edits, compatible_fixes
from scope_ls.rules.findings import Edit, Fix
from scope_ls.syntax.source import Span
from tests.support.tools import ROOT
from tests.support.workdir import COMMAND, FIXABLE, FIXED, notebook

LOCAL_BY_ACCIDENT = "n = 0\ndef f():\n    n += 1\n    n += 2\n    return 'é'"

SAVINGS = [
    lambda text: text.encode(),
    lambda text: text.encode("utf-8-sig"),
    lambda text: text.replace("\n", "\r\n").encode(),
    lambda text: text.replace("\n", "\r").encode(),
    lambda text: text.replace("    ", "\t").encode(),
    lambda text: f"# coding: latin-1\n{text}".encode("latin-1"),
]


@pytest.mark.parametrize("save", SAVINGS)
def test_fix_keeps_the_way_that_the_file_was_saved(project, save):
    project.write({"a.py": save(LOCAL_BY_ACCIDENT)})
    status, out, err = project.run("check", "--fix")
    assert (status, out, err) == (0, "", "Checked 1 file: no findings (1 fix applied).\n")
    mended = LOCAL_BY_ACCIDENT.replace("():\n", "():\n    global n\n")
    assert (project.path / "a.py").read_bytes() == save(mended)


@pytest.mark.parametrize("save", SAVINGS)
def test_the_diff_is_what_fix_does(project, save):
    original = save(FIXABLE + LOCAL_BY_ACCIDENT)
    project.write({"a b.py": original, "twin.py": original})
    diff = subprocess.run([*COMMAND, "check", "--diff", "a b.py"], capture_output=True)
    assert diff.returncode == 1
    assert (project.path / "a b.py").read_bytes() == original
    subprocess.run(["git", "apply"], input=diff.stdout, check=True, capture_output=True)
    project.run("check", "--fix", "twin.py")
    assert (project.path / "a b.py").read_bytes() == (project.path / "twin.py").read_bytes()


def test_a_guess_is_not_applied_and_what_is_left_is_reported_where_it_now_is(project):
    project.write({"a.py": f"{LOCAL_BY_ACCIDENT}\nlength = 1\nprint(lenght)\n"})
    project.run("check")
    (finding,) = project.findings("--fix")
    assert (finding["rule"], finding["line"]) == ("undefined-name", 8)
    assert project.read("a.py").splitlines()[7] == "print(lenght)"


def test_permissions_and_links_stay(project):
    project.write({"real/a.py": FIXABLE})
    os.chmod("real/a.py", 0o750)
    mode = os.stat("real/a.py").st_mode
    os.symlink("real/a.py", "link.py")
    assert project.run("check", "--fix").status == 0
    assert os.path.islink("link.py")
    assert project.read("real/a.py") == FIXED
    assert os.stat("real/a.py").st_mode == mode
    assert os.listdir("real") == ["a.py"]


def test_a_hard_link_is_not_split(project):
    project.write({"a.py": FIXABLE, "b.py": FIXABLE})
    os.link("a.py", "twin.txt")
    status, _, err = project.run("check", "--fix")
    assert status == 2
    assert "a.py: not fixed: it has other hard links" in err
    assert os.path.samefile("a.py", "twin.txt")
    assert (project.read("a.py"), project.read("b.py")) == (FIXABLE, FIXED)


def test_a_file_that_changed_meanwhile_is_left_alone(project, monkeypatch):
    check = Checker.check

    def check_while_the_user_saves(self, path):
        outcome = check(self, path)
        project.write({"a.py": "newer = 1\n"})
        return outcome

    monkeypatch.setattr(Checker, "check", check_while_the_user_saves)
    project.write({"a.py": FIXABLE})
    status, _, err = project.run("check", "--fix")
    assert status == 2
    assert "a.py: not fixed: it changed" in err
    assert project.read("a.py") == "newer = 1\n"


def test_a_failed_write_loses_nothing(project, monkeypatch):
    def disk_full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "replace", disk_full)
    project.write({"a.py": FIXABLE})
    status, out, err = project.run("check", "--fix", "--no-cache", "--format", "json")
    assert status == 2
    assert "No space left" in err
    assert [finding["line"] for finding in json.loads(out)] == [3]
    assert os.listdir() == ["a.py"]
    assert project.read("a.py") == FIXABLE


def test_silenced_and_baselined_findings_are_not_fixed(project):
    files = {"a.py": FIXABLE, "b.py": "# scope-ls: ignore-file\n" + FIXABLE}
    project.write(files)
    project.run("check", "--write-baseline", "old.json")
    assert project.run("check", "--fix", "--baseline", "old.json").status == 0
    assert {name: project.read(name) for name in files} == files


def test_in_a_notebook(project):
    project.write({"n.ipynb": notebook("# Title", "%time x = 1", FIXABLE)})
    assert project.run("check", "--fix").status == 0
    assert project.read("n.ipynb") == notebook("# Title", "%time x = 1", FIXED)


@pytest.mark.parametrize("text", [FIXABLE, FIXED])
def test_standard_input_comes_out_mended(project, text):
    assert project.start("check", "--fix", "-", stdin=text.encode())[:2] == (0, FIXED)


def test_each_case_still_compiles_and_a_second_run_changes_nothing(project):
    cases = {path.name: path.read_text("utf-8") for path in (ROOT / "tests/cases").glob("*.py")}
    project.write(cases)
    project.run("check", "--fix")
    changed = [name for name in cases if project.read(name) != cases[name]]
    assert changed
    for name in changed:
        assert name.startswith("bug_")
        compile(project.read(name), name, "exec")
    assert project.run("check", "--diff").out == ""


def test_fixes_that_touch_wait_for_another_round():
    def fix(start, end, text):
        return Fix(text, (Edit(Span(1, start, 1, end), text),))

    fixes = compatible_fixes([fix(4, 6, "X"), fix(0, 0, "Y"), fix(0, 0, "Y"), fix(2, 5, "Z")])
    assert apply_edits("abcdefg", [edit for fix in fixes for edit in fix.edits]) == "YabcdXg"
