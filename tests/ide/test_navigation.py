import pytest

from scope_ls.ide.navigation import definitions, highlights, references
from tests.ide.support import at_cursor


def lines(spans):
    return [span.line for span in spans]


@pytest.mark.parametrize(
    ("text", "defined", "referred"),
    [
        ("x = 0\ndef f():\n x = 1\n def g():\n  nonlocal x\n  $x = 2\nx", [3], [3, 5, 6]),
        ("def f():\n x = 1\n def g():\n  global x\n  x = 2\n$x", [5], [4, 5, 6]),
        ("_A__x = 1\nclass A:\n def m(s): $__x\nclass B:\n def m(s): __x", [1], [1, 3]),
        ("x = 1\nclass A:\n x = 2\n def m(s): $x", [1], [1, 4]),
        ("$x = 1\ndef f():\n x = 2\n class A:\n  x = (\n   x)", [1], [1, 6]),
        ("$x = 1\nclass A:\n x = 2\n y = x", [1], [1]),
        ("class $T: pass\ndef f(\n a: 'T'):\n b: 'list[T]'", [1], [1, 3, 4]),
        ("def f():\n [y := 1 for _ in ()]\n $y", [2], [2, 3]),
        ("def f(x):\n [x\n  for x in\n  $x]", [1], [1, 4]),
        ("x = 1\ndef f(\n x=\n $x):\n x", [1], [1, 4]),
        ("$len\ndef f(): len\ndef g(len): len", [], [1, 2]),
        ("class A:\n def m(s): $__class__\n def n(s): __class__", [], [2, 3]),
        ("x = 1\ny.$x", [], []),
    ],
)
def test_the_variable_is_followed(text, defined, referred):
    place = at_cursor(text)
    assert lines(definitions(*place)) == defined
    assert lines(references(*place, with_bindings=True)) == referred
    assert lines(references(*place, with_bindings=False)) == sorted(set(referred) - set(defined))


def test_highlights_tell_reads_from_writes():
    found = highlights(*at_cursor("def f():\n global x\n x += 1\n print('😀', x$)\n del x"))
    assert found == [
        ((2, 8, 2, 9), "text"),
        ((3, 1, 3, 2), "write"),
        ((4, 12, 4, 13), "read"),
        ((5, 5, 5, 6), "write"),
    ]
