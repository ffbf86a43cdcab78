import re

import pytest

from scope_ls.ide.hover import hover
from scope_ls.semantics.compiler.kinds import KINDS
from tests.ide.support import at_cursor


def facts(text, **options):
    return hover(*at_cursor(text, **options)).plain


COUNTER = """
    count = 10
    def outer():
        count = 0
        def bump():
            nonlocal count
            $count += 1
        return bump, lambda: count
    """


def test_a_whole_hover():
    found = hover(*at_cursor(COUNTER))
    assert found.span == (6, 8, 6, 13)
    assert found.markdown.split("\n") == [
        "`count` is a free variable",
        "",
        "- It belongs to function `outer` (line 2), bound by an assignment on line 3"
        " and an augmented assignment on line 6.",
        "- It is declared `nonlocal` on line 5.",
        "- Captured by function `bump` (line 4) and the lambda (line 7).",
        "- It hides the `count` of the module, from line 1.",
        "- Here it is loaded and stored, with `LOAD_DEREF` and `STORE_DEREF`.",
    ]


@pytest.mark.parametrize(
    ("text", "kind", "target"),
    [
        ("def free($a): pass", "local", (3, 11)),
        ("def local($a): return lambda: a", "cell", (3, 11)),
        ("def f(a):\n def cell():\n  nonlocal $a", "free", (3, 11)),
        ("def f():\n global $len\n len = 1", "global", (3, 11)),
        ("$len", "builtin", (3, 11)),
        ("def f(a): return [$a for _ in ()]", "free", (3, 11)),
        ("def f(a): return [$a for _ in ()]", "local", (3, 12)),
    ],
)
def test_the_first_line_has_one_kind(text, kind, target):
    first = facts(text, target=target).split("\n")[0]
    assert re.findall("|".join(KINDS), first) == [kind]


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("def f():\n $list = 1", "It hides the builtin 'list'."),
        ("def f(a):\n del $a", "Here it is deleted, with 'DELETE_FAST'."),
        ("def f():\n global g\n g = 1\n$g", "the module, bound by an assignment on line 3."),
        ("class A:\n def m(s): $__x = 1", "Class 'A' mangles it to '_A__x'."),
        ("$ﬁ = 1", "Python normalises it to 'fi'."),
        ("class A:\n def m(s): $__class__", "The compiler provides it for class 'A' (line 1)."),
        ("class A:\n $__qualname__", "Python sets it at the start of class 'A'"),
        ("class A:\n x = 1\n def m(s): $x", "The 'x' of class 'A' (line 1) is not visible"),
        ("x = 1\nclass A:\n x = $x", "the lookup goes on to the module"),
        ("$__file__", "where Python sets it"),
        ("$nowhere", "where nothing binds it."),
        ("from m import *\n$nowhere", "unless a star import does"),
        ("class T: pass\nx: '$T'", "no instruction loads it"),
        ("def f():\n" + " x = 1\n" * 50 + " $x = 2", "on line 6 and 46 more."),
    ],
)
def test_facts(text, fact):
    assert fact in facts(text)


def test_underscores_do_not_turn_into_markup():
    markdown = hover(*at_cursor("class __A__:\n def __m__(s): $__x = 1")).markdown
    assert "_" not in re.sub("`[^`]*`", "", markdown)


@pytest.mark.parametrize("text", ["a.b$c", "'re$turn'", "# bre$ak", "x = 1 $+ 2", "$"])
def test_nothing_to_say(text):
    assert hover(*at_cursor(text)) is None


NESTED = """
    def f(items):
        with outer():
            for item in items:
                try:
                    with a(), b():
                        work()
                except KeyError as error:
                    with log():
                        JUMP
                finally:
                    # tidy up
                    close()
            else:
                pass
            done()
    """
ON_THE_WAY = (
    "On the way, the 'with' on line 8 exits, the 'except' on line 7 unbinds 'error', "
    "then the 'finally' block on line 10 runs."
)


