"""Each fix is applied, and the fixed program is checked again and run."""

import re

import pytest

from scope_ls.rules.findings import LIKELY, POSSIBLE, SAFE
from scope_ls.syntax.edits import apply_edits
from tests.support.fixes import offers
from tests.support.running import run

LOOP = "out = []\nfor n in (1, 2):\n    {}\n    out.append(get)\nassert out[0]({}) == 1\n"
TOTAL = (
    "total = 300\ndef f(xs):\n for x in xs:\n  total += x\n return total\n"
    "assert f([1, 2]) == f([1, 2]) == 3\n"
)

# The program, the title of its best fix, that fix's grade, and text of the result.
FIXES = [
    (
        'n = 0\ndef f():\n    """Doc."""\n    # why\n    n += 1\nf()\nassert n == 1\n',
        "Add 'global n'",
        LIKELY,
        '    """Doc."""\n    global n\n    # why\n',
    ),
    (
        "n = 0\ndef f(): n += 1\nf()\nassert n == 1\n",
        "Add 'global n'",
        LIKELY,
        ": global n; n += 1",
    ),
    (
        "def f():\n\tn = 0\n\tdef g():\n\t\tn += 1\n\tg()\n\treturn n\nassert f() == 1\n",
        "Add 'nonlocal n'",
        LIKELY,
        "\t\tnonlocal n\n\t\tn += 1",
    ),
    (
        "n = 0\ndef f():\n    print(n)\n    n = 5\nf()\nassert n == 5\n",
        "Add 'global n'",
        LIKELY,
        "    global n\n",
    ),
    ("n = 0\ndef f():\n    n = 5\nf()\nassert n == 5\n", "Add 'global n'", LIKELY, "global n"),
    (
        "import os\ndef f():\n    os.sep\n    import os  # again\nf()\n",
        "Remove the repeated import of 'os'",
        SAFE,
        "    os.sep\n    # again\n",
    ),
    (
        "from os import sep\ndef f():\n    sep\n    from os import name, sep\n    name\nf()\n",
        "Remove the repeated import of 'sep'",
        SAFE,
        "from os import name\n",
    ),
    (
        "import os\ndef f():\n    os.sep\n    import os, sys\n    sys\nf()\n",
        "Remove the repeated import of 'os'",
        SAFE,
        "    import sys\n",
    ),
    (
        "json = None\ndef f():\n if json is None:\n  import json\nf()\nassert json\n",
        "Add 'global json'",
        LIKELY,
        " global json\n if",
    ),
    (TOTAL, "Initialise it here: 'total = 0'", LIKELY, " total = 0\n for x"),
    (
        "def f(xs):\n 'Doc'\n for x in xs:\n  s += f'{x}'\n return s\nassert f([1, 2]) == '12'\n",
        "Initialise it here: 's = \"\"'",
        LIKELY,
        " 'Doc'\n s = \"\"\n for x",
    ),
    (
        "def f(count):\n def g():\n  count: int = count + 1\n  return count\n return g\n"
        "g = f(0)\nassert (g(), g()) == (1, 2)\n",
        "Drop the annotation and add 'nonlocal count'",
        LIKELY,
        "  nonlocal count\n  count = count + 1\n",
    ),
    (
        "def size(a): return len(a)\ndef f(a, b):\n size = size(a)\n first = size\n"
        " size = size(b)\n return first, size\nassert f('a', 'bb') == (1, 2)\n",
        "Rename the local to 'size_value'",
        LIKELY,
        " size_value = size(b)\n",
    ),
    (
        "def size(a): return len(a)\ndef f(a):\n print(size)\n size = size(a)\n size = size(a)\n"
        " return size\nassert f('a') == 1\n",
        "Rename the local to 'size_value'",
        LIKELY,
        " size_value = size(a)\n size_value = size(a)\n",
    ),
    (
        "import json\ndef f(a):\n json = json.loads(a)\n json = json.loads(json)\n return json\n"
        "assert f('\"1\"') == 1\n",
        "Rename the local to 'json_value'",
        LIKELY,
        " json_value = json.loads(json_value)\n",
    ),
    *(
        (
            f"{copy}\ndef f():\n os.sep\n import os, sys\n sys\nf()\n",
            "Move the import of 'os' above its first use",
            LIKELY,
            " import os\n os.sep\n import sys\n",
        )
        for copy in (
            "",
            "import sys\nif sys.platform == 'none':\n import os",
            "try:\n import missing, os\nexcept ImportError:\n pass",
            "if __name__ != '__main__':\n import os",
        )
    ),
    (
        "from os import sep\ndef f(c):\n if c: sep\n from os import sep\nf(1)\n",
        "Remove the repeated import of 'sep'",
        LIKELY,
        " if c: sep\nf(1)",
    ),
    (
        "import xml\ndef f():\n    xml\n    import xml.dom\n    xml.dom\nf()\n",
        "Add 'global xml'",
        LIKELY,
        "import xml.dom",
    ),
    (
        "def f():\n    sum = sum([1, 2])\n    return sum\nassert f() == 3\n",
        "Rename the local to 'sum_value'",
        LIKELY,
        "sum_value = sum([1, 2])\n    return sum_value",
    ),
    (
        "_ = str\ndef f():\n    _('a')\n    b, _ = 1, 2\n    return _(b)\nassert f() == '1'\n",
        "Rename the local to '_unused'",
        LIKELY,
        "b, _unused = 1, 2\n    return _(b)",
    ),
    *(
        (
            f"def f():\n n = 0\n def g():\n  global n\n  {update}\n g()\n assert n\nf()\n",
            "Use 'nonlocal n'",
            LIKELY,
            "  nonlocal n\n",
        )
        for update in ("n += 1", "n = n + 1")
    ),
    (
        "def f(radius):\n    return raduis\nf(1)\n",
        "Did you mean 'radius'?",
        LIKELY,
        "return radius",
    ),
    ("pritn('é')\n", "Did you mean 'print'?", LIKELY, "print('é')"),
    ("__all__ = ['prase']\nparse = 1\n", "Did you mean 'parse'?", LIKELY, "['parse']"),
    (
        "def load():\n    q = 1\ndef show():\n    return q\nload()\nshow()\n",
        "Add 'global q' to load()",
        POSSIBLE,
        "    global q\n    q = 1",
    ),
    (
        "class A:\n    n = 1\n    def f(self):\n        return n\nA().f()\n",
        "Use 'self.n'",
        LIKELY,
        "return self.n",
    ),
    (
        "def f(out):\n    try:\n        1 / 0\n    except Exception as e:\n"
        "        out.append(lambda: e)\n    return out[0]()\nf([])\n",
        "Bind 'e' as a default",
        LIKELY,
        "lambda e=e: e",
    ),
    *(
        (LOOP.format(closure, arguments), "Bind 'n' as a default", LIKELY, result)
        for closure, arguments, result in [
            ("get = lambda: n", "", "lambda n=n: n"),
            ("get = lambda é, b=(lambda: 0): n", "0", "lambda é, b=(lambda: 0), n=n: n"),
            ("get = lambda *a, **k: n", "0", "lambda *a, n=n, **k: n"),
            ("get = lambda **k: n", "", "lambda n=n, **k: n"),
            ("def get(): return n", "", "def get(n=n):"),
            ("def get(**k) -> (int): return n", "", "def get(n=n, **k)"),
            ("def get(a: int = (1), /): return n", "", "(a: int = (1), /, n=n)"),
            ("def get(\n  a,  # ):\n):\n        return n", "0", "  a, n=n  # ):"),
        ]
    ),
]


