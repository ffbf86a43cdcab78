import json
import os
import subprocess

import pytest

from scope_ls.project.running.checker import Checker
from tests.support.tools import CASES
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
    status, out, err = project.run("check", "--fix", "--unsafe-fixes")
    assert (status, out, err) == (0, "", "Checked 1 file: no findings (1 fix applied).\n")
    fixed = LOCAL_BY_ACCIDENT.replace("():\n", "():\n    global n\n")
    assert (project.path / "a.py").read_bytes() == save(fixed)


@pytest.mark.parametrize("save", SAVINGS)
def test_the_diff_is_what_fix_does(project, save):
    original = save(FIXABLE + LOCAL_BY_ACCIDENT)
    project.write({"a b.py": original, "twin.py": original})
    diff = subprocess.run(
        [*COMMAND, "check", "--diff", "--unsafe-fixes", "a b.py"], capture_output=True
    )
    assert diff.returncode == 1
    assert (project.path / "a b.py").read_bytes() == original
    subprocess.run(["git", "apply"], input=diff.stdout, check=True, capture_output=True)
    project.run("check", "--fix", "--unsafe-fixes", "twin.py")
    assert (project.path / "twin.py").read_bytes().count(b"global") == 2
    assert (project.path / "a b.py").read_bytes() == (project.path / "twin.py").read_bytes()


def test_a_guess_is_not_applied_and_what_is_left_is_reported_where_it_now_is(project):
    rest = "length = 1\nprint(lenght)\n"
    project.write({"a.py": "nonlocal length\n" + rest})
    err = project.run("check", "--unsafe-fixes").err
    assert "(1 fixable with --fix, 1 fixable with --fix --unsafe-fixes)" in err
    (finding,) = project.findings("--fix")
    assert (finding["rule"], finding["line"]) == ("undefined-name", 2)
    assert project.read("a.py") == rest
    assert project.findings("--fix", "--unsafe-fixes") == []
    assert project.read("a.py") == rest.replace("lenght", "length")


@pytest.mark.parametrize(
    "text",
    [
        "def f(age):\n    if (age => 18):\n        return 1\n",
        "def f(balance, price):\n    return balance => price\n",
        "def f(xs):\n    return all(x => 0 for x in xs)\n",
        "total = 300\ndef f(xs):\n    for x in xs:\n        total += x\n    return total\n",
        "import time\ndef f():\n    nonlocal time\n    time = 3\n    return time\n",
        "if __name__ == '__main__':\n    import os\ndef f():\n    os.sep\n    import os\n",
        "deff f():\n    nonlocal n\n",
        LOCAL_BY_ACCIDENT,
    ],
)
def test_what_needs_a_guess_is_left_and_still_fails_the_check(project, text):
    project.write({"a.py": text})
    assert project.run("check", "--fix").status == 1
    assert project.read("a.py") == text


def test_a_fix_is_tried_against_rules_that_are_switched_off(project):
    text = "def f(out):\n for n in 1, 2:\n  def g():\n   nonlocal n\n   return n\n  out.append(g)\n"
    project.write({"a.py": text})
    (finding,) = project.findings("--select", "late-binding", "--fix", "--unsafe-fixes")
    assert [fix["title"] for fix in finding["fixes"]] == ["Silence late-binding on this line"]
    assert project.read("a.py") == text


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
def test_standard_input_comes_out_fixed(project, text):
    assert project.start("check", "--fix", "-", stdin=text.encode())[:2] == (0, FIXED)


def test_each_case_still_compiles_and_a_second_run_changes_nothing(project):
    cases = {path.name: path.read_text("utf-8") for path in CASES.glob("*.py")}
    project.write(cases)
    project.run("check", "--fix", "--unsafe-fixes")
    changed = [name for name in cases if project.read(name) != cases[name]]
    assert changed
    for name in changed:
        compile(project.read(name), name, "exec")
    assert project.run("check", "--diff", "--unsafe-fixes").out == ""


def test_fixes_that_touch_wait_for_another_round(project):
    names = [f"v{letter}" for letter in "abcdefghijklmnop"]
    loop = f"for {', '.join(names)} in range(16), range(1, 17):\n"
    project.write({"a.py": f"kept = []\n{loop}    kept.append(lambda: {' + '.join(names)})\n"})
    assert "(16 fixes applied)" in project.run("check", "--fix", "--unsafe-fixes").err
    namespace = {}
    exec(project.read("a.py"), namespace)
    assert [get() for get in namespace["kept"]] == [120, 136]
