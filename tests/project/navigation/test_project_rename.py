import json

import pytest

from scope_ls.ide.refactor.refusal import Declined, RenameRefused
from scope_ls.project.navigation.rename import prepare_rename, rename
from tests.ide.refactor.test_rename import both_sides
from tests.project.navigation.support import at_cursor, files_in, output_of, renamed, write
from tests.support.workdir import notebook

# In each, «old» is to become `new`, and «old|text» that text. All else must stay.
ACCEPTED = {
    "every form of import": """
        --- pkg/__init__.py
        --- pkg/m.py
        def «$area»(): return 1
        --- pkg/sibling.py
        from . import m
        from .m import (  # (the old name)
            «area»,
        )
        def f():
            from .m import «area»
            return «area»(), m.«area»()
        --- main.py
        import pkg.m, pkg.m as short, pkg.sibling
        from pkg.m import «area» as size
        class A:
            from pkg.m import «area|new as area»
        def g(area): return area
        print(pkg.m.«area»(), short.«area»(), size(), A.area(), g(area=1), pkg.sibling.f())
        print(pkg.sibling.«area»(), f"«{short.area()=}|short.area()={short.new()!r}»")
        """,
    "from a use, through re-exports and stars": """
        --- pkg/__init__.py
        from .m import *
        from .m import «area» as «area», «area» as other
        __all__ = ["«area»", "other"]
        --- pkg/m.py
        «area» = 1
        --- between.py
        from pkg import *
        --- main.py
        from between import *
        print(«$area», other)
        """,
    "an alias is a name of its own": """
        --- m.py
        area = 1
        --- api.py
        from m import area as «size»
        --- main.py
        import api
        print(api.«$size»)
        """,
    "from the name before as": """
        --- m.py
        «area» = 1
        --- main.py
        from m import «$area» as size
        print(size)
        """,
    "another package's name, re-exported": """
        --- m.py
        from os import «sep|sep as new»
        --- main.py
        from m import «$sep»
        print(«sep»)
        """,
    "a module is renamed in its importer alone": """
        --- pkg/__init__.py
        from . import sub
        --- pkg/sub.py
        x = 1
        --- main.py
        from pkg import «$sub|sub as new»
        print(«sub».x)
        """,
    "a function named as its module": """
        --- pkg/__init__.py
        from .area import «area»
        --- pkg/area.py
        def «$area»(): return helper()
        def helper(): return 1
        --- main.py
        from unittest import mock
        from pkg import «area»
        from pkg.area import helper
        print(«area»())
        """,
    "a module that imports from itself": """
        --- m.py
        «$area» = 1
        class A:
            names = list(locals())[:1]
        def f():
            from m import «area»
            return «area»
        --- main.py
        import m
        print(m.f())
        """,
    "a fallback": """
        --- m.py
        «$area» = 1
        --- main.py
        try:
            from m import «area»
        except ImportError:
            from math import pi as «area»
        print(«area»)
        """,
    "writes, and strings that name it": """
        --- pkg/__init__.py
        --- pkg/m.py
        def «$_now»(): return 1
        def read(): return «_now»()
        --- main.py
        import importlib, sys
        from unittest import mock
        from pkg import m
        with mock.patch("pkg.m.«_now»", lambda: 2): print(m.read())
        with mock.patch.object(m, "«_now»", lambda: 3): print(m.read())
        with mock.patch.object(target=m, attribute="«_now»", new=int): print(m.read())
        setattr(m, '«_now»', lambda: 4)
        alias = importlib.import_module("pkg.m")
        print(getattr(alias, "«_now»")(), hasattr(m, "«_now»"), "see pkg.m._now")
        sys.modules["pkg.m"].«_now» = lambda: 5
        def f(x: "m.«_now»"): pass
        print(m.read())
        """,
    "namesakes": """
        --- m.py
        def «$area»(): return 1
        --- other.py
        area = 2
        --- broken.py
        area = (
        --- main.py
        import m, other
        from other import area
        class Shape:
            def area(self): return 3
        def f(shape): return shape.area()
        setattr(m, "label", "area")
        print(m.«area»(), other.area, area, f(Shape()))
        """,
    "entry points, scripts, stubs and excluded files": """
        --- pyproject.toml
        [project.scripts]
        run = "pkg.cli:«run»"  # pkg.cli:run
        other = "pkg.other:run"
        [tool.setuptools.dynamic]
        version = {attr = "pkg.«run»"}
        [tool.scope-ls]
        exclude = ["old"]
        --- setup.cfg
        [options.entry_points]
        console_scripts =
            run = pkg.cli : «run» [extra]
        --- setup.py
        setup(entry_points={"console_scripts": ["run=pkg.cli:«run»"]})
        --- src/pkg/__init__.py
        from .cli import «run»
        --- src/pkg/other.py
        def run(): pass
        --- src/pkg/cli.py
        def «$run»(): pass
        --- src/pkg/cli.pyi
        def «run»() -> None: ...
        --- bin/tool
        #!/usr/bin/env python3
        from pkg.cli import «run»
        --- old/script.py
        from pkg import «run»
        --- README.md
        Call `pkg.cli.run`.
        """,
    "doctests": """
        --- m.py
        def «$area»(side):
            '''The area.

            >>> for side in 1, 2:
            ...     print(«area»(side))
            1
            4
            '''
            return side**2
        def other():
            '''>>> area = 3'''
        --- guide.rst
        The area:

          >>> from m import «area»
          >>> «area»(3)
          9
        --- main.py
        import doctest, m
        print(doctest.testmod(m), doctest.testfile("guide.rst"))
        """,
    "a parameter": """
        --- m.py
        def make_adder(«$n»):
            return lambda x: x + «n»
        --- m.pyi
        def make_adder(«n»: int) -> object: ...
        --- api.py
        from m import make_adder as adder
        --- main.py
        import m
        from api import *
        def other(n): return n
        print(m.make_adder(«n»=1)(2), adder(«n» = other(n=2))(3), adder(4)(5))
        """,
    "a parameter, from its keyword": """
        --- m.py
        import functools
        @functools.cache
        def f(*, «n»=1): return «n»
        --- main.py
        from m import f
        print(f(«$n»=2))
        """,
}


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepted(name, tmp_path):
    before, after = (files_in("\n" + side) for side in both_sides(ACCEPTED[name]))
    cursor = at_cursor(tmp_path, before)
    assert prepare_rename(*cursor)
    changed = renamed(*cursor, "new")
    assert changed == {path: text for path, text in after.items() if "new" in text}
    if "main.py" in before:
        output = output_of(tmp_path)
        write(tmp_path, changed)
        assert output_of(tmp_path) == output != ""


