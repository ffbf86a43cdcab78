import json

import pytest

from scope_ls.cli.main import run

PROGRAM = "def f(a):\n    return [a for _ in ()]\n"


@pytest.fixture(autouse=True)
def files(project):
    (project.path / "a b.py").write_bytes(b"\xef\xbb\xbf" + PROGRAM.replace("\n", "\r\n").encode())
    cells = [{"cell_type": "code", "source": text} for text in ("\nx = !ls", "print(x)")]
    (project.path / "n.ipynb").write_text(
        json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})
    )


@pytest.mark.parametrize(("version", "kind"), [("3.11", "cell"), ("3.12", "local")])
def test_the_target_decides(version, kind, capsys):
    assert run(["explain", "a b.py:1:7", "--target-version", version]) == 0
    first, second, *_ = capsys.readouterr().out.split("\n")
    assert first == f"'a' is a {kind} variable"
    assert second == "  It belongs to function 'f' (line 1), bound by a parameter on line 1."


def test_a_notebook(capsys):
    assert run(["explain", "n.ipynb:cell 2:1:7"]) == 0
    assert "an assignment on line 2 of cell 1" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("location", "cause"),
    [
        ("a b.py", "expected FILE:LINE:COL"),
        ("a b.py:0:1", "counting from 1"),
        ("a b.py:9:1", "no line 9"),
        ("a b.py:2:1", "no variable"),
        ("gone.py:1:1", "gone.py: cannot be read"),
        ("n.ipynb:1:1", "FILE:cell N:LINE:COL"),
        ("n.ipynb:cell 7:1:1", "no line 1"),
    ],
)
def test_a_bad_place_names_its_cause(location, cause, capsys):
    assert run(["explain", location]) == 2
    output = capsys.readouterr()
    assert cause in output.err and not output.out


def test_it_names_the_files_that_write_a_global(project):
    project.write({"conf.py": "level = 1\n", "app.py": "import conf\nconf.level = 2\n"})
    assert "from outside the module, by 'app.py'." in project.run("explain", "conf.py:1:1").out
