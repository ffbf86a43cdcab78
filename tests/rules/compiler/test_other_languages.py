"""`break 2` and `=>` are analysed as meant, and their fixes give Python that does the same."""

import textwrap

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.rules.findings import LIKELY, POSSIBLE, SAFE
from scope_ls.semantics.options import Options
from scope_ls.syntax.edits import apply_edits
from tests.support.fixes import offers
from tests.support.snapshots import names


def findings_of(text):
    analysis = Analysis.of(text, Options())
    findings = analysis.findings()
    assert not analysis.failures
    return findings


def run_fixed(text, rule):
    """Apply the first finding's fix until none is left, and give what the program logs."""
    text = textwrap.dedent(text)
    while offered := [fixes for finding, fixes in offers(text) if finding.rule == rule]:
        text = apply_edits(text, offered[0][0].edits)
    logged = []
    exec(text, {"log": logged.append})
    return logged


@pytest.mark.parametrize(
    ("text", "logged"),
    [
        (
            """
            def f(done):
                for a in "ab":
                    for b in "xy":
                        log(a + b)
                        if b == "y": break 2  # comment
                    else:
                        log("inner else")
                    log("after inner")
                else:
                    log("outer else")
                log(done)
            f("mine")
            """,
            ["ax", "ay", "mine"],
        ),
        (
            """
            for a in "ab":
                for b in "xy":
                    while True:
                        log(a + b)
                        if a == "a":
                            break 2
                        break 0
                log("next")
            log("end")""",
            ["ax", "next", "bx", "end"],
        ),
        (
            """
            for a in "ab":
            \ttry:
            \t\tfor b in "xy":
            \t\t\tif a == "a":
            \t\t\t\tbreak
            \t\t\tbreak 2
            \t\tlog("plain break")
            \tfinally:
            \t\tlog("finally " + a)
            """,
            ["plain break", "finally a", "finally b"],
        ),
        (
            """
            for a in "ab":
                for b in "x":
                    try:
                        break 2
                    finally:
                        continue
                log(a)
            """,
            ["a", "b"],
        ),
        (
            """
            for a in "ab":
                for b in "x":
                    try:
                        try:
                            break 2
                        finally:
                            1 / 0
                    except ZeroDivisionError:
                        pass
                log(a)
            """,
            ["a", "b"],
        ),
        (
            """
            for a in "ab":
                for b in "":
                    pass
                else:
                    for c in "xy": log(a + c); break 2
            """,
            ["ax"],
        ),
        ("for a in 'ab':\n    log(a)\n    break 1\n", ["a"]),
    ],
    ids=["else", "two of them", "finally", "continued", "caught", "in an else", "one"],
)
@pytest.mark.filterwarnings("ignore:'continue' in a 'finally' block")
def test_the_fix_for_break_means_the_same(text, logged):
    assert run_fixed(text, "multilevel-break") == logged


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("while 1:\n    break 2\n", "'break 2' is not Python, and it has only 1 loop to leave"),
        (
            "while 1:\n  def f():\n    break 0\n",
            "'break 0' is not Python, and it has no loop to leave",
        ),
    ],
)
def test_too_few_loops(text, message):
    assert [(f.severity, f.message, list(f.propose_fixes())) for f in findings_of(text)] == [
        ("error", message, [])
    ]


def test_flow_follows_a_break_to_its_loop():
    text = """\
def f(ready):
    while True:
        while True:
            if ready():
                break 2
            break
        found = 1
        break
    return found
"""
    assert [f.rule for f in findings_of(text)] == ["multilevel-break", "possibly-unbound"]


@pytest.mark.parametrize(
    ("text", "logged"),
    [
        ("add = (a, b) => a + b\nlog(add(1, 2))", [3]),
        ("log((() => 'é')())", ["é"]),
        ("é = 'é'; log(list(map(x=>x * 2, [1, 2])))", [[2, 4]]),
        ("add = a => (b=10, *rest) => a + b\nlog(add(1)())", [11]),
        ("def f(n):\n    return(x) => x + n\nlog(f(1)(2))", [3]),
        ("for x in sorted(\n    'ab',\n    key=(c) => -ord(c),\n):\n    log(x)", ["b", "a"]),
    ],
)
def test_the_fix_for_an_arrow_means_the_same(text, logged):
    assert run_fixed(text, "arrow-function") == logged


@pytest.mark.parametrize(
    ("code", "grade", "fixed"),
    [
        ("if (a => 18): pass", LIKELY, "if (a >= 18): pass"),
        ("if a => 18: pass", LIKELY, "if a >= 18: pass"),
        ("while a.real => 1 and b => 2: a -= 1", LIKELY, "while a.real >= 1 and b >= 2: a -= 1"),
        ("assert not (a => a * b)", LIKELY, "assert not (a >= a * b)"),
        ("return a => b", LIKELY, "return a >= b"),
        ("return all(x => 0 for x in a)", LIKELY, "return all(x >= 0 for x in a)"),
        ("return (a, b) => (3, 8)", LIKELY, "return (a, b) >= (3, 8)"),
        ("return a => a * 2", POSSIBLE, "return a >= a * 2"),
        ("return {a => b}", POSSIBLE, "return {a >= b}"),
        ("return map(x => x * 2, a)", LIKELY, "return map(lambda x: x * 2, a)"),
        ("return a(event => 1)", POSSIBLE, "return a(lambda event: 1)"),
        ("return (x, y) => max(x, y)", SAFE, "return lambda x, y: max(x, y)"),
        ("return (a, b) => a + b", SAFE, "return lambda a, b: a + b"),
        ("return (a=1) => 2", SAFE, "return lambda a=1: 2"),
        ("return () => a", SAFE, "return lambda: a"),
    ],
)
def test_only_an_arrow_that_cannot_be_a_comparison_is_safe_to_rewrite(code, grade, fixed):
    text = f"def f(a, b):\n    {code}\n"
    ((finding, (fix, *_)),) = offers(text)
    assert (fix.grade, apply_edits(text, fix.edits)) == (grade, text.replace(code, fixed))
    if finding.rule == "arrow-function":
        assert ("did you mean '>='?" in finding.message) == (">=" in fixed)


@pytest.mark.parametrize(
    ("around", "levels", "grade"),
    [("def f():", 2, SAFE), ("def f():", 0, LIKELY), ("class A:", 2, LIKELY)],
)
def test_the_flag_is_safe_only_where_the_meaning_is_plain(around, levels, grade):
    ((_, (fix,)),) = offers(f"{around}\n for a in 'a':\n  for b in 'b':\n   break {levels}\n")
    assert fix.grade == grade


def test_an_arrow_has_a_scope_with_captures():
    text = "def f(n):\n    return (é, b) => é + n + missing\n"
    analysis = Analysis.of(text, Options())
    assert [(span.column, name, kind) for span, name, kind in names(analysis)][1:] == [
        (6, "n", "cell"),
        (12, "é", "local"),
        (15, "b", "local"),
        (21, "é", "local"),
        (25, "n", "free"),
        (29, "missing", "global"),
    ]
    assert [(f.rule, f.span) for f in analysis.findings()] == [
        ("arrow-function", (2, 11, 2, 20)),
        ("undefined-name", (2, 29, 2, 36)),
    ]
