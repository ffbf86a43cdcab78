"""Fixes for an undefined name: an import, or the `builtins` setting."""

import pytest

from scope_ls.rules.findings import LIKELY, POSSIBLE
from scope_ls.syntax.edits import apply_edits
from tests.support.fixes import apply_json_edits, offers
from tests.support.running import run, run_file


@pytest.mark.parametrize(
    ("text", "statement", "grade", "start"),
    [
        ("print(os.sep)\n", "import os", LIKELY, "import os\n\nprint"),
        ("urllib.parse.quote('a')", "import urllib.parse", LIKELY, "import urllib.parse\n"),
        ("datetime.date(1, 1, 1)", "import datetime", LIKELY, "import datetime\n"),
        ("datetime.now()", "from datetime import datetime", LIKELY, "from datetime"),
        ("sqrt(4)", "from math import sqrt", POSSIBLE, "from math"),
        (
            '"""Doc."""\nfrom __future__ import annotations\n\nPath()\nimport os\n',
            "from pathlib import Path",
            LIKELY,
            '"""Doc."""\nfrom __future__ import annotations\nfrom pathlib import Path\n\nPath()',
        ),
        (
            "#!/bin/python\n\n# About f.\n@cached_property\ndef f(): ...\n",
            "from functools import cached_property",
            LIKELY,
            "#!/bin/python\n\nfrom functools import cached_property\n\n\n# About f.\n@",
        ),
        ("import sys; json.dumps(1)", "import json", LIKELY, "import json\n\nimport sys; json."),
    ],
)
def test_a_standard_name_is_imported(text, statement, grade, start, tmp_path):
    assert run(text, tmp_path)[0] == "NameError"
    ((_, fixes),) = offers(text)
    assert (fixes[0].title, fixes[0].grade) == (f"Add '{statement}'", grade)
    fixed = apply_edits(text, fixes[0].edits)
    assert fixed.startswith(start) and run(fixed, tmp_path) is None


@pytest.mark.parametrize("text", ["print(result)", "print(code)", "time.strip()", "print(sep)"])
def test_a_plain_word_is_taken_for_a_variable(text):
    ((_, fixes),) = offers(text)
    assert not [fix for fix in fixes if "import" in fix.title]


@pytest.mark.parametrize(("target", "count"), [((3, 10), 0), ((3, 11), 1)])
def test_the_target_must_have_the_name(target, count):
    ((_, fixes),) = offers("tomllib.loads('')", target=target)
    assert len(fixes) == count


def titles(finding):
    return [fix["title"] for fix in finding["fixes"] if "import" in fix["title"]]


def test_a_name_of_the_project_is_imported(project):
    shapes = "class Circle: ...\ndef area(): ...\n"
    main = "Circle()\nshapes.area()\n"
    project.write({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/shapes.py": shapes})
    project.write({"main.py": main})
    wanted = [["Add 'from pkg.shapes import Circle'"], ["Add 'from pkg import shapes'"]]
    assert list(map(titles, project.findings())) == wanted
    assert list(map(titles, project.findings("--no-cache", "main.py"))) == wanted
    project.write({"other.py": shapes})
    assert len(titles(project.findings()[0])) == 2
    project.run("check", "--fix", "--unsafe-fixes")
    assert "import Circle" not in project.read("main.py")
    project.write({"other.py": ""})
    assert project.findings("--fix", "--unsafe-fixes") == []
    assert run_file(project.path / "main.py") is None


def test_an_import_that_would_close_a_cycle_goes_into_the_function(project):
    project.write({"a.py": "from main import f\nclass Circle: ...\n", "pyproject.toml": ""})
    project.write({"main.py": "def f():\n    return Circle()\n"})
    assert project.findings("--fix", "--unsafe-fixes") == []
    assert project.read("main.py") == "def f():\n    from a import Circle\n    return Circle()\n"


@pytest.mark.parametrize(
    "settings",
    [
        "",
        '[project]\nname = "a"',
        "[tool.scope-ls]  # ours\n[tool.other]\nbuiltins = []\n",
        "[tool.other]\nbuiltins = ['x']\n[tool.scope-ls]\nbuiltins = []\n",
        '[tool.scope-ls]\r\nbuiltins = [\r\n    "x",  # why\r\n]\r\n',
        '[tool]\nscope-ls = { builtins = ["x"] }\n',
        '[tool.scope-ls.severity]\nlate-binding = "error"\n',
    ],
)
def test_the_name_is_added_to_the_builtins_setting(project, settings):
    project.write({"pyproject.toml": settings, "sub/a.py": "print(émis)\n"})
    (finding,) = project.findings()
    (fix,) = [each for each in finding["fixes"] if "'builtins' setting" in each["title"]]
    assert [edit["path"] for edit in fix["edits"]] == ["pyproject.toml"] and not fix["automatic"]
    project.run("check", "--fix", "--unsafe-fixes")
    assert project.read("pyproject.toml") == settings
    project.write({"pyproject.toml": apply_json_edits(settings, fix["edits"])})
    assert project.findings() == []


def test_the_setting_goes_into_the_table_that_holds(project):
    project.configure("")
    project.write({"sub/pyproject.toml": "", "sub/a.py": "print(missing)\n"})
    paths = [e.get("path") for fix in project.findings()[0]["fixes"] for e in fix["edits"]]
    assert "pyproject.toml" in paths and "sub/pyproject.toml" not in paths


def test_a_function_that_moves_out_stays_out_of_star_imports(project):
    saver = "import pickle\ndef save():\n    def hook(): ...\n    return pickle.dumps(hook)\n"
    main = "hook = 1\nfrom saver import *\nassert save() and hook == 1\n"
    project.write({"pyproject.toml": "", "saver.py": saver, "main.py": main})
    assert project.findings("--fix", "--unsafe-fixes") == []
    assert run_file(project.path / "main.py") is None