def test_break_and_continue():
    assert facts(NESTED.replace("JUMP", "$break")).split("\n") == [
        "'break' leaves the 'for' loop on line 3, and goes on at line 15.",
        "It skips the 'else' block on line 13.",
        ON_THE_WAY,
    ]
    assert facts(NESTED.replace("JUMP", "continue$")).split("\n") == [
        "'continue' starts the next iteration of the 'for' loop on line 3.",
        ON_THE_WAY,
    ]


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        (NESTED.replace("JUMP", "$return"), "line 10 runs, then the 'with' on line 2 exits."),
        ("def f():\n def g():\n  if 1: $return 1", "'return' leaves function 'g' (line 2)."),
        ("def f():\n try: pass\n finally: $return", "drops any exception"),
        ("while 1:\n for a in b: pass\n else: $break", "the 'while' loop on line 1"),
        ("while 1:\n def f(): $break", "'break' has no loop around it."),
        ("class A: $return", "no function to leave"),
        ("while 1:\n for a in b:\n  $break 2", "loop on line 2 and the 'while' loop on line 1"),
        ("while 1:\n for a in b:\n  $break 0", "loop on line 2 and the 'while' loop on line 1"),
        ("while 1:\n $break 2", "too few loops"),
        ("for a in b:\n for c in d:\n  $break\ne", "goes back to the 'for' loop on line 1."),
        ("while 1: $break\npass # %%\ng()", "and then the cell ends."),
        ("def f():\n while 1: $break\n global a\n b: int\n g()", "goes on at line 5."),
        ("def f():\n while 1: $break", "and then function 'f' ends."),
        ("with a:\n while 1: $break\n\n@d\ndef f(): pass", "at line 4.\nOn the way, the 'with'"),
        (
            "def f():\n while 1:\n  try: $break\n  finally: return\n g()",
            "'break' is called off: the 'return' on line 4 takes its place.",
        ),
        (
            "while 1:\n try: $break\n finally:\n  if a: continue\ng()",
            "goes on at line 5, unless the 'continue' on line 4 takes its place.",
        ),
        ("while 1:\n try: $break\n finally:\n  for a in b: continue\ng()", "goes on at line 5."),
    ],
)
def test_jumps(text, fact):
    assert fact in facts(text)


INNER = "def outer():\n x = 1\n def inner():\n  nonlocal x\n  {}\n {}\n return $x"


@pytest.mark.parametrize(
    ("text", "last_line"),
    [
        (
            "def f(x):\n x = 1\n if c: x = 2\n $x\n x = 3",
            "This read is reached by an assignment on line 2 and an assignment on line 3.",
        ),
        (
            "def f(c):\n if c: import x\n $x",
            "This read is reached by 'import' on line 2, but it may be unbound.",
        ),
        ("id = $id", "None of those bindings reaches this read, so an outer name answers it."),
        ("def f():\n $x += 1", "None of those bindings reaches this read, so it is unbound here."),
        (
            INNER.format("x = 2", "inner()"),
            "This read is reached by an assignment on line 2, "
            "and may be reached by an assignment on line 5.",
        ),
        (
            INNER.format("x += 2", "inner()"),
            "This read is reached by an assignment on line 2, "
            "and may be reached by an augmented assignment on line 5.",
        ),
        (INNER.format("x = 2", "pass"), "This read is reached by an assignment on line 2."),
        (INNER.format("x = 2", "x = inner()"), "This read is reached by an assignment on line 6."),
        (
            "def f():\n x = 1\n g()\n $x\n def h():\n  nonlocal x\n  x = 2",
            "This read is reached by an assignment on line 2.",
        ),
        (
            "def f():\n global x\n x = 1\nf()\n$x",
            "This read may be reached by an assignment on line 3.",
        ),
        (
            "x = 1\nfrom m import *\n$x",
            "This read is reached by an assignment on line 1, "
            "and may be reached by a star import or a write to the namespace.",
        ),
        (
            "x = 1\nclass A:\n if c: x = 2\n $x",
            "This read is reached by an assignment on line 3, or else an outer name answers it.",
        ),
        (
            "def f(n):\n x = 1\n for _ in range(n + 1): x = 2\n $x",
            "This read is reached by an assignment on line 2 and an assignment on line 3.",
        ),
        ("def f():\n x = 1 +\n $x", "This read is reached by unfinished code on line 2."),
        (
            "# %%\n$x\n# %%\nx = 1",
            "None of those bindings reaches this read, so it is unbound here, "
            "if the cells run in order.",
        ),
    ],
)
def test_the_bindings_that_reach_a_read(text, last_line):
    assert facts(text).split("\n")[-1] == last_line