@pytest.mark.parametrize(("program", "title", "grade", "result"), FIXES)
def test_the_best_fix_repairs_the_program(program, title, grade, result, tmp_path):
    for _, (fix, *_) in offers(program):
        assert (fix.title, fix.grade) == (title, grade)
    fixed = apply_edits(program, fix.edits)
    assert result in fixed
    assert offers(fixed) == []
    assert run(fixed, tmp_path) is None


def titles(program):
    """Of the first finding's fixes. A star marks the preferred one."""
    return ["*" * fix.is_preferred + fix.title for fix in offers(program)[0][1]]


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("n = 0\ndef f():\n n += 1", ["*Add 'global n'", "Initialise it here: 'n = 0'"]),
        (TOTAL, ["*Initialise it here: 'total = 0'", "Add 'global total'"]),
        (
            "s = 'a'\ndef f():\n s = s.strip()\n return s",
            ["Add 'global s'", "Initialise it here: 's = \"\"'", "Rename the local to 's_value'"],
        ),
        (
            "from datetime import date\ndef f():\n date = date.today()\n return date.min",
            ["Rename the local to 'date_value'", "Add 'global date'"],
        ),
        (
            "def f(sep):\n len = len(sep)\n return '%(len)s' % locals()",
            ["Rename the local to 'len_value'"],
        ),
        (
            "from a import x\nfrom b import x\ndef f():\n x()\n from a import x",
            ["Move the import of 'x' above its first use"],
        ),
        ("def f():\n nonlocal sum\n sum = 1\nprint(sum([]))", ["Remove 'nonlocal sum'"]),
        ("import time\ndef f():\n nonlocal time\n time += 1", []),
        ("import time\ndef f():\n nonlocal time\n return time", ["*Remove 'nonlocal time'"]),
        ("def f():\n nonlocal f\n f = g\n f()", ["Remove 'nonlocal f'", "Use 'global f'"]),
        ("class A:\n def copy(self): return copy.copy(self)", ["Use 'self.copy'"]),
        ("def f(x):\n s += '%d' % x + x", ["*Initialise it here: 's = \"\"'"]),
        ("def f(x):\n n += x", ["Initialise it here: 'n = 0'"]),
    ],
)
def test_the_choice_of_fixes(program, expected):
    assert titles(program) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("def get():\n   nonlocal n\n   return n\n  out.append(get)", []),
        ("out.append(lambda: v)\n  v = n", []),
        ("v = register(out.append(lambda: v))", []),
        ("class A:\n   n = 9\n   def get(self): return n\n  out.append(A)", []),
        ("out.append(lambda: w)\n  w = n", ["Bind 'w' as a default"]),
        ("w = out.append(lambda: w)", ["Bind 'w' as a default"]),
        ("get = lambda: w\n  w += 1\n  out.append(get)", ["Bind 'w' as a default"]),
        (
            "def bump():\n   nonlocal w\n   w += 1\n  w = n\n  out.append(lambda: w)\n  bump()",
            ["Bind 'w' as a default"],
        ),
        ("out.append(lambda: w)\n  w += 1", ["*Bind 'w' as a default"]),
        (
            "if n:\n   v = 1\n   out.append(lambda: v)\n  else:\n   v = 2",
            ["*Bind 'v' as a default"],
        ),
    ],
)
def test_a_default_is_preferred_only_if_it_gets_the_value_that_is_meant(body, expected):
    assert titles(f"def f(out, register):\n w = 0\n for n in 1, 2:\n  {body}") == expected


@pytest.mark.parametrize(
    ("written", "bound", "expected"),
    [
        *((name, "_", []) for name in ("score", "file", "nope", "text", "item", "val", "x")),
        ("x_min", "y_min", []),
        ("row1", "row2", []),
        ("decoding", "encoding", []),
        ("lenght", "length", ["*length"]),
        ("totl", "total", ["*total"]),
        ("get_nmae", "get_name", ["*get_name"]),
        ("seperator", "separator", ["*separator"]),
        ("ValueEror", "_", ["*ValueError"]),
        ("true", "_", ["*True"]),
        ("_name_", "_", ["__name__"]),
        ("item", "items", ["items"]),
        ("config", "Config", ["Config"]),
        ("enviornmnet", "environment", ["environment"]),
        ("strng", "string = strong", ["string", "strong"]),
        ("socket", "soket", ["soket"]),
    ],
)
def test_only_close_spellings_are_suggested(written, bound, expected):
    questions = [re.sub(r"\w+", r"Did you mean '\g<0>'?", each) for each in expected]
    assert titles(f"{bound} = 0\nprint({written})") == questions
