import json
import os
import subprocess
import sys

import pytest

from scope_ls import analyze
from scope_ls.project.config.configuration import Configuration
from scope_ls.project.index import stars
from scope_ls.semantics.versions import RUNNING, VERSIONS
from tests.support import tools
from tests.support.workdir import notebook


@pytest.fixture
def tree(tmp_path, monkeypatch):
    """Writes files into a project that has an empty environment of its own."""
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "env"))

    def write(files):
        for name, text in {"pyproject.toml": "", **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path

    return write


def resolve(path, module, dots=0, target=RUNNING):
    starred = index_for(target).ask(str(path), "starred", "." * dots + module)
    return starred and set(starred.names)


def index_for(target=RUNNING, python=None):
    return Configuration({"target-version": "{}.{}".format(*target)}, python=python).index


def really_imported(directory, *modules, python=sys.executable):
    program = """
import json, sys
found = {}
for module in sys.argv[1:]:
    exec(f"from {module} import *", namespace := {})
    found[module] = [name for name in namespace if name != "__builtins__"]
print(json.dumps(found))
"""
    command = [python, "-B", "-W", "ignore", "-c", program, *modules]
    found = json.loads(subprocess.check_output(command, cwd=directory))
    return {module: set(names) for module, names in found.items()}


ABC = "a = b = c = _d = 1\n"
OTHER = {"other.py": "__all__ = ['x']\nx = y = 1"}
EXACT = {
    "public names": {"m.py": "import os\nfrom sys import argv as v\n_p = q = 1\ndef f(): z = 1"},
    "deleted": {"m.py": "a = b = c = 1\ndel a, b\nb = 2"},
    "global": {"m.py": "def f():\n    global g\n    g = 1\nf()"},
    "through globals()": {"m.py": "globals()['a'] = 1"},
    "main guard": {"m.py": "a = 1\nif __name__ == '__main__':\n    print(a)"},
    "list": {"m.py": ABC + "__all__ = ['a', '_d']"},
    "annotated tuple": {"m.py": ABC + "__all__: tuple = ('a',)"},
    "grown": {"m.py": ABC + "__all__ = []\n__all__ += ['a']\n__all__.extend(['b'])"},
    "append, remove": {"m.py": ABC + "__all__ = ['a']\n__all__.append('b')\n__all__.remove('a')"},
    "replaced": {"m.py": ABC + "__all__ = ['a']\n__all__ = ['b']\n__all__ = __all__ + ['c']"},
    "split": {"m.py": ABC + "__all__ = sorted('a b'.split())"},
    "borrowed": {
        **OTHER,
        "m.py": ABC + "import other as o\nfrom other import *\n__all__ = ['a', *o.__all__]",
    },
    "imported": {**OTHER, "m.py": ABC + "from other import *\nfrom other import __all__"},
    "renamed": {
        **OTHER,
        "m.py": ABC + "from other import x, __all__ as theirs\n__all__ = theirs + ['b']",
    },
    "chain": {**OTHER, "m.py": "from other import *\nz = 1"},
    "cycle": {"m.py": "a = 1\nfrom n import *", "n.py": "from m import *\nb = 1"},
    "package": {"m/__init__.py": "from .sub import *", "m/sub.py": "s = 1"},
    "submodule's list": {
        "m/__init__.py": "from .sub import *\n__all__ = sub.__all__",
        "m/sub.py": "__all__ = ['s']\ns = t = 1",
    },
    "list hides an unknown star": {"m.py": "from math import *\n__all__ = ['pi']"},
    "source before stub": {"m.py": "a = 1", "m.pyi": "b: int"},
    "byte order mark": {"m.py": "\ufeffa = 1"},
}


@pytest.mark.parametrize("files", EXACT.values(), ids=EXACT)
def test_names_are_those_that_python_binds(tree, files):
    root = tree(files)
    assert resolve(root / "main.py", "m") == really_imported(root, "m")["m"]


@pytest.mark.parametrize(
    "text",
    [
        "globals()[input()] = 1",
        "def fill():\n    globals().update(table)",
        "vars().update(table)",
        "exec('a = 1')",
        "import sys\nsetattr(sys.modules[__name__], input(), 1)",
        "import helper\nhelper.install(__name__)",
        "import enum\n@enum.global_enum\nclass E(enum.Enum):\n    A = 1",
        "from missing import *",
        "__all__ = [name for name in dir()]",
        "__all__ = ['a']\ndef export(f):\n    __all__.append(f.__name__)",
        "__all__ = ['a']\nregister(__all__)",
        "__all__ = []",
        "names = ['a']\n__all__ = names",
        "broken = (:\n",
        "# coding: no-such\n",
    ],
)
def test_what_cannot_be_known_is_unresolved(tree, text):
    assert resolve(tree({"m.py": text}) / "main.py", "m") is None


def test_a_list_that_may_not_be_set_hides_nothing(tree):
    root = tree({"m.py": "a = _b = 1\nif a:\n    __all__ = ['_b']"})
    assert resolve(root / "main.py", "m") == {"a", "_b"}


def test_a_listing_decorator_adds_its_function(tree):
    root = tree({"m.py": "__all__ = ['a']\n@public\ndef f(): ...\ndef g(): ..."})
    assert resolve(root / "main.py", "m") == {"a", "f"}


@pytest.mark.parametrize(
    ("importer", "module", "dots", "file"),
    [
        ("app/x/y.py", "m", 1, "app/x/m.py"),
        ("app/x/y.py", "m", 2, "app/m.py"),
        ("app/x/y.py", "app.m", 0, "app/m.py"),
        ("tests/test_y.py", "space.inner.m", 0, "src/space/inner/m.py"),
        ("src/space/inner/y.py", "space.m", 0, "src/space/m.py"),
        ("scripts/y.py", "m", 0, "scripts/m.py"),
        ("y.py", "m", 0, "m.pyi"),
        ("y.py", "m", 0, "env/lib/python3.12/site-packages/m.py"),
    ],
)
def test_layouts(tree, importer, module, dots, file):
    root = tree({"app/__init__.py": "", "app/x/__init__.py": "", file: "found = 1"})
    assert resolve(root / importer, module, dots) == {"found"}


def test_a_module_beside_the_importer_in_a_package_is_not_an_absolute_import(tree):
    root = tree({"app/__init__.py": "", "app/numpy.py": "mine = 1"})
    assert resolve(root / "app/y.py", "numpy") is None


def test_a_package_sees_the_submodules_that_its_star_imports_load(tree):
    root = tree({"app/__init__.py": "", "app/core.py": "__all__ = ['a']"})
    text = "from .core import *\nprint(a, core, b)\n"
    assert [each.column for each in analyze(text, path=root / "app/__init__.py").findings] == [16]


def test_the_stub_of_an_extension_is_not_taken_for_exact(tree):
    root = tree({"m.pyi": "a: int", "m.cpython-312-x86_64-linux-gnu.so": ""})
    assert index_for().ask(str(root / "y.py"), "starred", "m") == (("a",), False)
    assert index_for().ask(str(root / "y.pyi"), "starred", "m") == (("a",), True)


def test_path_files_are_read_and_never_run(tree, tmp_path):
    ran = tmp_path / "ran"
    lines = f"import os; os.mkdir({str(ran)!r})\n{tmp_path / 'elsewhere'}\n"
    tree({"env/lib/python3.12/site-packages/e.pth": lines, "elsewhere/m.py": "a = 1"})
    assert resolve(tmp_path / "y.py", "m") == {"a"}
    assert not ran.exists()


def test_the_setting_chooses_the_environment(tree):
    root = tree({"chosen/bin/python": "", "chosen/lib/python3.13/site-packages/m.py": "a = 1"})
    index = index_for(python=str(root / "chosen/bin/python"))
    assert index.ask(str(root / "y.py"), "starred", "m").names == ("a",)


LIBRARY = """
abc argparse ast asyncio base64 calendar cmath collections collections.abc contextlib copy csv
ctypes dataclasses datetime decimal enum errno fractions functools glob hashlib heapq http io
itertools json logging math numbers operator os os.path pathlib pprint queue random re select shutil
signal socket stat statistics string struct subprocess sys textwrap threading time tkinter token
turtle types typing unittest unittest.mock urllib.parse urllib.request xml.etree.ElementTree
"""


@pytest.mark.parametrize("version", VERSIONS)
def test_the_standard_library_s_names_are_those_of_the_real_interpreter(tree, version):
    """Where a stub omits a name, the answer must not claim to be exact."""
    path, index = str(tree({}) / "y.py"), index_for(VERSIONS[version])
    real = really_imported(os.path.dirname(path), *LIBRARY.split(), python=tools.python(version))
    found = {module: index.ask(path, "starred", module) for module in real}
    omitted = {module: real[module].difference(found[module].names) for module in real}
    assert {
        module: omitted[module] for module in real if omitted[module] and found[module].is_exact
    } == {}
    assert not any(omitted[module] for module in ("math", "os", "socket", "tkinter", "typing"))
    assert found["typing"].is_exact
    assert {"Any", "sys"}.isdisjoint(found["math"].names)


def test_an_installed_package_s_stub_stands_in_for_a_computed_list(tree):
    site = "env/lib/python3.12/site-packages/arrays/"
    root = tree(
        {
            site + "__init__.py": "__all__ = list(set(dir()))",
            site + "__init__.pyi": "__all__ = ['zeros']\ndef zeros(): ...\ndef hidden(): ...",
        }
    )
    assert resolve(root / "y.py", "arrays") == {"zeros"}


def test_the_checker_reports_only_what_no_star_can_bind(project):
    uses = {"math": "pi", "os": "getcwd", "socket": "AF_INET", "tkinter": "Tk", "unknown": "it"}
    project.write({f"use_{m}.py": f"from {m} import *\n{uses[m]}, other\n" for m in uses})
    project.write({"lib.py": "a = 1\n", "main.py": "from lib import *\nprint(a, b)\n"})
    others = [(f"use_{m}.py", len(uses[m]) + 3, "undefined-name") for m in list(uses)[:-1]]
    others += [("use_unknown.py", column, "possibly-undefined") for column in (1, 5)]

    def found():
        return [(f["path"], f["column"], f["rule"]) for f in project.findings()]

    assert found() == [("main.py", 10, "undefined-name"), *others]
    project.write({"lib.py": "a = b = 1\n"})
    assert found() == others
    project.write({"lib/__init__.py": "b = 1\n"})
    assert found() == [("main.py", 7, "undefined-name"), *others]


def test_a_module_is_read_once_however_many_files_star_it(project, monkeypatch):
    names = [f"name_{number}" for number in range(500)]
    project.write({"lib.py": " = ".join(names) + " = 1\n"})
    project.write({f"user_{n}.py": "from lib import *\nprint(name_7)\n" for n in range(20)})
    walks, star = [], stars._Walk.star
    monkeypatch.setattr(stars._Walk, "star", lambda *given: walks.append(given) or star(*given))
    assert project.findings("--jobs", "1") == []
    assert len(walks) == 1
    stored = sum(each.read_text().count("name_499") for each in project.path.glob(".scope*/*"))
    assert stored == 1


def test_run_brings_the_names_of_another_notebook_or_script(project):
    project.write(
        {
            "set up.ipynb": notebook("%run lib/more.py\n_private = 1", "%matplotlib inline"),
            "lib/more.py": "if __name__ == '__main__':\n    rate = 2\n",
            "main.ipynb": notebook("%run 'set up.ipynb'", "print(_private, rate, missing)"),
            "open.ipynb": notebook("%run absent.ipynb", "print(anything)"),
        }
    )
    found = [(f["path"], f["column"], f["rule"]) for f in project.findings()]
    assert found == [("main.ipynb", 23, "undefined-name"), ("open.ipynb", 7, "possibly-undefined")]
