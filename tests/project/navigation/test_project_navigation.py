from functools import partial

import pytest

from scope_ls.ide.hover import hover
from scope_ls.project.navigation.definitions import definitions
from scope_ls.project.navigation.references import references
from scope_ls.project.navigation.writers import writers_of
from tests.project.navigation.support import at_cursor

PROJECT = {
    "pkg/__init__.py": "from .conf import *\nfrom .conf import level as depth\n",
    "pkg/conf.py": "import os\nlevel = 1\ndef f():\n    global level\n    level += 1\n",
    "loop.py": "from main import circular\n",
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from pkg.conf import level\n$level", "pkg/conf.py:2"),
        ("from pkg import $level as x", "pkg/conf.py:2"),
        ("from pkg import *\n$depth", "pkg/conf.py:2"),
        ("def f():\n import pkg\n pkg.conf.$level", "pkg/conf.py:2"),
        ("import pkg\nx: 'pkg.$depth'", "pkg/conf.py:2"),
        ("import pkg\npkg.$conf.level", "pkg/conf.py:1"),
        ("import pkg.$conf", "pkg/conf.py:1"),
        ("import $pkg.conf", "pkg/__init__.py:1"),
        ("from $pkg.conf import f", "pkg/__init__.py:1"),
        ("from pkg import conf as $c", "pkg/conf.py:1"),
        ("\nfrom pkg.conf import $os", "pkg/conf.py:1"),
        ("\nfrom os import sep\n$sep", "main.py:2"),
        ("\nfrom pkg import $missing", "main.py:2"),
        ("from loop import $circular", "loop.py:1"),
        ("try: from pkg import f\nexcept: f = None\n$f", "pkg/conf.py:3 main.py:2"),
        ("import os\nos.$sep", ""),
    ],
)
def test_definition(text, expected, tmp_path):
    reach, *place = at_cursor(tmp_path, {**PROJECT, "main.py": text})
    found = [f"{reach.shown(file)}:{span.line}" for file, span in definitions(reach, *place)]
    assert found == expected.split()


USERS = {
    "a.py": "import pkg\npkg.conf.level = pkg.depth\nsetattr(pkg.conf, 'level', 2)\nlevel = 0\n",
    "main.py": "from pkg import *\nprint($depth)\ndef g(level): return level\n",
}


@pytest.mark.parametrize("with_definitions", [True, False])
def test_references(with_definitions, tmp_path):
    reach, *place = at_cursor(tmp_path, PROJECT | USERS)
    found = [
        f"{reach.shown(file)}:{span.line} {file.source.slice(span)} {access}"
        for file, span, access in references(reach, *place, with_definitions)
    ]
    assert found == [
        "main.py:2 depth read",
        "a.py:2 level write",
        "a.py:2 depth read",
        "a.py:3 level write",
        "pkg/__init__.py:2 level read",
        "pkg/__init__.py:2 depth read",
        *["pkg/conf.py:2 level write"] * with_definitions,
        "pkg/conf.py:4 level text",
        "pkg/conf.py:5 level write",
    ]


def hovered(folder, files):
    reach, *place = at_cursor(folder, files)
    writers = partial(writers_of, reach.index, reach.origin.path)
    return hover(reach.origin.document, *place, writers).markdown


WRITERS = {
    "a.py": "import conf\nconf.level = 2\n",
    "`*b*`.py": "import conf as c\ndef f(): setattr(c, 'level', 3)\n",
    "reader.py": "import conf, a\nprint(conf.level)\nconf.level.x = a.level = 1\n",
}


def test_hover_names_the_writers_as_text(tmp_path):
    found = hovered(tmp_path, {**WRITERS, "conf.py": "$level = 1\n"})
    assert r"written from outside the module, by `\x60*b*\x60.py` and `a.py`." in found


def test_hover_on_a_copy_names_the_writers_of_the_original(tmp_path):
    files = {**WRITERS, "conf.py": "level = 1\n", "main.py": "from conf import level as $x\n"}
    assert "a copy of the `level` of `conf.py`, which is written by" in hovered(tmp_path, files)


@pytest.mark.parametrize(
    ("files", "origin"),
    [
        ({"p/__init__.py": "from .m import x\n$m", "p/m.py": "x = 1"}, "import of its submodule"),
        ({**WRITERS, "conf.py": "print($level)"}, "another module puts it here"),
        ({"a.py": "import builtins\nbuiltins.x = 1", "b.py": "$x"}, "or in the builtins"),
    ],
)
def test_hover_knows_names_that_no_statement_binds(files, origin, tmp_path):
    assert origin in hovered(tmp_path, files)
