import json
import sys

import pytest

from tests.support.tools import python
from tests.support.workdir import notebook

COUNTER = """\
def counter(step):
    total = 0
    def bump():
        nonlocal total
        total += abs(step)
    return bump
"""


def tables(result):
    return [json.loads(line) for line in result.out.splitlines()]


def test_tree(project):
    project.write({"count.py": COUNTER})
    assert project.run("symbols", "count.py", "--target-version", "3.12") == (
        0,
        """\
module count.py
  counter  global   assigned
  co_names: counter

    function counter (line 1)
      step   cell     parameter
      total  cell     assigned
      bump   local    assigned, used
      co_varnames: step, bump
      co_cellvars: step, total

        function bump (line 3)
          total  free     assigned, declared-nonlocal
          abs    builtin  used
          step   free     used
          co_freevars: step, total
          co_names: abs
""",
        "",
    )


def test_json(project):
    project.write({"app/a.py": "class C:\n    def f(é, __a): 'é' + __a\n"})
    result = project.run("symbols", "app/a.py", "--format", "json", "--target-version", "3.11")
    [table] = tables(result)
    assert table["path"] == "app/a.py"
    assert [scope["parent"] for scope in table["scopes"]] == [None, 0, 1]
    assert table["scopes"][2] == {
        "name": "f",
        "type": "function",
        "line": 2,
        "parent": 1,
        "symbols": [
            {"name": "é", "kind": "local", "flags": ["parameter"]},
            {"name": "_C__a", "kind": "local", "flags": ["parameter", "used"]},
        ],
        "varnames": ["é", "_C__a"],
        "cellvars": [],
        "freevars": [],
        "names": [],
    }
    place = {"line": 2, "scope": 2, "kind": "local"}
    assert table["occurrences"][2:] == [
        {"name": "é", "column": 11, "end_column": 12, **place},
        {"name": "__a", "mangled": "_C__a", "column": 14, "end_column": 17, **place},
        {"name": "__a", "mangled": "_C__a", "column": 26, "end_column": 29, **place},
    ]


@pytest.mark.parametrize(("target", "kinds"), [("3.11", "cell free"), ("3.12", "local local")])
def test_the_target_comes_from_the_settings(project, target, kinds):
    project.write({"a.py": "def f(x): [x for _ in ()]"})
    project.configure(f'target-version = "{target}"')
    [table] = tables(project.run("symbols", "a.py", "--format", "json"))
    assert [each["kind"] for each in table["occurrences"] if each["name"] == "x"] == kinds.split()


def test_names_in_strings_are_not_occurrences(project):
    project.write({"a.py": "from __future__ import annotations\na: list['b']"})
    [table] = tables(project.run("symbols", "a.py", "--format", "json"))
    assert [each["name"] for each in table["occurrences"]] == ["annotations", "a", "list"]
    assert [scope["type"] for scope in table["scopes"]] == ["module"]


def test_mermaid_is_one_diagram_with_an_arrow_to_each_cell(project):
    project.write({"a.py": "def f(x): lambda: x", "b.py": ""})
    assert project.run("symbols", ".", "--format", "mermaid").out.splitlines() == [
        "flowchart TD",
        '    file0_scope0["<b>module a.py</b><br/>f: global"]',
        '    file0_scope1["<b>function f (line 1)</b><br/>x: cell"]',
        "    file0_scope0 --- file0_scope1",
        '    file0_scope2["<b>lambda (line 1)</b><br/>x: free"]',
        "    file0_scope1 --- file0_scope2",
        '    file0_scope2 -. "x" .-> file0_scope1',
        '    file1_scope0["<b>module b.py</b>"]',
    ]


def test_text_stays_text(project):
    name = "a&#`b].py" if sys.platform == "win32" else '"]<i>\x1b\n.py'
    project.write({name: "__a_b__ = 1"})
    [_, box] = project.run("symbols", name, "--format", "mermaid").out.splitlines()
    label = box.removeprefix('    file0_scope0["<b>').removesuffix('"]')
    path, symbol = label.split("</b><br/>")
    assert set(path).isdisjoint('"]<>&`\x1b')
    assert symbol == "#95;#95;a_b__: global"
    assert project.run("symbols", name).out.splitlines()[0] == f"module {ascii(name)[1:-1]}"


def test_a_bad_file_does_not_stop_the_others(project):
    project.write({"a.py": b"x = '\xff'", "b.py": "b = 1"})
    result = project.run("symbols", "a.py", "b.py", "missing.py", "--format", "json")
    assert result.status == 2
    assert [table["path"] for table in tables(result)] == ["b.py"]
    assert "a.py" in result.err
    assert "missing.py" in result.err


def test_a_syntax_error_is_reported_and_the_rest_is_shown(project):
    project.write({"a.py": "def f():\n    x = = 1\ndef g(y): pass\n"})
    result = project.run("symbols", "a.py", "--format", "json")
    assert result.status == 1
    assert "a.py, line 2: invalid syntax" in result.err
    assert tables(result)[0]["scopes"][2]["varnames"] == ["y"]


def test_a_notebook_counts_lines_within_cells(project):
    project.write({"a.ipynb": notebook("a = 1", "# Title", "%ls\ndef f(): a")})
    [table] = tables(project.run("symbols", "a.ipynb", "--format", "json"))
    places = [(each["name"], each["cell"], each["line"]) for each in table["occurrences"]]
    assert places == [("a", 1, 1), ("f", 3, 2), ("a", 3, 2)]
    assert "function f (cell 3, line 2)" in project.run("symbols", "a.ipynb").out


def test_standard_input(project):
    [table] = tables(project.start("symbols", "-", "--format", "json", stdin=b"\xef\xbb\xbfa\r\n"))
    assert (table["path"], table["occurrences"][0]["column"]) == ("-", 1)


def test_newer_syntax_goes_to_a_newer_python_and_each_file_is_shown_once(project):
    project.write({"a.py": "a = 1", "b.py": "lazy import b"})
    options = ["--format", "json", "--target-version", "3.15", "--python", str(python("3.15"))]
    result = project.start("symbols", ".", *options)
    assert (result.status, result.err) == (0, "")
    assert [table["occurrences"][0]["name"] for table in tables(result)] == ["a", "b"]
