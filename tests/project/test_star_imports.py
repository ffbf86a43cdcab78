import json
import os
import subprocess
import sys

import pytest
from scope_ls.project.star_imports import StarImports
from scope_ls.project.star_imports.library import CHANGING_NAMES

from scope_ls.semantics.versions import RUNNING, VERSIONS
from tests.support import tools

STARS = StarImports()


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
    return StarImports().resolver(str(path), target)(module, dots)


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
        "def broken(:\n    pass",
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
    assert resolve(root / "app/__init__.py", "core", 1) == {"a", "core"}


def test_an_extension_is_unresolved_even_with_a_stub(tree):
    root = tree({"m.pyi": "a: int", "m.cpython-312-x86_64-linux-gnu.so": ""})
    assert resolve(root / "y.py", "m") is None
    assert resolve(root / "y.pyi", "m") == {"a"}


def test_path_files_are_read_and_never_run(tree, tmp_path):
    ran = tmp_path / "ran"
    lines = f"import os; os.mkdir({str(ran)!r})\n{tmp_path / 'elsewhere'}\n"
    tree({"env/lib/python3.12/site-packages/e.pth": lines, "elsewhere/m.py": "a = 1"})
    assert resolve(tmp_path / "y.py", "m") == {"a"}
    assert not ran.exists()


def test_the_setting_chooses_the_environment(tree):
    root = tree({"chosen/bin/python": "", "chosen/lib/python3.13/site-packages/m.py": "a = 1"})
    stars = StarImports(str(root / "chosen/bin/python"))
    assert stars.resolver(str(root / "y.py"), RUNNING)("m", 0) == {"a"}


LIBRARY = """
asyncio ast collections ctypes dataclasses datetime decimal enum functools hashlib http itertools
json logging math operator os os.path pathlib random re signal socket stat string subprocess sys
threading time token types typing unittest xml.etree.ElementTree
"""


def test_no_name_of_the_standard_library_is_missed(tree):
    root = tree({})
    resolved = set()
    for module, real in really_imported(root, *LIBRARY.split()).items():
        if (names := resolve(root / "y.py", module)) is not None:
            assert real <= names, module
            resolved.add(module)
    assert {"asyncio", "json", "random", "string", "typing"} <= resolved
    assert resolve(root / "y.py", "tkinter") is None


@pytest.mark.parametrize("version", VERSIONS)
def test_no_name_of_another_version_s_library_is_missed(tree, version):
    root, target = tree({}), VERSIONS[version]
    real = really_imported(root, "asyncio", *CHANGING_NAMES, python=tools.python(version))
    resolver = STARS.resolver(str(root / "y.py"), target)
    for module, names in real.items():
        assert names <= (resolver(module, 0) or names), module
    assert "Optional" in resolver("typing", 0)


def test_dependencies_hold_present_and_absent_files(tree):
    root = tree({"m.py": "from n import *", "n.py": "a = 1", "unrelated.py": ""})
    resolver = StarImports().resolver(str(root / "y.py"), RUNNING)
    assert resolver.dependencies == set()
    resolver("m", 0)
    for name in ("m.py", "n.py", "m/__init__.py"):
        assert resolver.depends_on(str(root / name))
    assert not resolver.depends_on(str(root / "unrelated.py"))


def test_changes_on_disk_and_in_open_documents_are_seen(tree):
    root, open_documents = tree({"m.py": "a = 1"}), {}
    resolver = StarImports(open_text=open_documents.get).resolver(str(root / "y.py"), RUNNING)
    assert resolver("m", 0) == {"a"}
    tree({"m.py": "longer = 1"})
    assert resolver("m", 0) == {"longer"}
    open_documents[str(root / "m.py")] = "unsaved = 1"
    assert resolver("m", 0) == {"unsaved"}
    os.remove(root / "m.py")
    assert resolver("m", 0) == {"unsaved"}
    open_documents.clear()
    assert resolver("m", 0) is None


def test_the_checker_reports_only_what_no_star_can_bind(project):
    unresolved = ["os", "math", "tkinter", "socket", "numpy"]
    project.write({f"use_{name}.py": f"from {name} import *\nanything\n" for name in unresolved})
    project.write({"lib.py": "a = 1\n", "main.py": "from lib import *\nprint(a, b)\n"})
    unknown = [(f"use_{name}.py", 1, "possibly-undefined") for name in sorted(unresolved)]

    def found():
        return [(f["path"], f["column"], f["rule"]) for f in project.findings()]

    assert found() == [("main.py", 10, "undefined-name"), *unknown]
    project.write({"lib.py": "a = b = 1\n"})
    assert found() == unknown
    project.write({"lib/__init__.py": "b = 1\n"})
    assert found() == [("main.py", 7, "undefined-name"), *unknown]
