import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from scope_ls.project.running.checker import Checker
from tests.support.tools import ROOT, python
from tests.support.workdir import notebook

FAILING = {"a.py": "from b import y\nx = 1\n", "b.py": "\nfrom a import x\ny = 1\n"}


def graph(project, *arguments):
    status, out, err = project.run("imports", "--format", "json", *arguments)
    assert (status, err) == (0, "")
    return json.loads(out)


def edges(found, field):
    return {
        (module["name"], edge["name"]): edge[field]
        for module in found["modules"]
        for edge in module["imports"]
    }


def import_first(module):
    """What CPython writes to standard error."""
    command = [sys.executable, "-B", "-c", f"import {module}"]
    return subprocess.run(command, capture_output=True, text=True).stderr


def test_import_time_is_told_from_deferred(project):
    main = """\
import os, plain, both, helper
from typing import TYPE_CHECKING
try:
    import tried
except ImportError:
    pass
class C:
    import in_class
    def method(self):
        import inner, both
if TYPE_CHECKING:
    import typed, inner
if __name__ == "__main__":
    import script
helper.load()
"""
    names = ["plain", "both", "tried", "in_class", "inner", "typed", "script", "called"]
    project.write({f"{name}.py": "" for name in names})
    project.write({"main.py": main, "helper.py": "def load():\n    import called\n"})
    found = graph(project)
    assert edges(found, "kinds") == {
        ("helper", "called"): ["function"],
        ("main", "both"): ["top-level", "function"],
        ("main", "called"): ["call"],
        ("main", "helper"): ["top-level"],
        ("main", "in_class"): ["top-level"],
        ("main", "inner"): ["function", "type-checking"],
        ("main", "plain"): ["top-level"],
        ("main", "script"): ["main-guard"],
        ("main", "tried"): ["top-level"],
        ("main", "typed"): ["type-checking"],
    }
    at_once = {b for (a, b), later in edges(found, "deferred").items() if a == "main" and not later}
    loaded = subprocess.check_output(
        [sys.executable, "-B", "-c", "import main, sys; print(*sys.modules)"], text=True
    )
    assert at_once == {*names, "helper"}.intersection(loaded.split())


def test_a_lazy_import_is_deferred_and_closes_no_cycle(project):
    project.write({"a.py": "lazy from b import y\nx = 1\n", "b.py": FAILING["b.py"]})
    newer = ["--target-version", "3.15", "--python", str(python("3.15"))]
    assert project.start("imports", *newer) == (
        0,
        "a (a.py)\n  ..> b  lazy\nb (b.py)\n  --> a\n",
        "",
    )


@pytest.mark.parametrize(
    ("files", "chains"),
    [
        (FAILING, ["b a b", "a b a"]),
        ({"a.py": "import b\nx = 1\n", "b.py": "import a\nprint(a.x)\n"}, ["a b a"]),
        ({"a.py": "import b\nx = 1\n", "b.py": "from a import *\nprint(x)\n"}, ["a b a"]),
        ({"a.py": "def f():\n    import b\nf()\nx = 1\n", "b.py": "from a import x\n"}, ["a b a"]),
        (
            {"p/__init__.py": "import p.a\nx = 1\n", "p/a.py": "import p.b\np.x\n", "p/b.py": ""},
            ["p p.a p"],
        ),
        (
            {"p/__init__.py": "", "p/a.py": "import p.b\n", "p/b.py": "import p.a\np.a\n"},
            ["p.a p.b p.a"],
        ),
        (
            {"a.py": "import p.b\nx = 1\n", "p/__init__.py": "from a import x\n", "p/b.py": ""},
            ["a p a"],
        ),
    ],
    ids=["from", "attribute", "star", "call", "own-package", "submodule", "package-on-the-way"],
)
def test_a_failing_cycle_is_marked_and_really_fails(project, files, chains):
    project.write(files)
    found = graph(project)
    names = {module["path"]: module["name"] for module in found["modules"]}
    cycles = found["failing_cycles"]
    assert [" ".join(names[path] for path in cycle["chain"]) for cycle in cycles] == chains
    marked = {edge for edge, cycle in edges(found, "cycle").items() if cycle == "failing"}
    assert marked == set(re.findall(r"(\S+) (?=(\S+))", chains[0]))
    assert not any(edges(found, "deferred")[edge] for edge in marked)
    for cycle in cycles:
        traceback = import_first(cycle["entry"])
        file, line = re.findall(r'File "(.*)", line (\d+)', traceback)[-1]
        assert (project.path / file, int(line)) == (project.path / cycle["path"], cycle["line"])
        assert traceback.splitlines()[-1].startswith(cycle["raises"])


def test_a_harmless_cycle_is_no_fault(project):
    project.write({"a.py": "import b\n", "b.py": "import a\n", "c.py": "import a\n"})
    found = graph(project)
    assert edges(found, "cycle") == {
        ("a", "b"): "harmless",
        ("b", "a"): "harmless",
        ("c", "a"): None,
    }
    assert found["failing_cycles"] == []


