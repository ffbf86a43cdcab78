"""Moving a function to module level. A program is run before and after."""

import contextlib
import io
from textwrap import dedent

import pytest

from scope_ls.ide.refactor.move import move_at
from scope_ls.syntax.edits import apply_edits
from tests.ide.support import at_cursor


def output_of(text):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(text, "<program>", "exec"), {"__name__": "program"})
    return printed.getvalue()


def moved(text, **options):
    document, line, column = at_cursor(text, **options)
    before = document.source.text
    move = move_at(document, line, column)
    assert (move.refusal, document.source.text) == ("", before)
    after = apply_edits(before, move.edits)
    assert output_of(after) == output_of(before) != ""
    return after


def test_captures_become_parameters_and_the_layout_stays():
    after = moved('''
        """Doc."""

        import sys


        # About the class.
        class Report:
            def lines(self, rows, width):
                """Doc."""

                # About pad.
                def $pad(row, *, fill=" "):
                    """One row.

                    More.
                    """
                    return """a
                    b""" + row.ljust(width, fill)  # why

                first = pad(rows[0], fill=".")
                return [first, *map(pad, rows)]


        print(Report().lines(["a"], 3), sys.byteorder)
    ''')
    assert after == dedent('''\
        """Doc."""

        import sys
        import functools


        # About pad.
        def pad(width, row, *, fill=" "):
            """One row.

            More.
            """
            return """a
                    b""" + row.ljust(width, fill)  # why


        # About the class.
        class Report:
            def lines(self, rows, width):
                """Doc."""

                first = pad(width, rows[0], fill=".")
                return [first, *map(functools.partial(pad, width), rows)]


        print(Report().lines(["a"], 3), sys.byteorder)
    ''')


