"""Each fix is applied, and the mended program is checked again and run."""

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.semantics.options import Options
from scope_ls.syntax.source import Source
from tests.flow.running import run

LOOP = "out = []\nfor n in (1, 2):\n    {}\n    out.append(get)\nassert out[0]({}) == 1\n"

# The program, the title of its best fix, whether `--fix` may apply it, and text of the result.
FIXES = [
    (
        'n = 0\ndef f():\n    """Doc."""\n    # why\n    n += 1\nf()\nassert n == 1\n',
        "Add 'global n'",
        True,
        '    """Doc."""\n    global n\n    # why\n',
    ),
    ("n = 0\ndef f(): n += 1\nf()\nassert n == 1\n", "Add 'global n'", True, ": global n; n += 1"),
    (
        "def f():\n\tn = 0\n\tdef g():\n\t\tn += 1\n\tg()\n\treturn n\nassert f() == 1\n",
        "Add 'nonlocal n'",
        True,
        "\t\tnonlocal n\n\t\tn += 1",
    ),
    (
        "n = 0\ndef f():\n    print(n)\n    n = 5\nf()\nassert n == 5\n",
        "Add 'global n'",
        False,
        "    global n\n",
    ),
    ("n = 0\ndef f():\n    n = 5\nf()\nassert n == 5\n", "Add 'global n'", False, "global n"),
    (
        "import os\ndef f():\n    os.sep\n    import os  # again\nf()\n",
        "Remove the repeated import of 'os'",
        True,
        "    os.sep\n    # again\n",
    ),
    (
        "from os import sep\ndef f():\n    sep\n    from os import name, sep\n    name\nf()\n",
        "Remove the repeated import of 'sep'",
        True,
        "from os import name\n",
    ),
    (
        "import os\ndef f():\n    os.sep\n    import os, sys\n    sys\nf()\n",
        "Remove the repeated import of 'os'",
        True,
        "    import sys\n",
    ),
    (
        "import xml\ndef f():\n    xml\n    import xml.dom\n    xml.dom\nf()\n",
        "Add 'global xml'",
        False,
        "import xml.dom",
    ),
    (
        "def f():\n    sum = sum([1, 2])\n    return sum\nassert f() == 3\n",
        "Rename the local to 'sum_value'",
        False,
        "sum_value = sum([1, 2])\n    return sum_value",
    ),
    (
        "_ = str\ndef f():\n    _('a')\n    b, _ = 1, 2\n    return _(b)\nassert f() == '1'\n",
        "Rename the local to '_unused'",
        False,
        "b, _unused = 1, 2\n    return _(b)",
    ),
    *(
        (
            f"def f():\n n = 0\n def g():\n  global n\n  {update}\n g()\n assert n\nf()\n",
            "Use 'nonlocal n'",
            True,
            "  nonlocal n\n",
        )
        for update in ("n += 1", "n = n + 1")
    ),
    ("def f(radius):\n    return raduis\nf(1)\n", "Change to 'radius'", False, "return radius"),
    ("pritn('é')\n", "Change to 'print'", False, "print('é')"),
    ("__all__ = ['prase']\nparse = 1\n", "Change to 'parse'", False, "['parse']"),
    (
        "def load():\n    q = 1\ndef show():\n    return q\nload()\nshow()\n",
        "Add 'global q' to load()",
        False,
        "    global q\n    q = 1",
    ),
    (
        "class A:\n    n = 1\n    def f(self):\n        return n\nA().f()\n",
        "Use 'self.n'",
        False,
        "return self.n",
    ),
    (
        "def f(out):\n    try:\n        1 / 0\n    except Exception as e:\n"
        "        out.append(lambda: e)\n    return out[0]()\nf([])\n",
        "Bind 'e' as a default",
        False,
        "lambda e=e: e",
    ),
    *(
        (LOOP.format(closure, arguments), "Bind 'n' as a default", False, result)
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


@pytest.mark.parametrize(("program", "title", "automatic", "result"), FIXES)
def test_the_best_fix_mends_the_program(program, title, automatic, result, tmp_path):
    fix = next(iter(Analysis.of(program, Options()).findings()[0].mend()))
    assert (fix.title, fix.automatic) == (title, automatic)
    source = Source(program)
    for edit in sorted(fix.edits, reverse=True):
        source.edit(*edit)
    assert result in source.text
    assert Analysis.of(source.text, Options()).findings() == []
    assert run(source.text, tmp_path) is None
