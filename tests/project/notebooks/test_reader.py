import ast
import json
import random

import pytest

from scope_ls.project.notebooks.notebook import Notebook, NotebookError
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Span, split_lines


def names(notebook):
    """What the module binds and reads, once each name is seen to be where the user wrote it."""
    found = {ast.Store: set(), ast.Load: set()}
    lines = split_lines(notebook.text)
    for node in ast.walk(ast.parse(notebook.text)):
        if isinstance(node, ast.Name):
            column = len(lines[node.lineno - 1].encode()[: node.col_offset].decode())
            cell, span = notebook.place(Span(node.lineno, column, node.lineno, column))
            assert split_lines(notebook.cell_text(cell))[span.line - 1].startswith(node.id, column)
            found[type(node.ctx)].add(node.id)
    return " ".join(sorted(found[ast.Store])), " ".join(sorted(found[ast.Load]))


@pytest.mark.parametrize(
    ("cell", "binds", "reads"),
    [
        ("x = !ls -l", "x", ""),
        ("é, b = %sx echo it's", "b é", ""),
        ("d['=!'] = !ls", "", "d"),
        ("x = %time f(y)", "x", "f y"),
        ("x = %timeit -o -n 5 f(y)", "x", "f y"),
        ("!pip install \\\n    numpy\ny = z", "y", "z"),
        ("%matplotlib inline\nplot(x)", "", "plot x"),
        ("for f in files:\n    !cp {f} /tmp\nelse:\n\t%cd ..", "f", "files"),
        ("%%capture out\nx = y", "out x", "y"),
        ("%%capture --no-stderr out\n%%time\n!ls\nx = y", "out x", "y"),
        ("%store -r a  b # c", "a b", ""),
        ("%store a", "", ""),
        ("\n%%time\nx = y", "x", "y"),
        ("%%timeit -n1 -r 3 a = b\nf(a)", "a", "a b f"),
        ("%%timeit -n 100\nf(a)", "", "a f"),
        ("%time for i in s: f(i)", "i", "f i s"),
        ("if a:\n    %time x = f(\n  y)\n    z", "x", "a f y z"),
        ("%lprun -f f -u 1e-6 -T out/a.txt f(x)", "", "f x"),
        ("%memit -t 3 -z f(x)", "", ""),
        ("%time !ls", "", ""),
        ("%%bash\necho $(ls) '\nx = y", "", ""),
        ("%%bash --out o --err=e\nls", "e o", ""),
        ("%%writefile helper\nx = y", "", ""),
        ("%%bigquery df --project mine\nSELECT 1", "df", ""),
        ("%%sql rows <<\nSELECT 1", "rows", ""),
        ("%%R -i a -o b,c\nb <- a", "b c", ""),
        ("%aimport pkg.mod, other", "other pkg", ""),
        ("len?\nstr.split??\n?len\nnp.*load*?\n%run?\n%%time?\nx", "", "x"),
        ("x = y  # really?", "x", "y"),
        ("x = (a\n  % b\n  != c)", "x", "a b c"),
        ("x = a \\\n% b", "x", "a b"),
        ("x = '''\n!ls\n%%bash\n''' + y", "x", "y"),
        ("x = 'y = !ls' + z", "x", "z"),
        ("x %= y", "x", "y"),
        ("  x = 1\n  if x:\n      y", "x", "x y"),
        (">>> if a:\n...     b = 1", "b", "a"),
        ("# a session\n>>> b = a", "b", "a"),
        ("%%time\n  x = 1\n  y = x", "x y", "x"),
        ("f(x).g?\n%timeit x?\n,print a b\ny", "", "y"),
        ("pip install numpy", "", ""),
        ("time += a", "time", "a"),
        ("ls\nx", "", "ls x"),
        ("ls -l", "", ""),
        ("time f(x)", "", "f x"),
        ("x = !ls\r\ny = x\r\n", "x y", "x"),
    ],
)
def test_what_a_cell_binds_and_reads(cell, binds, reads):
    notebook = Notebook([None, "first = 0", cell])
    assert names(notebook) == (" ".join(sorted(["first", *binds.split()])), reads)
    assert "import *" not in notebook.text


def test_a_variable_hides_the_magic_of_its_name():
    assert names(Notebook(["history"])) == ("", "")
    assert names(Notebook(["history = 1", "history"])) == ("history", "history")


@pytest.mark.parametrize(
    "cell",
    [
        "%run a.py",
        "def f():\n    %run -i a",
        "%pylab inline",
        "%store -r",
        "%%px\nx = 1",
        "run a b",
    ],
)
def test_some_magics_may_bind_anything(cell):
    text = Notebook([cell]).text
    compile(text, "", "exec")
    assert "import *" in text


