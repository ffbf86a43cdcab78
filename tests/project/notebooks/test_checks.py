import json
import random

import nbformat
import pytest

from scope_ls import analyze
from scope_ls.syntax.source import split_lines
from tests.support.workdir import FIXABLE, FIXED, notebook


def findings(*cells):
    return analyze(notebook(*cells), path="n.ipynb").findings


def test_a_finding_names_its_cell(project):
    project.write({"n.ipynb": notebook("# Title", "x = !ls", "y = 1\n%time print('😀', x, z)")})
    [finding] = project.findings()
    assert (finding["cell"], finding["line"], finding["column"]) == (3, 2, 21)


@pytest.mark.parametrize(
    "cells",
    [
        ["import asyncio", "await asyncio.sleep(1)\nasync with asyncio.Lock(): pass"],
        ["x = 1", "from __future__ import annotations", "def f(a: B): ...\nclass B: ..."],
        ["x = 1", "global x\nx = 2"],
        ["display(get_ipython(), In, Out, _, _3, _i2)"],
        ["%run setup.py", "print(anything)"],
        ["%%capture out\nx = 1", "%store -r y", "print(out, x, y)"],
        ["%%bash\nif true; then ls; fi"],
        ["", "\n", "#!/usr/bin/env python"],
    ],
)
def test_what_ipython_runs_is_not_an_error(cells):
    assert [f.message for f in findings(*cells) if f.severity != "info"] == []


def test_a_name_from_a_later_cell_is_no_error():
    assert "error" not in [f.severity for f in findings("print(x)", "x = 1")]
    script = "# %%\n%matplotlib inline\nprint(x)\n# %%\nx = !ls\nprint(y)\n"
    assert [f.line for f in analyze(script).findings if f.severity == "error"] == [6]


@pytest.mark.parametrize(
    "broken", ["s = '''open\ntext", "s = f(1,", "if a:", "@a", "s = 1 + \\", "try:\n    a", "s = )"]
)
def test_a_broken_cell_stays_local(broken):
    found = findings("a = f = 1", broken, "def g(): ...\nb = '''c'''\nprint(a, b, missing)")
    assert [(f.cell, f.rule) for f in found] == [(2, "syntax-error"), (3, "undefined-name")]


def test_each_broken_cell_gets_its_own_error():
    assert [f.cell for f in findings("x = = 1", "y = = 2")] == [1, 2]


def test_fix_leaves_a_notebook_as_jupyter_would_save_it(project):
    def saved(code):
        cell = nbformat.v4.new_code_cell(code, id="b")
        cell.outputs = [nbformat.v4.new_output("stream", text="é\n")]
        cells = [nbformat.v4.new_code_cell("!ls", id="a"), cell]
        return nbformat.writes(nbformat.v4.new_notebook(cells=cells))

    project.write({"n.ipynb": saved(FIXABLE)})
    assert project.run("check", "--fix").status == 0
    assert project.read("n.ipynb") == saved(FIXED)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\\n", "\\r\\n"),
        lambda text: text.replace("\\n", "\\r"),
        lambda text: json.dumps(json.loads(text), ensure_ascii=False),
    ],
    ids=["bom", "crlf", "crlf in cells", "cr in cells", "one line"],
)
def test_notebooks_as_people_save_them(project, save):
    clean = notebook("#coding: latin-1\n!ls", "x = 1\nprint('é\f😀', y)")
    project.write({"n.ipynb": clean})
    expected = project.findings()
    assert len(expected) == 1
    project.write({"n.ipynb": save(clean)})
    assert project.findings() == expected


def test_bad_json_is_one_finding_and_stops_nothing(project):
    project.write({"a.ipynb": '{"cells": [', "b.py": "missing\n"})
    bad, other = project.findings()
    assert "bad JSON" in bad["message"]
    assert other["path"] == "b.py"


PIECES = [
    *[
        "x = ",
        "f(",
        ")",
        "y",
        "é",
        "if x:",
        "def f():",
        "nonlocal x",
        "# noqa",
        "# scope-ls: ignore",
    ],
    *["\n", "\n", "\n", "\r\n", "    ", " ", "\t", "\f", "\\", "'", "'''", ",", "?", ">>> "],
    *["!ls", "%", "%%", "%time ", "%%time", "%%capture ", "%store -r ", "%run ", "%%bash", "cd "],
]


@pytest.mark.parametrize("seed", range(10))
def test_every_place_is_within_its_cell(seed):
    chance = random.Random(seed)
    for _ in range(60):
        cells = ["".join(chance.choices(PIECES, k=chance.randrange(9))) for _ in range(3)]
        records = [{"cell_type": "code", "source": cell} for cell in cells]
        result = analyze(json.dumps({"cells": records}), path="n.ipynb")
        edits = [edit for f in result.findings for fix in f.fixes for edit in fix.edits]
        edits = [edit for edit in edits if not edit.path]
        for place in [*result.findings, *edits]:
            lines = split_lines(cells[place.cell - 1])
            assert (1, 1) <= (place.line, place.column) <= (place.end_line, place.end_column), cells
            assert place.end_column <= len(lines[place.end_line - 1]) + 1, cells
        for name in result.occurrences:
            line = split_lines(cells[name.cell - 1])[name.line - 1]
            assert line[name.column - 1 : name.end_column - 1] == name.name, cells
