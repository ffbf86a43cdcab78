"""The plugins and the hook, each in its real host."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support.raw_client import RawClient, span
from tests.support.tools import ROOT
from tests.support.workdir import FIXABLE, MAYBE_UNBOUND, UNDEFINED, notebook


def flake8(project, *arguments, stdin=b""):
    command = [sys.executable, "-m", "flake8", "--format=%(path)s:%(row)d:%(col)d %(code)s"]
    return project.start(*arguments, stdin=stdin, command=command).out.splitlines()


def test_flake8_reports_by_severity_under_our_settings(project):
    project.configure('builtins = ["known"]\nexclude = ["skipped.py"]')
    project.write({"a.py": "print(known, b)\n", "b.py": MAYBE_UNBOUND, "skipped.py": UNDEFINED})
    assert flake8(project, "--select=SLS", "-j2") == ["./a.py:1:14 SLS100", "./b.py:4:12 SLS200"]
    assert flake8(project, "--select=SLS", "-", stdin=b"a\nb  # noqa: SLS1\n") == [
        "stdin:1:1 SLS100"
    ]


def test_flake8_shows_an_info_only_when_asked(project):
    project.write({"a.py": "x = 1  # scope-ls: ignore\n"})
    assert flake8(project) == []
    assert flake8(project, "--extend-select=SLS300") == ["./a.py:1:8 SLS300"]


def test_flake8_survives_bad_settings(project):
    project.configure("selcet = []")
    project.write({"a.py": "import os\n"})
    assert sorted(flake8(project)) == ["./a.py:1:1 F401", "./a.py:1:1 SLS000"]


@pytest.fixture
def pylsp(project):
    with RawClient([sys.executable, "-m", "pylsp"]) as client, client.within(120):
        client.initialize(project.path, options={})
        yield client


def test_pylsp_gives_diagnostics_and_fixes(project, pylsp):
    project.configure('builtins = ["known"]')
    uri = (project.path / "a.py").as_uri()
    pylsp.open(uri, f"{FIXABLE}print('😀', known, missing)\n")
    ours = [d for d in pylsp.diagnostics(uri) if d["source"] == "scope-ls"]
    assert [(d["code"], d["range"]["end"]) for d in ours] == [
        ("nonlocal-without-binding", {"line": 2, "character": 18}),
        ("undefined-name", {"line": 4, "character": 26}),
    ]
    actions = pylsp.ask("codeAction", uri, range=span(2, 4, 2, 4), context={"diagnostics": []})
    assert actions[0]["edit"]["changes"][uri] == [{"range": span(2, 4, 2, 12), "newText": "global"}]


def test_pylsp_keeps_its_other_diagnostics_under_bad_settings(project, pylsp):
    project.configure("selcet = []")
    uri = (project.path / "a.py").as_uri()
    pylsp.open(uri, "import os\n")
    messages = {d["source"]: d["message"] for d in pylsp.diagnostics(uri)}
    assert "selcet" in messages["scope-ls"]
    assert "pyflakes" in messages


def test_pre_commit(project, tmp_path, monkeypatch):
    def git(directory, *arguments):
        identity = "-c", "user.name=Test", "-c", "user.email=test@example.invalid"
        return subprocess.check_output(["git", *identity, *arguments], cwd=directory, text=True)

    hooks = tmp_path / "hooks"
    hooks.mkdir()
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Hooks"]):
        git(hooks, *arguments)
    # `system` runs the installed command, where the hook's own `python` would download it anew.
    config = f"""
repos:
  - repo: {hooks.as_posix()}
    rev: {git(hooks, "rev-parse", "HEAD").strip()}
    hooks: [{{id: scope-ls, language: system}}]
"""
    project.configure('exclude = ["vendor"]')
    project.write({".pre-commit-config.yaml": config, "n.ipynb": notebook(UNDEFINED)})
    project.write(dict.fromkeys(["a.py", "vendor/b.py", "c.txt"], UNDEFINED))
    git(project.path, "init", "-q")
    git(project.path, "add", ".")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    result = project.start("run", "--all-files", command=[sys.executable, "-m", "pre_commit"])
    assert result.status == 1
    named = [name for name in ("a.py", "n.ipynb", "b.py", "c.txt") if name in result.out]
    assert named == ["a.py", "n.ipynb"]
    assert "modified" not in result.out
