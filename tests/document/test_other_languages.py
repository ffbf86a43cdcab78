"""`break 2` and `=>` are analysed as meant, and their fixes give Python that does the same."""

import textwrap

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.project.fixing import apply_edits
from scope_ls.semantics.options import Options
from tests.document.snapshots import names


def findings_of(text):
    analysis = Analysis.of(text, Options())
    findings = analysis.findings()
    assert not analysis.failures
    return findings


def run_mended(text, rule):
    """Apply the first finding's fix until none is left, and give what the program logs."""
    text = textwrap.dedent(text)
    while findings := [finding for finding in findings_of(text) if finding.rule == rule]:
        text = apply_edits(text, next(iter(findings[0].mend())).edits)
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
    assert run_mended(text, "multilevel-break") == logged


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
    assert [(f.severity, f.message, list(f.mend())) for f in findings_of(text)] == [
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
    assert run_mended(text, "arrow-function") == logged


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
