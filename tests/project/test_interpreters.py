"""The checker on Python 3.11, given code for 3.14."""

import json
import sys

import pytest

from scope_ls.project import interpreters
from tests.support import tools

NEWER = """\
def first[T](items: list[T]) -> T:
    try:
        return t"{items}"
    except KeyError, IndexError:
        return missing
"""


@pytest.fixture
def on_311(project, tmp_path, monkeypatch):
    """Runs a command on 3.11, with nothing on PATH but the interpreters that it is given."""
    if sys.platform == "win32":
        pytest.skip("needs symbolic links")
    old = interpreters.command(str(tools.python("3.11")))
    project.configure('target-version = "3.14"')
    project.write({"new.py": NEWER})
    (tmp_path / "bin").mkdir()
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(variable, raising=False)

    def run(*arguments, stdin=b"", **programs):
        for name, program in programs.items():
            (tmp_path / "bin" / name).symlink_to(program)
        with monkeypatch.context() as patch:
            patch.setenv("PATH", f"{tmp_path / 'bin'}:.:.venv/bin")
            return project.start(*arguments, stdin=stdin, command=old)

    return run


@pytest.fixture
def newer():
    return tools.python("3.14")


def places(result):
    return [(f["path"], f["line"], f["rule"]) for f in json.loads(result.out)]


@pytest.mark.parametrize("way", ["PATH", "--python", "VIRTUAL_ENV"])
def test_check_finds_a_newer_python(on_311, project, newer, monkeypatch, way):
    project.write({"json.py": "raise SystemExit('imported')\n"})
    if way == "VIRTUAL_ENV":
        monkeypatch.setenv(way, str(newer.parents[1]))
    flags = [way, str(newer)] if way == "--python" else []
    programs = {"python3": newer} if way == "PATH" else {}
    result = on_311("check", "--format", "json", *flags, **programs)
    assert (result.status, result.err) == (1, "")
    assert places(result) == [("new.py", 5, "undefined-name")]


def test_standard_input_arrives_whole(on_311, newer):
    arguments = "check", "--format", "json", "--stdin-filename", "in.py", "-"
    result = on_311(*arguments, stdin=NEWER.encode(), python3=newer)
    assert places(result) == [("in.py", 5, "undefined-name")]


def test_symbols_and_explain(on_311, newer):
    table = json.loads(on_311("symbols", "--format", "json", "new.py", python3=newer).out)
    assert "T" in [occurrence["name"] for occurrence in table["occurrences"]]
    assert "local" in on_311("explain", "new.py:3:19").out


def test_the_default_target_stays_that_of_the_first_python(on_311, project, newer):
    project.write({"../loose.py": "type A = int\n"})
    result = on_311("check", "--format", "json", ".", "../loose.py", python3=newer)
    assert [path for path, _, _ in places(result)] == ["../loose.py", "new.py"]


@pytest.mark.parametrize("available", [None, "3.12"])
def test_with_none_new_enough_it_says_so_once(on_311, project, available):
    project.write({"again.py": NEWER, "mistake.py": "x = (\n"})
    programs = {"python3": tools.python(available)} if available else {}
    result = on_311("check", "--format", "json", **programs)
    assert result.status == 2
    assert result.err.count("no Python 3.14") == 1
    assert places(result) == [("mistake.py", 1, "syntax-error")]


def test_nothing_of_the_project_is_run_and_ordinary_runs_start_nothing(on_311, project, tmp_path):
    ran = tmp_path / "ran"
    for name in ("python3.14", ".venv/bin/python3.14", "../spy"):
        project.write({name: f"#!/bin/sh\n: > '{ran}'\n"})
        (project.path / name).chmod(0o755)
    assert on_311("check").status == 2
    project.write({"new.py": "x = 1\n"})
    assert on_311("check", python3=tmp_path / "spy").status == 0
    assert not ran.exists()


@pytest.mark.parametrize(
    "code",
    [
        "type A[T] = list[T]",
        "class A[\n    T,\n](list[T]):\n    x: T",
        "def f[T = int](a: T): ...",
        'x = f"{"a"}"',
        "x = f'{\n    1\n}'",
        "print(\n    1,\n    f'{'\\n'.join([])}',\n)",
        "x = f'''\n{'''a'''}\n'''",
        "def f():\n    return [\n        t'a',\n    ]",
        "try:\n    pass\nexcept* KeyError, OSError:\n    pass",
        "lazy from os import path\npath",
        "x = [\n    *a\n    for a in [[]]\n]",
        "x = {**a for a in [{}]}",
    ],
)
def test_valid_code_is_never_blamed(on_311, project, code):
    project.write({"new.py": f"{code}\n"})
    result = on_311("check", "--format", "json", "--target-version", "3.15")
    assert (result.status, places(result)) == (2, [])
