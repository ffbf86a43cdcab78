"""Broken text gets one syntax error, and the rest is analysed as before."""

import ast
import warnings

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.semantics.options import Options
from tests.support.snapshots import names

TEXT = '''\
import os, sys as system
from json import dumps, loads
total = 0


def count(items, step=1):
    """Count them."""
    global total
    size = len(items)
    for index, item in enumerate(items):
        if item == size:
            break
        elif item:
            total += step
        else:
            continue
    while size:
        size -= 1
    try:
        with open(os.devnull) as stream:
            text = stream.read()
    except OSError as error:
        return error
    finally:
        print(system, dumps, loads)
    match text:
        case [head, *rest]:
            return head, rest
    later = lambda extra: step + extra
    return [later(each) for each in items]


class Shape(dict):
    sides = 4

    @staticmethod
    async def make(
        kind,
        scale=sides,
    ):
        """
        Make a shape.
        """
        def inner():
            return abs(kind)
        await inner()
        return Shape(scale)


def last():
    """Return the fault."""
    return missing
'''


def analyse(text):
    analysis = Analysis.of(text, Options())
    findings = analysis.findings()
    assert not analysis.failures
    return analysis, findings


def parser_error(text):
    with pytest.raises(SyntaxError) as caught, warnings.catch_warnings(action="ignore"):
        ast.parse(text)
    return caught.value


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("sys as system", "sys as system,"),
        ("import dumps, loads", "import (dumps, loads"),
        ("total = 0", "total ="),
        ("total = 0", "total 0"),
        ("step=1):", "step=1)"),
        ("step=1):", "step="),
        ("items, step=1):", "items, step,"),
        ("items, step=1):", "items=[, step=1):"),
        ("items, step=1):", 'items=", step=1):'),
        ("items, step=1):", "items step=1):"),
        ("def count(", "de count("),
        ("def count(", "count("),
        ('"""Count them."""', '"""Count them.'),
        ("global total", "global total,"),
        ("len(items)", "len(items"),
        ("len(items)", "len(items]"),
        ("len(items)", "len(items))"),
        ("len(items)", 'len("items)'),
        ("len(items)", 'f"{items'),
        ("len(items)", '"""'),
        ("len(items)", "len(items) $"),
        ("    size = len", "      size = len"),
        ("in enumerate(items):", "in"),
        ("in enumerate(items):", "in enumerate(items:"),
        ("item == size:", "item =="),
        ("item == size:", "item = size:"),
        ("item == size:", "item => size:"),
        ("elif item:", "elif"),
        ("elif item:", "else if item:"),
        ("        else:", "        else"),
        ("while size:", "whlie size:"),
        ("    while size:", "     while size:"),
        ("try:", "try"),
        ("as stream:", "as stream"),
        ("OSError as error:", "OSError as error"),
        ("    except OSError", "     except OSError"),
        ("    except OSError", "   except OSError"),
        ("finally:", "finally"),
        ("return error", "return (error"),
        ("match text:", "match text"),
        ("[head, *rest]:", "[head, *rest"),
        ("step + extra", "step + extra +"),
        ("each in items]", "each in items"),
        ("Shape(dict):", "Shape("),
        ("Shape(dict):", "Shape"),
        ("class Shape", "clas Shape"),
        ("class Shape", " class Shape"),
        ("sides = 4", "sides = [4,"),
        ("@staticmethod", "@staticmethod."),
        ("@staticmethod", "@"),
        ("async def", "asyn def"),
        ("make(\n", "make\n"),
        ("abs(kind)", "abs(kind"),
        ("Shape(scale)", "Shape(scale, "),
    ],
)
def test_a_broken_line_changes_nothing_around_it(old, new):
    line = line_of(TEXT, old)
    (clean, [fault]), (broken, findings) = analyse(TEXT), analyse(TEXT.replace(old, new, 1))
    assert [finding.rule for finding in findings] == ["syntax-error", "undefined-name"]
    assert (findings[0].span.line, findings[1].span) == (line, fault.span)
    around = [name for name in names(clean) if name[0].line != line and name[1] != "sides"]
    assert set(around) <= set(names(broken))


def test_the_names_on_a_broken_line_keep_their_places_and_kinds():
    text = "def f(é, items):\n    ü, n = [len(x) for x in items], lambda y: é.real + g(key=y)"
    assert names(analyse(text + " +")[0]) == names(analyse(text)[0])