def test_a_script_keeps_its_lines():
    script = "# %%\n%matplotlib inline\nx = !ls\n# %%\n%%bash\nls -l\n# %%\n# %store -r y\nx + y\n"
    notebook = Notebook.of_script(script)
    assert names(notebook) == ("x y", "x y")
    assert notebook.place(Span(9, 4, 9, 5)) == (None, Span(9, 4, 9, 5))
    assert notebook.apply([Edit(Span(9, 4, 9, 5), "z")]) == script.replace("+ y", "+ z")


@pytest.mark.parametrize(
    "text",
    [
        "%matplotlib inline\n",
        "# %%\nx = 1\n# %% Next\n# 5% more\n",
        "# %%\ndef f():\n# %store -r x\n    pass\n",
        "# %%\nif x: pass\n# %store -r x\nelse: pass\n",
        "# %%\nx = (1\n/ 2\n, f'{x=!r}')\n",
    ],
)
def test_other_scripts_are_left_alone(text):
    assert Notebook.of_script(text) is None


def test_places_and_messages_count_within_cells():
    notebook = Notebook(["a\nb", None, "c\nd"])
    line = notebook.module_line(3, 2)
    assert notebook.place(Span(line, 0, line, 1)) == (3, Span(2, 0, 2, 1))
    assert notebook.place(Span(2, 0, line, 1)) == (1, Span(2, 0, 2, 1))
    assert notebook.reword(f"line 2 and line {line}", 3) == "line 2 of cell 1 and line 2"


def test_edits_may_not_touch_what_stands_for_a_magic():
    notebook = Notebook(["%%time\nx = !ls -l\n%time f(x)", "y"])

    def allows(*span, text="z"):
        return notebook.allows([Edit(Span(*span), text)])

    assert allows(2, 0, 2, 1)
    assert allows(3, 8, 3, 9)
    assert allows(3, 10, 3, 10, text="  # noqa")
    assert allows(2, 0, 2, 0, text="import a\n")
    assert not allows(1, 0, 1, 0, text="import a\n")
    assert not allows(2, 14, 2, 14, text="  # noqa")
    assert not allows(2, 0, 3, 0, text="")
    assert not allows(3, 6, 5, 1)


def saved(*sources, language="python"):
    cells = [{"cell_type": "markdown", "metadata": {"source": "é"}, "source": ["# ] }"]}]
    cells += [{"cell_type": "code", "outputs": [1.50], "source": source} for source in sources]
    return {"cells": cells, "metadata": {"kernelspec": {"language": language}}, "nbformat": 4}


STYLES = {
    "jupyter": lambda data: json.dumps(data, indent=1, ensure_ascii=False) + "\n",
    "escaped": lambda data: json.dumps(data, indent=2),
    "windows": lambda data: json.dumps(data, indent="\t").replace("\n", "\r\n"),
    "compact": lambda data: json.dumps(data, separators=(",", ":")),
}


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
def test_edits_change_only_the_sources(style):
    notebook = Notebook.read(style(saved(["é = 1\n", "b"], "c\r\nd", ["e"], ["f"])))
    edits = [Edit(Span(line, 0, line, 0), "é\n") for line in (2, 5, 7)]
    expected = saved(["é = 1\n", "é\n", "b"], "c\r\né\r\nd", ["é\n", "e"], ["f"])
    assert notebook.apply(edits) == style(expected)


def test_other_languages_are_skipped():
    assert Notebook.read(json.dumps(saved("x <- 1", language="R"))).text == ""
    data = saved("SELECT 1", "x")
    data["cells"][1]["metadata"] = {"vscode": {"languageId": "sql"}}
    assert Notebook.read(json.dumps(data)).text == "x"


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ('{\n "cells": [\n<<<<<<< HEAD\n', "bad JSON", 3),
        ("", "empty", 1),
        ("[]", "no list of cells", 1),
        ('{"worksheets": []}', "format 3", 1),
        ('{"cells": [1]}', "cell 1 has no cell_type", 1),
        (json.dumps(saved([1])), "source of cell 2", 1),
        pytest.param("[" * 20_000, "JSON", 1, id="deep"),
    ],
)
def test_a_bad_file_names_the_cause(text, cause, line):
    with pytest.raises(NotebookError, match=cause) as raised:
        Notebook.read(text)
    assert raised.value.finding.span.line == line


def test_a_damaged_file_is_read_or_refused():
    chance, text = random.Random(0), json.dumps(saved(["x = !ls\n", "y"], "z"))
    outcomes = set()
    for _ in range(2000):
        start = chance.randrange(len(text))
        filler = chance.choice(["", "null", "[]", "{}", '"', "1", ","])
        try:
            Notebook.read(text[:start] + filler + text[start + chance.randrange(12) :])
            outcomes.add("read")
        except NotebookError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