HOME = {"pkg/__init__.py": "", "pkg/m.py": "def $area(n=1): pass\n"}
UNSEEN = [
    ("a.py", "from pkg.m import area\nbroken(\n", "Line 2 does not parse"),
    ("a.py", "from pkg.m imports area\n", "Line 1 does not parse"),
    ("a.py", b"from pkg.m import area\n'\xff'\n", "line 1 may be this one, but the file cannot"),
    ("a.py", "from pkg import m\ngetattr(m, input())\n", "Line 2 may reach 'area'"),
    ("a.py", "import pkg.m as x\ny = x\nvars(y)\n", "Line 3 may reach 'area'"),
    ("a.py", "import pkg.m\npkg.m.__dict__['a' 'rea']\n", "Line 2 may reach 'area'"),
    ("a.py", "from pkg import m\npatch.multiple(m, area=1)\n", "Line 2 may reach 'area'"),
    ("a.py", "patch.multiple('pkg.m', area=1)\n", "Line 1 may reach 'area'"),
    ("a.py", "from pkg import m\ngetattr(m, 'ar' 'ea')\n", "Line 2 may reach 'area'"),
    ("a.py", "from pkg import m\ndef f(x): x.area\nf(m)\n", "passed on at a.py:3"),
    ("a.py", "import_module(input()).area\n", "line 1 may be this one, but we cannot tell"),
    ("a.py", "def f(n): return import_module(n)\nf(x).area\n", "imports modules at run time"),
    ("a.py", "if c: from pkg import m\nelse: import math as m\nm.area\n", "or another module's"),
    ("a.py", "from m import area\n", "cannot tell which module"),
    ("a.py", "from m import *\narea\n", "the star import on line 1"),
    ("a.py", "M = 'pkg.m'\npatch(f'{M}.area')\n", "line 2 ends a path"),
    ("a.py", "run('from pkg.m import area')\n", "string of code"),
    ("a.py", "from pkg.m import area\nglobals()\n", "'globals' on line 2"),
    ("a.py", "from pkg.m import *\nfrom unknown import *\narea\n", "such as that on line 2"),
    ("a.py", "from pkg import m\nattrgetter('area')(m)\n", "line 2 is a string that may"),
    ("a.py", "a, b = 'm', 'area'\ngetattr(import_module(a), b)\n", "line 1 is a string that"),
    ("a.py", "import m\ngetattr(m, input())\n", "Line 2 may reach 'area'"),
    ("a.py", "ForeignKey('pkg.area')\n", "a string that may name this one"),
    ("lazy.py", "def __getattr__(n): return load({'area': 'pkg.m'}[n])\n", "a string that may"),
    ("Procfile", "\nweb: gunicorn pkg.m:area\n", "line 2 may be a path"),
    ("run.sh", "python -c 'from pkg.m import area'\n", "in code that we cannot edit"),
    ("n.ipynb", '{"cells": "from pkg.m import area"}', "cannot be read as Python"),
]


@pytest.mark.parametrize(("name", "text", "message"), UNSEEN)
def test_a_use_that_we_cannot_edit_is_named(name, text, message, tmp_path):
    cursor = at_cursor(tmp_path, {**HOME, name: text})
    for request in (lambda: prepare_rename(*cursor), lambda: rename(*cursor, "new")):
        with pytest.raises(RenameRefused, match=f"^In {name}: .*{message}") as refusal:
            request()
        assert not isinstance(refusal.value, Declined)


