"""Kinds, instructions, flags, positions and code objects' names, against real interpreters."""

import pytest

from tests.semantics.compiler.differential import compare, generated, library, tangled
from tests.support.tools import VERSIONS

# Each is compiled by every version that can parse it.
CORNERS = [
    "def f(y):\n x = 1\n [lambda: x for x in y]\n return x",
    "def f(y):\n x = 1\n return [x for _ in y], [x for x in y]",
    "def f(x):\n def g(y): return [lambda: x for x in y], x",
    "def f(x):\n def g(y): y[[x for x in y]] = [x for _ in y]",
    "def f(x):\n class C:\n  x = 1\n  y = [x for _ in x]\n  def g(self): return x",
    "def f(x):\n class C:\n  y = [x for x in z]\n  type A = x",
    "def f(x):\n class C:\n  global x\n  def g[T](self, a: x): return x",
    "def f(x):\n a: x = 1\n def g():\n  b: x\n  c: (lambda: x)",
    "from __future__ import annotations\ndef f(x):\n def g(a: x, b: (lambda: x)): pass",
    "class C:\n def f(): super\n y = [__class__ for _ in z]\n z = (__class__ for _ in z)",
    "class C:\n __class__ = 1\n y = [(__class__, lambda: __class__) for _ in z]",
    "class C:\n def f(self): return __classdict__",
    "class C[T]:\n x = T, __type_params__\n def f(self): return T\nclass D[T]:\n def f(self, T): T",
    "class C[__T](__Base):\n def f[__U](self, __a: __T) -> __U: import __m, __p.__q as __r",
    "class C:\n x = 1\n def f[T: [x for _ in x]](self): pass",
    "def f[T, U: [([0 for T in y], [T for _ in y]) for _ in y]](): return T",
    "class C[T]([T for _ in y]):\n def f(self): return T",
    "class C:\n y = {[x for __class__ in x]: [__class__ for x in y] for x in z}",
    "class C:\n a: A\n if c: b.c: B\n class D:\n  if c: d: D",
    "x = 1\ndef f():\n global x\n x += 1\nprint(x, [x for _ in y], [z := 1 for _ in y], z)",
    "def f():\n for a in b:\n  try:\n   if c: break\n   d = e\n  finally: g = h\n return\n i = j",
    "def f(a):\n match a:\n  case [b, *c] | {K.k: b, **c} if d: pass\n  case E(f=g) as h: pass",
    "if __debug__: import a.b.c as d, e.f\nfrom . import g\nfrom h.i import *",
    "lazy import a.b\nlazy from c import d\nx = [*e for e in f], {**g for g in h}",
    "def f(a, b): return t'{a:{b}} {c}'",
]


def assert_agreement(result, target, least_programs):
    counts = result["counts"]
    assert result["differences"] == {}
    assert counts["programs"] >= least_programs
    assert counts["symbols"] > counts["code objects"] > counts["programs"]
    if target != "3.10":  # Its instructions have no columns.
        assert counts["kinds"] > 5 * counts.get("unreachable", 0)


@pytest.mark.parametrize("target", VERSIONS)
def test_standard_library(target):
    assert_agreement(compare(library(target, count=12, seed=1), target), target, 10)


@pytest.mark.parametrize("target", VERSIONS)
def test_generated_programs(target):
    programs = [*generated(target, count=40, seed=0), *tangled(target, count=400, seed=0)]
    assert_agreement(compare(programs, target), target, 200)


@pytest.mark.parametrize("target", VERSIONS)
def test_corners(target):
    assert_agreement(compare([(text, text) for text in CORNERS], target), target, 15)


@pytest.mark.parametrize(
    ("target", "running"), [("3.10", "3.15"), ("3.11", "3.14"), ("3.12", "3.15")]
)
def test_a_newer_python_answers_for_an_older_target(target, running):
    programs = [*generated(target, count=20, seed=100), *tangled(target, count=200, seed=1000)]
    assert_agreement(compare(programs, target, running), target, 100)


@pytest.mark.parametrize("target", ["3.12", "3.13", "3.14", "3.15"])
def test_an_older_python_answers_for_a_newer_target(target):
    programs = [*generated("3.11", count=20, seed=100), *tangled("3.11", count=200, seed=1000)]
    assert_agreement(compare(programs, target, "3.11"), target, 80)