def test_a_package_that_imports_its_modules_is_no_cycle(project):
    project.write(
        {
            "p/__init__.py": "from .a import x\n",
            "p/a.py": "from . import b\nimport p.b\nx = 1\n",
            "p/b.py": "",
        }
    )
    assert edges(graph(project), "cycle") == {("p", "p.a"): None, ("p.a", "p.b"): None}


def test_one_package_shows_what_it_imports_and_the_whole_of_its_failing_cycles(project):
    project.write(
        {
            **FAILING,
            "p/__init__.py": "",
            "p/m.py": "import far, near\nx = 1\n",
            "far.py": "import farther\n",
            "farther.py": "import other\nfrom p.m import x\n",
            "near.py": "import other\n",
            "other.py": "",
        }
    )
    found = graph(project, "p")
    assert edges(found, "cycle") == {
        ("p.m", "far"): "failing",
        ("p.m", "near"): None,
        ("far", "farther"): "failing",
        ("farther", "p.m"): "failing",
    }
    assert [each["name"] for each in found["modules"] if not each["outside"]] == ["p", "p.m"]
    assert [cycle["path"] for cycle in found["failing_cycles"]] == ["farther.py"]


def test_layouts_notebooks_and_stubs(project):
    project.write(
        {
            "pyproject.toml": "",
            "src/space/tool.py": "",
            "src/space/tool.pyi": "import space.other\n",
            "src/space/other.py": "",
            "study.ipynb": notebook("%time 1", "from space import tool"),
        }
    )
    found = graph(project)
    assert edges(found, "path") == {("study", "space.tool"): "src/space/tool.py"}
    assert [module["name"] for module in found["modules"]] == ["space.other", "space.tool", "study"]


def test_modules_of_one_name_are_told_apart_by_path(project):
    for folder in ("one", "two"):
        project.write({f"{folder}/main.py": "import util\n", f"{folder}/util.py": ""})
    assert "main (two/main.py)\n  --> two/util.py\n" in project.run("imports").out
    assert '["one/util.py"]' in project.run("imports", "--format", "mermaid").out


@pytest.mark.parametrize("settings", ["", 'ignore = ["syntax-error"]'])
@pytest.mark.parametrize("text", [b"x = = 1\n", b"def f():\n    x = = 1\n", b"x = '\xff'\n"])
def test_a_file_that_does_not_parse_is_named(project, text, settings):
    project.configure(settings)
    project.write({"bad.py": text, "good.py": "import bad\n"})
    for _ in ("fresh", "cached"):
        status, out, err = project.run("imports")
        assert (status, out) == (1, "bad (bad.py)\ngood (good.py)\n  --> bad\n")
        assert re.fullmatch(r"scope-ls: bad.py: .*; some of its imports may be missing\n", err)


def test_a_file_that_cannot_be_read_is_named(project):
    project.write({"good.py": "", "huge.py": b"#" * (64 << 20)})
    status, out, err = project.run("imports", ".", "absent.py")
    assert status == 2
    assert "good (good.py)" in out
    assert re.findall(r"scope-ls: (\S+):", err) == ["absent.py", "huge.py"]
    assert project.run("imports", "absent.py")[:2] == (2, "")


def test_standard_input_is_refused(project):
    status, _, err = project.run("imports", "-")
    assert status == 2
    assert "standard input" in err


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such names")
def test_file_names_stay_text(project):
    project.write({'a"] --> <b>`x`\n\x1b[31m.py': "import __main_\n", "__main_.py": ""})
    tree = project.run("imports").out
    assert "\x1b" not in tree
    assert len(tree.splitlines()) == 3
    _, *boxes, arrow = project.run("imports", "--format", "mermaid").out.splitlines()
    assert arrow == "    m1 --> m0"
    labels = [re.fullmatch(r'    m\d\["([^"<>`\]]*)"\]', box)[1] for box in boxes]
    shown = [re.sub(r"#(\d+);", lambda code: chr(int(code[1])), each) for each in labels]
    assert shown == ["__main_", r'a"] --> <b>`x`\n\x1b[31m']


def test_it_shares_the_cache_of_a_check_and_sees_an_edit(project, monkeypatch):
    project.write(FAILING)
    project.run("check")
    with monkeypatch.context() as patch:
        patch.setattr(Checker, "check", lambda _, path: pytest.fail(f"{path} was checked again"))
        assert len(graph(project)["failing_cycles"]) == 2
    project.write({"b.py": "y = 1\n"})
    assert edges(graph(project), "cycle") == {("a", "b"): None}


@pytest.fixture
def examples(project):
    shutil.copytree(ROOT / "examples/shop", project.path / "examples/shop")
    return project


def test_the_manual_shows_current_output(examples):
    manual = (ROOT / "docs/import-graph.md").read_text()
    sessions = re.findall(r"```console\n\$ scope-ls ([^\n]*)\n(.*?)```", manual, re.DOTALL)
    assert len(sessions) == 3
    for command, shown in sessions:
        assert examples.run(*shlex.split(command)) == (0, shown, "")


def test_the_example_fails_and_works_as_drawn(examples, monkeypatch):
    monkeypatch.chdir("examples")
    for module in ("orders", "customers"):
        assert "partially initialized" in import_first(f"shop.{module}")
    for module in ("prices", "taxes", "reports"):
        assert import_first(f"shop.{module}") == ""