@pytest.mark.parametrize(
    "text",
    [
        "\n\ndef f():\n    x = 1 +\n",
        "def f():\n    é = '😀' 1\n",
        "def f():\n\tprint 'a'\n",
        "def f():\n    x = (1,\n         2\n    return x\n",
        "def f():\n    x = [1,\n         2)\n",
        "\n\nx = 'abc\n",
        "x = 1\ny = '''abc\ndef",
        "if x:\n    pass\nelif x = 1:\n    pass\n",
        "try:\n    pass\nexcept 1 2:\n    pass\n",
        "\n\nfor x in ():\nx\n",
        "try:\n    pass\nx = 1\n",
        "x = 1\nelse:\n    pass\n",
        "match 1:\n    case 1 1:\n        pass\n",
        "class A:\n    def f(a=1, b): pass\n",
        "x = 1\n\f\nif 1:\n  \f  y = = 2\n",
        "x = 1\r\ny = 0777\rz = 1",
        "x = 1 \\ 2\n",
        "x = 1\n\ufeffy = 2\n",
    ],
)
def test_the_error_is_the_parsers(text):
    error = parser_error(text)
    [found] = [finding for finding in analyse(text)[1] if finding.rule == "syntax-error"]
    assert (found.message, found.span[:2]) == (error.msg, (error.lineno, error.offset - 1))


@pytest.mark.parametrize(
    "text",
    [
        "x = 1\n  y = 2\n  z = 3\n",
        "if 1:\n    x = 1\n  y = 2\n",
        "if 1:\n    x = 1\n y = 2\n",
        "if 1:\n        x = 1\n\ty = 2\n",
        "if 1:\n  if 1:\n\tx = 1\n",
        "    def a(self): pass\n    def b(self): pass\n",
        "x = 1\n    print(self)\n    return 1\n",
        "@property\n def f(): pass\n",
        "try: pass\nexcept* OSError: pass\nexcept OSError: pass\n",
        "def f():",
        "".join(f"{' ' * n}if 1:\n" for n in range(120)) + " " * 120 + "pass\n",
    ],
    ids=range(11),
)
def test_faults_of_structure_have_the_parsers_words_and_line(text):
    error = parser_error(text)
    assert [(f.message, f.span.line) for f in analyse(text)[1]] == [(error.msg, error.lineno)]


def test_a_missing_block_is_not_blamed_on_the_next_function():
    [found] = analyse("def f():\n    if 1:\n\ndef g():\n    pass\n")[1]
    assert found.span.line == 2
    assert found.message == "expected an indented block after 'if' statement on line 2"


def test_each_broken_unit_gets_one_error():
    text = "a = = 1\nb = = 1\ndef f():\n    (\n    return )(\ndef g():\n    ]\nc = = 1\n"
    assert [finding.span.line for finding in analyse(text)[1]] == [1, 4, 7, 8]


def test_each_broken_cell_gets_one_error():
    text = "# %%\na = = 1\nb = = 1\n# %%\n  c = 1\n"
    assert [finding.span.line for finding in analyse(text)[1]] == [2, 5]


def test_code_in_a_string_stays_a_string_in_a_broken_file():
    text = 'sample = """\ndef f():\n    return nothing\n"""\nprint(sample\n'
    assert [(f.rule, f.span.line) for f in analyse(text)[1]] == [("syntax-error", 5)]


def test_a_null_byte_is_reported_where_it_is():
    findings = analyse("x = 1  # \0\nprint(x, missing)\n")[1]
    assert [(f.rule, f.span[:2]) for f in findings] == [
        ("syntax-error", (1, 9)),
        ("undefined-name", (2, 9)),
    ]
    assert "null bytes" in findings[0].message


@pytest.mark.parametrize("end", ["", "\n(", "\ndef f():\n  ]"])
@pytest.mark.parametrize("start", ["\ufeffprint('a', ", "print('\ud83d!', "])
def test_a_byte_order_mark_or_half_a_character_keeps_the_columns(start, end):
    found = analyse(f"{start}missing){end}")[1][0]
    assert (found.rule, found.span) == ("undefined-name", (1, 12, 1, 19))


def test_an_error_after_a_byte_order_mark_has_the_editors_column():
    assert analyse("\ufeffx = $")[1][0].span == (1, 5, 1, 6)


def test_the_parsers_warnings_are_silent():
    with warnings.catch_warnings(action="error"):
        assert analyse("x = '\\d' if 1else 0\n")[1] == []