CONFLICTS = [
    ("from pkg.m import area\nnew = 1\n", "new", "already bound in the module, on line 2"),
    ("from pkg.m import area\ndef f(new): area\n", "new", "line 2 would be captured"),
    ("def f():\n from pkg.m import area\n len\n", "len", "would hide the builtin"),
    ("new = 1\nfrom pkg.m import *\n", "new", "would bring in 'new', which is in use on line 1"),
    ("from pkg.m import *\narea\n", "_new", "line 1 would not bring in '_new'"),
    ("from pkg.m import *\nfrom math import *\narea\n", "pi", "may bind 'pi' too"),
    ("from pkg import m\nm.new = 1\n", "new", "Line 2 already uses a 'new'"),
    ("from pkg import m\nclass A: m.area\n", "__new", "could mangle"),
    ("'''\n>>> from pkg.m import area\n>>> area.__name__\n'area'\n'''", "new", "on line 4"),
    ("# coding: ascii\nfrom pkg.m import area\n", "größe", "cannot hold the new name"),
]


@pytest.mark.parametrize(("text", "new_name", "message"), CONFLICTS)
def test_a_conflict_in_another_file_is_named(text, new_name, message, tmp_path):
    with pytest.raises(RenameRefused, match=f"^In a.py: .*{message}"):
        rename(*at_cursor(tmp_path, {**HOME, "a.py": text}), new_name)


def test_a_name_that_turns_public_must_not_replace_an_importers_own(tmp_path):
    files = {"m.py": "$_x = 1\n", "a.py": "from m import *\n", "b.py": "x = 2\nfrom a import *\n"}
    with pytest.raises(RenameRefused, match=r"In b\.py: .*'x'"):
        rename(*at_cursor(tmp_path, files), "x")


def test_a_name_that_turns_public_must_not_be_imported_a_second_time(tmp_path):
    files = {"m.py": "$_x = 1\n", "a.py": "from m import _x\n_x = 2\nfrom m import *\n"}
    with pytest.raises(RenameRefused, match="line 3 would also bind 'x'"):
        rename(*at_cursor(tmp_path, files), "x")


def test_a_star_import_brings_what_another_module_has_set(tmp_path):
    files = {"m.py": "", "a.py": "import m\nm.x = 2\n", "b.py": "$x = 1\nfrom m import *\n"}
    with pytest.raises(RenameRefused, match="line 2, may bind 'x' too"):
        rename(*at_cursor(tmp_path, files), "y")


def test_a_string_may_meet_the_module_in_a_third_file(tmp_path):
    files = {**HOME, "a.py": "MODULE = 'pkg.m'\n", "b.py": "NAME = 'area'\n"}
    with pytest.raises(RenameRefused, match=r"In b\.py: .* is a string that may name"):
        rename(*at_cursor(tmp_path, files), "y")


def test_a_package_has_its_submodules_as_names(tmp_path):
    with pytest.raises(RenameRefused, match="already a submodule"):
        rename(*at_cursor(tmp_path, {**HOME, "pkg/__init__.py": "from .m import area\n"}), "m")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from m import f\nf(**options)\n", "line 2 may pass 'n' through"),
        ("import m\nrun(m.f)\nrun(n=1)\n", "passed on at line 2, and the 'n' on line 3"),
        ("from m import f\nif c: f = g\nf(n=1)\n", "may be of another function"),
        ("from m import *\nfrom other import *\nf(n=1)\n", "the star import at a.py:2"),
        ("if c: import m\nelse: import other as m\nm.f(n=1)\n", "from another module"),
        ("with patch('m.f') as f: f.assert_called_with(n=1)\n", "may be an argument"),
        ("from m import f\nf(n=1\n", "does not parse"),
    ],
)
def test_a_keyword_that_we_cannot_follow_is_named(text, message, tmp_path):
    with pytest.raises(RenameRefused, match=f"^In a.py: .*{message}"):
        rename(*at_cursor(tmp_path, {"m.py": "def f($n): pass\n", "a.py": text}), "new")


def test_a_closed_notebook_is_edited_within_its_json(tmp_path):
    cells = ["# area", "%pwd\nfrom m import (\n    area,\n)", "%time area()"]
    files = {"m.py": "def $area(): pass\n", "n.ipynb": notebook(*cells)}
    files["run.ipynb"] = notebook("%run m.py", "area()")
    changed = renamed(*at_cursor(tmp_path, files), "new")
    assert changed["n.ipynb"] == notebook(cells[0], *(c.replace("area", "new") for c in cells[1:]))
    assert json.loads(changed["run.ipynb"])["cells"][1]["source"] == ["new()"]


def test_a_linked_file_is_edited_once_and_its_importers_too(tmp_path):
    cursor = at_cursor(tmp_path, {"m.py": "$x = 1\n", "a.py": "from link import x\n"})
    (tmp_path / "link.py").symlink_to("m.py")
    assert renamed(*cursor, "new") == {"m.py": "new = 1\n", "a.py": "from link import new\n"}
