import os
import subprocess
import sys
import time

import pytest

import scope_ls
from scope_ls.project.running.cache import CACHE_DIRECTORY
from scope_ls.project.running.checker import Checker
from tests.support.workdir import COMMAND, FIXABLE, UNDEFINED


@pytest.fixture
def checked(monkeypatch):
    """The names of the files that were really checked."""
    names, check = [], Checker.check

    def spy(self, path):
        names.append(os.path.basename(path))
        return check(self, path)

    monkeypatch.setattr(Checker, "check", spy)
    return names


def settle():
    """Files younger than a tick of the clock are not trusted by their times."""
    time.sleep(0.06)


def shards(project):
    return [path for path in (project.path / CACHE_DIRECTORY).iterdir() if "." not in path.name]


@pytest.mark.parametrize("form", ["text", "json", "gitlab"])
def test_a_hit_gives_the_same_bytes(project, checked, form):
    project.write({"a.py": UNDEFINED + FIXABLE, "b.py": ""})
    assert project.run("check", "--format", form) == project.run("check", "--format", form)
    assert checked == ["a.py", "b.py"]


@pytest.mark.parametrize("wait", [settle, tuple])
def test_an_edit_of_the_same_size_with_its_time_restored(project, wait):
    project.write({"a.py": "print(license)\n"})
    before = os.stat("a.py")
    wait()
    assert project.paths() == []
    project.write({"a.py": UNDEFINED})
    os.utime("a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    wait()
    assert project.paths() == ["a.py"]


@pytest.mark.parametrize("wait", [settle, tuple])
def test_files_that_come_and_go(project, wait):
    def paths():
        wait()
        return project.paths()

    project.write({"pkg/a.py": UNDEFINED})
    before = os.stat("pkg")
    assert paths() == paths() == ["pkg/a.py"]
    os.rename("pkg/a.py", "pkg/b.py")
    os.utime("pkg", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert paths() == paths() == ["pkg/b.py"]
    project.write({"pkg/.gitignore": "b.py"})
    assert paths() == paths() == []
    project.write({"pkg/.gitignore": "c.py"})
    assert paths() == ["pkg/b.py"]


def test_a_fresh_checkout_of_the_same_text_is_a_hit(project, checked):
    for _ in range(2):
        project.write({"a.py": UNDEFINED})
        settle()
        assert project.paths() == ["a.py"]
    assert checked == ["a.py"]


def test_settings_flags_and_baseline_count(project):
    project.write({"a.py": UNDEFINED})
    assert project.paths() == ["a.py"]
    assert project.paths("--builtins", "missing") == []
    project.configure('per-file-ignores = {"b.py" = ["undefined-name"]}')
    assert project.paths() == ["a.py"]
    project.configure('per-file-ignores = {"a.py" = ["undefined-name"]}')
    assert project.paths() == []
    project.configure('baseline = "old.json"')
    project.run("check", "--write-baseline", "old.json")
    assert project.paths() == []
    project.write({"old.json": '{"version": 1, "findings": []}'})
    assert project.paths() == ["a.py"]


def test_our_version_counts(project, checked, monkeypatch):
    project.write({"a.py": ""})
    project.run("check")
    monkeypatch.setattr(scope_ls, "__version__", "99")
    project.run("check")
    assert checked == ["a.py", "a.py"]


@pytest.mark.parametrize("wait", [settle, tuple])
def test_star_imported_modules_count(project, wait):
    project.write({"a.py": "from outer import *\nprint(one)\n", "outer.py": "from inner import *"})
    undefined = ["undefined-name"]
    steps = [(None, ["possibly-undefined"]), ("two = 1", undefined), ("one = 1", [])]
    for inner, rules in [*steps, ("six = 1", undefined)]:
        if inner:
            project.write({"inner.py": inner})
        for _ in range(2):
            wait()
            assert [each["rule"] for each in project.findings("a.py")] == rules


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"miss", b"mess")],
)
def test_a_damaged_cache_is_rebuilt(project, checked, damage):
    project.write({"a.py": UNDEFINED})
    expected = project.run("check")
    for shard in shards(project):
        shard.write_bytes(damage(shard.read_bytes()))
    assert project.run("check") == project.run("check") == expected
    assert checked == ["a.py", "a.py"]


def test_an_unwritable_cache_is_skipped(project):
    project.write({"a.py": UNDEFINED, CACHE_DIRECTORY: "a file is in the way"})
    assert project.paths() == ["a.py"]


def test_a_link_in_the_cache_is_not_written_through(project):
    project.write({"a.py": UNDEFINED, "precious": "text"})
    project.run("check")
    for shard in shards(project):
        shard.unlink()
        shard.symlink_to(project.path / "precious")
    assert project.paths() == ["a.py"]
    assert project.read("precious") == "text"


def test_where_it_lies(project, monkeypatch, tmp_path):
    project.write({"a.py": ""})
    project.run("check", "--no-cache")
    monkeypatch.setenv("SCOPE_LS_CACHE_DIR", str(tmp_path / "elsewhere"))
    project.run("check")
    assert os.listdir() == ["a.py"]
    assert (tmp_path / "elsewhere" / "scope-ls" / "CACHEDIR.TAG").exists()


def test_git_does_not_see_it(project):
    project.write({"a.py": ""})
    subprocess.run(["git", "init", "-q"], check=True)
    project.run("check")
    assert shards(project)
    assert subprocess.check_output(["git", "status", "--porcelain"], text=True) == "?? a.py\n"


def test_runs_at_the_same_time(project):
    project.write({f"m{number}.py": UNDEFINED for number in range(20)})
    command = [*COMMAND, "check", "--format", "json"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    outputs = {run.communicate()[0] for run in runs}
    assert outputs == {project.start("check", "--format", "json").out}
    assert not list((project.path / CACHE_DIRECTORY).glob("*.tmp"))


def test_a_full_hit_imports_no_analyser_and_a_small_run_no_pool(project):
    def imported():
        # Without `site`, whose hooks differ from one environment to the next.
        start = f"import sys; sys.path += {sys.path!r}; from scope_ls.cli.main import main; main()"
        err = project.start("check", command=[sys.executable, "-SXimporttime", "-c", start]).err
        return {line.rpartition("|")[2].strip() for line in err.splitlines()}

    project.configure('ignore = ["syntax-error"]')
    project.write({"a.py": UNDEFINED, ".gitignore": "*.py[cod]\nbuild/\n.vscode/*\n"})
    slow = {"pathspec", "dataclasses", "subprocess", "scope_ls.project.running.workers", "pygls"}
    first, second = imported(), imported()
    assert "scope_ls.engine.analysis" in first
    assert not first & slow
    assert not second & {*slow, "scope_ls.engine.analysis", "scope_ls.rules.base"}