@pytest.mark.parametrize(
    ("text", "part"),
    [
        (
            "def f(k):\n return sorted([2, 1], key=$lambda n: n * k)\nprint(f(-1))",
            "def _key(k, n):",
        ),
        ("def f():\n def $g(): return 1\n return g()\nprint(f())", "def g(): return 1\n"),
        ("def f():\n def $g(): pass\nprint(f())", "def f():\n pass\n"),
        ("def f(k):\n\tdef $g():\n\t\treturn k\n\treturn g()\nprint(f(1))", "g(k):\n\treturn k"),
        ("def f(k):\r\n def $g():\r\n  return k\r\n return g()\r\nprint(f(1))", "g(k):\r\n return"),
        (
            "def f(k):\n def $g(n):\n  return n and g(n - 1) + k\n return g(2)\nprint(f(1))",
            "g(k, n -",
        ),
        (
            "def f(k):\n def $g(n): return [*n, k]\n return g(i for i in 'a')\nprint(f(1))",
            "g(k, (i",
        ),
        ("def f(k):\n def $g(n): return n, k\n return g((1))\nprint(f(2))", "g(k, (1))"),
        ("def f(k):\n def $g(**kw): return k, kw\n return g(k=1)\nprint(f(2))", "g(k, /, **kw)"),
        (
            "def f(k):\n def $g():\n  nonlocal k\n  return k\n return g()\nprint(f(2))",
            "g(k):\n return",
        ),
        ("g = 1\ndef f():\n def $g(): return 2\n return g()\nprint(f(), g)", "return _g()"),
        ("def f():\n def $len(a): return 2\n return len('')\nprint(f(), len(''))", "_len('')"),
        ("def f():\n def $test_a(): return 2\n return test_a()\nprint(f())", "def _test_a()"),
        ("def f():\n def $__getattr__(n): return n\n return 1\nprint(f())", "def _getattr(n)"),
        # A direct call passes the value of the moment.
        ("def f(k):\n def $g(): return k\n k = 2\n return g()\nprint(f(1))", "g(k)"),
        ("for k in 1, 2:\n print([max([1], key=$lambda n: j) for j in (k,)])", "partial(_key, j)"),
        (
            "def f(k):\n def $g(): return k\n def h(): return g()\n return h()\nprint(f(1))",
            "def h(): return g(k)",
        ),
        (
            "def f(k):\n def $g(): return k\n s = [g]\n s.remove(g)\n return s\nprint(f(1))",
            " g = functools.partial(_g, k)\n s = [g]",
        ),
        (
            "from functools import partial as p\ndef f(k):\n return $lambda: k\nprint(f(1)())",
            "return p(_f_lambda, k)",
        ),
        (
            "def f(functools):\n return $lambda: functools\nprint(f(1)())",
            "import functools as functools_\n",
        ),
        ("def f(k):\n return ($lambda: k +\n  1)\nprint(f(1)())", "return (k +\n"),
        ("def f(k):\n return $lambda: (j := k)\nprint(f(1)())", "return (j := k)"),
        ("def f(é):\n s = 'é'; return ($lambda: é + s)()\nprint(f('a'))", "_f_lambda, s, é))()"),
        (
            "#!/bin/python\ndef f(k):\n return $lambda: k\nprint(f(1)())",
            "#!/bin/python\nimport functools\n\n\ndef _f_lambda(k):",
        ),
    ],
)
def test_a_move_keeps_the_output(text, part):
    assert part in moved(text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (
            "def f(k):\n def $g():\n  nonlocal k\n  k += 1",
            "it rebinds the captured variable 'k' on",
        ),
        (
            "def f(k):\n h = $lambda: k\n k = 2\n return h",
            "line 3 rebinds 'k' after it is captured",
        ),
        ("def f(r):\n for k in r:\n  r.append($lambda: k)", "line 2 rebinds 'k' after it is"),
        ("def f(k):\n def $g(): yield k\n r = g()\n k = 2\n return r", "line 4 rebinds 'k'"),
        ("def f(k):\n def $g(): return lambda: k\n r = g()\n del k", "line 4 unbinds 'k'"),
        ("def f(k):\n def $g(n): return k\n return g(k := 2)", "line 3 rebinds 'k'"),
        (
            "def f(k):\n def $g(): return h(), k\n def h():\n  nonlocal k\n  k = 2\n g()",
            "another function rebinds the captured variable 'k', on line 5",
        ),
        (
            "def f(a):\n def $g(): return a and k\n g()\n k = 1",
            "'k' may have no value yet on line 3",
        ),
        ("def f(k):\n def $g(): return k\n return [g() for k in 'a']", "'k' is another variable"),
        ("def f(k):\n def g(): return [($lambda: k)() for k in 'a'], k", "hides a 'k' that is in"),
        (
            "class A:\n def f(self, k): self.new($lambda: k)\nclass B(A):\n"
            " def new(self, v): return isinstance(v, FunctionType)",
            "line 2 hands it to code that may tell a partial from a function",
        ),
        ("def f(r):\n def $g(): ...\n r.add(g in r or g)", "line 3 compares it"),
        ("def f():\n def $g(seen=[]): ...", "the default of 'seen' is evaluated each time"),
        ("def f(k):\n return $lambda k=k: k", "the default of 'k' is evaluated each time"),
        ("def f():\n @print\n def $g(): ...", "its decorator would run once"),
        ("def f(a):\n def $g(): ...\n if a: g = 1", "line 3 also binds or declares 'g'"),
        ("def f():\n def $g(): ...\n g.calls = 0", "line 3 uses its attribute 'calls'"),
        ("def f():\n def $g(): ...\n return locals()", "'locals' on line 3 reaches variables"),
        ("def f():\n def $g(): ...\n return f'{g()=}'", "line 3 uses its spelling"),
        ("def f():\n class A:\n  def $g(self): ...", "it is a method"),
        ("class A:\n def f(self):\n  return $lambda: self.__x", "'__x' is mangled only within"),
        ("class A:\n def f(self):\n  return $lambda me: super()", "it needs the class 'A'"),
        ("def f(T):\n def $g(x: T): ...", "an annotation needs 'T'"),
        ("def f(c, k):\n c.get = $lambda me: k", "line 2 may make it a method"),
        ("def f(h):\n def $g(*a): return h(*a)\n return g", "line 3 may make it a method"),
        (
            "def name(h): return h.__name__\ndef f(k):\n return name($lambda: k)",
            "line 1 looks into it",
        ),
        ("def f(k):\n def $g(): return k\n k = (", "line 3 does not parse"),
    ],
)
def test_a_refusal_gives_its_reason(text, reason):
    move = move_at(*at_cursor(text))
    assert reason in move.refusal and not move.edits


@pytest.mark.parametrize(("target", "is_moved"), [((3, 13), False), ((3, 14), True)])
def test_an_eager_annotation_needs_its_names_at_import(target, is_moved):
    text = "class Node:\n def f(self):\n  def $g(n: Node): ...\n"
    assert bool(move_at(*at_cursor(text, target=target)).edits) == is_moved


@pytest.mark.parametrize(
    "text", ["def $f(): ...", "class A:\n def $f(self): ...", "def f():\n def g():\n  re$turn 1"]
)
def test_there_is_nothing_to_move_elsewhere(text):
    assert move_at(*at_cursor(text)) is None
