"""Our errors are those of `compile` on each real interpreter: the same line and the same words."""

import os
import random
import subprocess
import textwrap
import tokenize
from pathlib import Path

import pytest

from tests.rules.compiler import cpython_tests, fragments
from tests.rules.compiler.comparison import (
    NEWEST_HOST,
    OLDEST_HOST,
    agrees,
    compare,
    cpython_verdicts,
    our_errors,
)
from tests.support.programs import generate
from tests.support.tools import VERSIONS, as_tuple, python

SCALE = int(os.environ.get("SCOPE_LS_TEST_SCALE", "1"))
"""Raise it for a longer search."""

each_target = pytest.mark.parametrize("target", VERSIONS)


def assert_same(programs, target, host=None, *, refused, accepted):
    """The counts are floors, which show that the programs reach both outcomes."""
    differences, verdicts = compare(programs, target, host)
    assert sorted(differences, key=lambda row: len(row[0]))[:3] == []
    assert sum(map(bool, verdicts)) >= refused
    assert verdicts.count(None) >= accepted


@each_target
def test_generated_programs(target):
    programs = [generate(seed, as_tuple(target)) for seed in range(100 * SCALE)]
    assert_same(programs, target, refused=40, accepted=15)


@each_target
def test_each_form_in_each_place(target):
    programs = [fragments.small_program(seed) for seed in range(2000 * SCALE)]
    assert_same(programs, target, refused=250, accepted=150)


@pytest.mark.parametrize("target", VERSIONS[:-1])
def test_a_newer_parser_lets_nothing_through(target):
    programs = [fragments.small_program(-seed - 10**6) for seed in range(1000 * SCALE)]
    assert_same(programs, target, NEWEST_HOST, refused=500, accepted=50)


@pytest.mark.parametrize(("target", "host"), [("3.10", NEWEST_HOST), ("3.11", "3.12")])
def test_f_strings_before_they_were_tokenised(target, host):
    programs = [fragments.f_string_program(seed) for seed in range(1500 * SCALE)]
    assert_same(programs, target, host, refused=150, accepted=300)


@each_target
def test_deeply_nested_blocks(target):
    programs = [fragments.nested_program(seed) for seed in range(40 * SCALE)]
    assert_same(programs, target, refused=8, accepted=8)


@pytest.fixture(scope="module")
def cpython_snippets():
    return cpython_tests.snippets(cpython_tests.find_suite())


@each_target
def test_snippets_of_cpythons_own_tests(target, cpython_snippets):
    assert_same(cpython_snippets, target, refused=200, accepted=500)


@each_target
def test_the_standard_library_has_no_errors(target):
    script = "import os; print(os.path.dirname(os.__file__))"
    library = Path(subprocess.check_output([python(target), "-c", script], text=True).strip())
    paths = sorted(path for path in library.rglob("*.py") if "site-packages" not in path.parts)
    programs = []
    for path in random.Random(0).sample(paths, min(30 * SCALE, len(paths))):
        with tokenize.open(path) as file:
            programs.append(file.read())
    assert_same(programs, target, refused=0, accepted=25)


@each_target
def test_every_error_of_a_file_is_reported(target):
    """CPython judges the functions one by one, and we judge a file that has them all."""
    bodies = [fragments.small_program(seed) for seed in range(400)]
    functions = [f"def outer():\n{textwrap.indent(body, ' ')}" for body in bodies]
    text, expected = "", []
    for function, verdict in zip(functions, cpython_verdicts(functions, target), strict=True):
        if verdict and verdict[0] == "compiler" and verdict[1] > 0:
            expected.append(("compiler", verdict[1] + text.count("\n"), verdict[2]))
            text += function
    (errors,) = our_errors([text], target)
    assert len(expected) > 50
    assert [verdict for verdict in expected if not agrees(verdict, errors)] == []


MANY = ", ".join(f"a{number}" for number in range(255))
RARE_PROGRAMS = [
    f"{MANY}, *rest = c",
    f"{MANY}, b, *rest = c",
    f"match c:\n case [{MANY}, *rest]: pass",
    f"match c:\n case [{MANY}, b, *rest]: pass",
    f"match c:\n case [{MANY}, b, *_]: pass",
    "class C:\n def f():\n  global __a\n  [(__a := 1) for b in c]",
    "class C:\n def f():\n  [(__a := 1) for __a in b]",
    "class C:\n def f():\n  nonlocal __classdict__",
    "class C:\n def f():\n  nonlocal __conditional_annotations__",
    "class C[__class__]:\n def f():\n  nonlocal __class__",
    "class C[__conditional_annotations__]:\n def f():\n  nonlocal __conditional_annotations__",
    "[0 for a[((c := b) for x in c)] in y]",
    "class C[T]:\n global __type_params__",
    "class C[T]:\n T = 1\n def f():\n  nonlocal T",
    "def f():\n super()\n global __class__",
    "def f():\n __debug__\n global __debug__",
    "def f():\n global x\nnonlocal x",
    "def f():\n try: pass\n except: global x\n else: x = 1",
    "def f():\n try: pass\n except: x = 1\n else: global x",
    "def f():\n yield\n return 1\n await a",
    "def f():\n x: a[*b]",
    "def f():\n x: f'{*a}'",
    "def f[__classdict__](): pass",
    "from __future__ import annotations\nx: [(y := 1) for a in b]\ndef f(a: (yield)): pass",
    "import x\nglobal x",
    "x: int\nglobal __conditional_annotations__",
    "class C:\n x: int\n global __conditional_annotations__",
    "class C:\n if a:\n  x: int\n global __conditional_annotations__",
    "a[b, (c, *d)]: int",
    "[(b := 1) for a[b] in c]",
    "[0 for a[(b := 1)] in c]",
    "type A = [(x := 1) for a in b]",
    "def f[T: [(x := 1) for a in b]](): pass",
    "match a:\n case {1:\n _, **__debug__}: pass",
    "class C[T]([(x := 1) for a in b]):\n nonlocal x",
    "match a:\n case {+1: b, 1: c}: pass",
]


@each_target
@pytest.mark.parametrize("host", [OLDEST_HOST, NEWEST_HOST])
def test_errors_that_chance_seldom_finds(target, host):
    assert_same(RARE_PROGRAMS, target, host, refused=8, accepted=4)
