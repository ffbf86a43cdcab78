"""Each fix is applied, and the program is run."""

import ast
import re
import subprocess

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.rules.findings import LIKELY, POSSIBLE, SAFE
from scope_ls.rules.fixes.declarations import swap_keyword
from scope_ls.semantics.options import Options
from scope_ls.semantics.scopes.occurrences import bindings_of
from scope_ls.syntax.edits import apply_edits
from tests.rules.compiler.support import COMPILER_RULES, findings, program
from tests.support.fixes import offers
from tests.support.programs import generate
from tests.support.tools import ROOT, python

# The program, the title of its best fix, that fix's grade, and the fixed program. In each,
# `result` ends up as 1.
CASES = {
    "nonlocal to global": (
        "result = 0\ndef f():\n    nonlocal result  # why\n    result += 1\nf()\n",
        "Use 'global result'",
        SAFE,
        "result = 0\ndef f():\n    global result  # why\n    result += 1\nf()\n",
    ),
    "one of several names": (
        "result = 0\ndef f(a):\n def g():\n  nonlocal a, result\n  result = a\n g()\nf(1)\n",
        "Use 'global result'",
        LIKELY,
        "result = 0\ndef f(a):\n def g():\n  global result\n  nonlocal a\n  result = a\n g()\n"
        "f(1)\n",
    ),
    "one of several in a one-line def": (
        "result = 0\ndef f(a):\n def g(): nonlocal a, result; result = a\n g()\nf(1)\n",
        "Use 'global result'",
        LIKELY,
        "result = 0\ndef f(a):\n def g(): global result; nonlocal a; result = a\n g()\nf(1)\n",
    ),
    "a mangled name": (
        "_C__a = 0\nclass C:\n def f():\n  nonlocal __a\n  __a = 1\nC.f()\nresult = _C__a\n",
        "Use 'global __a'",
        SAFE,
        "_C__a = 0\nclass C:\n def f():\n  global __a\n  __a = 1\nC.f()\nresult = _C__a\n",
    ),
    "nonlocal for a plain local": (
        "def f():\n    nonlocal a  # why\n    a = 1\n    return a\nresult = f()\n",
        "Remove 'nonlocal a'",
        POSSIBLE,
        "def f():\n    # why\n    a = 1\n    return a\nresult = f()\n",
    ),
    "alone in its block at the top level": (
        "if True:\n    nonlocal result\nresult = 1\n",
        "Remove the declaration",
        SAFE,
        "if True:\n    pass\nresult = 1\n",
    ),
    "on the last line": (
        "result = 1\nglobal result",
        "Remove 'global result'",
        SAFE,
        "result = 1\n",
    ),
    "late, below a docstring and a comment": (
        'def f():\n\t"""Doc.\n\t# end"""\n\t# set it\n\tresult = 1\n\tglobal result\nf()\n',
        "Move 'global result' to the top of 'f'",
        SAFE,
        'def f():\n\t"""Doc.\n\t# end"""\n\tglobal result\n\t# set it\n\tresult = 1\nf()\n',
    ),
    "late in a one-line def": (
        "def f(): 'é'; result = 1; global result  # why\nf()\n",
        "Move 'global result' to the top of 'f'",
        SAFE,
        "def f(): 'é'; global result; result = 1  # why\nf()\n",
    ),
    "late after a continued header": (
        "def f(): \\\n  result = 1; global result; pass\nf()\n",
        "Move 'global result' to the top of 'f'",
        SAFE,
        "def f(): \\\n  global result; result = 1; pass\nf()\n",
    ),
    "late after a decorated function, with CRLF": (
        "def f():\r\n @(\r\n  callable)\r\n def result(): pass\r\n global a, result\r\nf()\r\n",
        "Move 'global result' to the top of 'f'",
        SAFE,
        "def f():\r\n global result\r\n @(\r\n  callable)\r\n def result(): pass\r\n global a\r\n"
        "f()\r\n",
    ),
    "late, and the wrong keyword": (
        "result = 0\ndef f():\n result += 1\n nonlocal result\nf()\n",
        "Use 'global result' at the top of 'f'",
        LIKELY,
        "result = 0\ndef f():\n global result\n result += 1\nf()\n",
    ),
    "said twice": (
        "def f():\n global result\n result = 1\n global result\nf()\n",
        "Remove 'global result'",
        SAFE,
        "def f():\n global result\n result = 1\nf()\n",
    ),
    "a parameter": (
        "def f(a):\n global a\n return a\nresult = f(1)\n",
        "Remove 'global a'",
        POSSIBLE,
        "def f(a):\n return a\nresult = f(1)\n",
    ),
    "annotated": (
        "def f():\n global result\n result: (int) = (1)  # why\nf()\n",
        "Remove the annotation",
        SAFE,
        "def f():\n global result\n result = (1)  # why\nf()\n",
    ),
    "only annotated": (
        "def f():\n global result\n result: int\n result = 1\nf()\n",
        "Remove the annotation",
        SAFE,
        "def f():\n global result\n result = 1\nf()\n",
    ),
    "declared both ways": (
        "def f():\n global result\n nonlocal result\n result = 1\nf()\n",
        "Remove 'nonlocal result'",
        SAFE,
        "def f():\n global result\n result = 1\nf()\n",
    ),
    "late, with a binding on each side": (
        "def f():\n result = 0\n global result\n result = 1\nf()\n",
        "Move 'global result' to the top of 'f'",
        LIKELY,
        "def f():\n global result\n result = 0\n result = 1\nf()\n",
    ),
    "nonlocal for an imported module": (
        "import time\ndef f():\n nonlocal time\n time = 1\n return time\nresult = f()\ntime.time\n",
        "Remove 'nonlocal time'",
        POSSIBLE,
        "import time\ndef f():\n time = 1\n return time\nresult = f()\ntime.time\n",
    ),
    **{
        f"misspelt, with {used} below": (
            f"def f(count):\n def g():\n  nonlocal cuont\n  {used} += 1\n g()\n return count\n"
            "result = f(0)\n",
            "Did you mean 'count'?",
            LIKELY,
            "def f(count):\n def g():\n  nonlocal count\n  count += 1\n g()\n return count\n"
            "result = f(0)\n",
        )
        for used in ("cuont", "count")
    },
    "needless": (
        "a = 1\ndef f():\n global a\n return a\nresult = f()\n",
        "Remove 'global a'",
        LIKELY,
        "a = 1\ndef f():\n return a\nresult = f()\n",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_best_fix_makes_the_program_run(case):
    text, title, grade, expected = CASES[case]
    rules = COMPILER_RULES if findings(text) else {"needless-declaration"}
    ((_, (fix, *_)),) = offers(text, rules=frozenset(rules))
    fixed = apply_edits(text, fix.edits)
    assert (fix.title, fix.grade, fixed) == (title, grade, expected)
    namespace = {}
    exec(fixed, namespace)
    assert namespace["result"] == 1


def test_global_turns_into_nonlocal():
    text = "def f():\n a = 0\n def g():\n  global a\n  a = 1\n g()\n return a\nresult = f()\n"
    inner = list(Analysis.of(text, Options()).module.scope.walk())[-1]
    fix = swap_keyword(bindings_of(inner, "a")[0])
    namespace = {}
    exec(apply_edits(text, fix.edits), namespace)
    assert (fix.title, namespace["result"]) == ("Use 'nonlocal a'", 1)


def test_a_lazy_import_turns_into_a_plain_one():
    text = "def f():\n    lazy  import json\nf()\n"
    script = f"""if True:
        from tests.rules.compiler.support import findings
        from scope_ls.syntax.edits import apply_edits
        (finding,) = findings({text!r})
        fixed = apply_edits({text!r}, next(finding.propose_fixes()).edits)
        exec(fixed)
        print(fixed, end="")
    """
    fixed = subprocess.check_output([python("3.15"), "-c", script], cwd=ROOT, text=True)
    assert fixed == "def f():\n    import json\nf()\n"


def test_a_string_does_not_become_the_docstring():
    text = program("""
        def f(a):
            global a
            "not a docstring"
    """)
    (finding,) = findings(text)
    fixed = apply_edits(text, next(iter(finding.propose_fixes())).edits)
    assert ast.get_docstring(ast.parse(fixed).body[0]) is None


def test_every_fix_of_generated_programs_parses_and_keeps_the_comments():
    applied = 0
    for seed in range(120):
        lines = generate(seed, (3, 11)).splitlines()
        text = "".join(f"{line}  # {number}\n" for number, line in enumerate(lines))
        offered = offers(text, rules=COMPILER_RULES | {"needless-declaration"})
        before = [finding for finding, _ in offered]
        for finding, fix in ((each, fix) for each, fixes in offered for fix in fixes):
            fixed = apply_edits(text, fix.edits)
            ast.parse(fixed)
            assert re.findall("#.*", fixed) == re.findall("#.*", text)
            if fix.grade == SAFE:
                left = [each.message for each in findings(fixed)].count(finding.message)
                assert left < [each.message for each in before].count(finding.message)
            applied += 1
    assert applied > 100
