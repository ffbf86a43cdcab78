"""What a finding says beyond CPython's line and words, and when there is none."""

import ast

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.engine.document import Document
from scope_ls.rules.findings import SAFE
from scope_ls.semantics.options import Options
from scope_ls.semantics.scopes.collect import _unknown
from scope_ls.semantics.scopes.collect.walker import VISITS
from scope_ls.syntax.source import Source, Span
from tests.rules.compiler.support import COMPILER_RULES, findings, program


def test_nonlocal_for_a_module_variable():
    (finding,) = findings("total = 0\ndef bump():\n    nonlocal total\n    total += 1\n")
    assert finding[:5] == (
        (3, 4, 3, 18),
        "nonlocal-without-binding",
        "error",
        "SyntaxError",
        "no binding for nonlocal 'total' found",
    )
    assert finding.related == (((1, 0, 1, 5), "'total' is a module variable", None),)
    title, edits, grade, *_ = next(iter(finding.propose_fixes()))
    assert (title, edits, grade) == ("Use 'global total'", (((3, 4, 3, 12), "global"),), SAFE)


@pytest.mark.parametrize(
    ("text", "rule", "other_half"),
    [
        ("def f():\n print(x)\n global x", "late-declaration", (2, 7)),
        ("def f():\n [(x := 1) for a in b]\n global x", "late-declaration", (2, 3)),
        ("def f(a, x):\n nonlocal x", "conflicting-declaration", (1, 9)),
        ("def f():\n global x\n x: int", "conflicting-declaration", (2, 8)),
        ("def f():\n x: int\n global x", "conflicting-declaration", (2, 1)),
        ("def f():\n global x\n nonlocal x", "conflicting-declaration", (3, 10)),
        ("class C:\n x = 1\n def f():\n  nonlocal x", "nonlocal-without-binding", (2, 1)),
        ("def f(é, a, é): pass", "duplicate-parameter", (1, 6)),
        ("f(a=1, a=2)", "repeated-keyword", (1, 2)),
        ("[(a := 1) for a in b]", "invalid-walrus", (1, 14)),
        ("[0 for a in b if (c := 1) for c in d]", "invalid-walrus", (1, 18)),
        ("'Doc.'\nx = 1\nfrom __future__ import division", "invalid-future-import", (2, 0)),
        ("for a in b:\n pass\nelse:\n break", "jump-outside-loop", (1, 0)),
        ("def f():\n try: pass\n except* E: return", "jump-out-of-except-star", (3, 1)),
        ("async def f():\n return 1\n yield", "misplaced-return", (3, 1)),
        ("async def f():\n def g(): await a", "misplaced-async", (2, 1)),
        ("*a, *b = c", "misplaced-star", (1, 0)),
        ("try: pass\nexcept: pass\nexcept E: pass", "misplaced-bare-except", (3, 0)),
        ("match a:\n case b: pass\n case 1: pass", "unreachable-pattern", (3, 6)),
        ("match a:\n case [b, b]: pass", "conflicting-capture", (2, 7)),
        ("match a:\n case [b] | 1: pass", "conflicting-capture", (2, 7)),
        ("match a:\n case {1: b, 1.0: c}: pass", "invalid-pattern", (2, 7)),
    ],
)
def test_a_conflict_is_one_finding_that_points_at_its_other_half(text, rule, other_half):
    (finding,) = findings(text)
    assert finding.rule == rule
    assert [related.span[:2] for related in finding.related] == [other_half]


def test_all_errors_of_one_function_are_reported():
    text = program("""
        def f(a, a):
            nonlocal b, c
            from os import *
            await g(k=1, k=2)
            continue
    """)
    assert [(each.span.line, each.rule) for each in findings(text)] == [
        (1, "duplicate-parameter"),
        (2, "nonlocal-without-binding"),
        (2, "nonlocal-without-binding"),
        (3, "misplaced-star-import"),
        (4, "misplaced-async"),
        (4, "repeated-keyword"),
        (5, "jump-outside-loop"),
    ]


def test_newer_syntax_names_both_versions():
    (finding,) = findings("try: pass\nexcept* E: pass", target=(3, 10))
    assert finding.message == "'except*' needs Python 3.11 or newer, and the target is 3.10"


@pytest.mark.parametrize(
    "text",
    [
        "await a",
        "async for a in b: pass",
        "async with a: pass",
        "[a async for a in b]",
        "x = 1\nfrom __future__ import annotations",
        "x: int = 1\nglobal x",
    ],
)
def test_a_notebook_allows_more_at_the_top_level_only(text):
    assert findings(text)
    assert not findings(text, is_notebook=True)
    assert findings("class C:\n " + text.replace("\n", "\n "), is_notebook=True)


@pytest.mark.parametrize(
    "text",
    [
        "def f():\n x = (1 +\n def g():\n  nonlocal x\n",
        "def f():\n x = x +\n global x\n",
        "nonlocal x%\n",
        "def f():\n global x\n nonlocal x%\n",
        "def f():\n g(lambda a, a: (await a)) = = 1\n",
        "x = = 1\nfrom __future__ import annotations\n",
        "for a in b +:\n break\n",
        "def f(a b):\n return (yield)\n",
        "async def f(a b):\n await a\n",
    ],
)
def test_broken_text_has_no_follow_on_errors(text):
    assert [finding.rule for finding in findings(text)] == ["syntax-error"]


def test_an_edit_elsewhere_updates_the_related_location_and_the_fix():
    document = Document("def f():\n    nonlocal x\n    x = 1\n", Options(rules=COMPILER_RULES))

    def state():
        (finding,) = document.analysis.findings()
        return [related.span.line for related in finding.related], next(
            iter(finding.propose_fixes())
        ).title

    assert state() == ([], "Remove 'nonlocal x'")
    document.edit(Span(4, 0, 4, 0), "x = 0\n")
    assert state() == ([4], "Use 'global x'")
    document.edit(Span(3, 0, 3, 0), "    pass\n")
    assert state() == ([5], "Use 'global x'")


def test_a_node_of_a_later_python_keeps_its_names(monkeypatch):
    class Later(ast.stmt):
        _fields = ("targets", "value")

    monkeypatch.setitem(VISITS, Later, _unknown)
    tree = ast.parse("a = b")
    tree.body[0] = Later(tree.body[0].targets, tree.body[0].value)
    scope = Analysis(Source("a = b"), tree, Options()).module.scope
    assert (list(scope.bound), [name.id for name, _ in scope.reads()]) == (["a"], ["b"])


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("global x\nx = 1", [1]),
        ("def f():\n global x\n x.append(1)", [2]),
        ("def f():\n global x\n global x\n x = 1", [3]),
        ("def f(x):\n def g():\n  nonlocal x\n  return x", [3]),
        ("def f():\n global x\n del x", []),
        ("def f():\n global x\n import x", []),
        ("def f():\n global x\n [(x := a) for a in b]", []),
        ("def f(x):\n def g():\n  global x\n  return x", []),
        ("def f(x):\n global x", []),
    ],
)
def test_needless_declarations(text, lines):
    assert [each.span.line for each in findings(text, ["needless-declaration"])] == lines
