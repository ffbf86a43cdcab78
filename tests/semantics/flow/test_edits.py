"""Findings that rest on other functions stay right while those are edited."""

import os
import random
import re

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.engine.document import Document
from scope_ls.semantics.dependencies import Change
from scope_ls.semantics.options import Options
from scope_ls.semantics.queries import Context
from scope_ls.semantics.summaries import returns
from scope_ls.syntax.source import Span
from tests.rules.runtime.programs import PROGRAMS as RULE_PROGRAMS
from tests.semantics.flow.programs import PROGRAMS

SEEDS = range(20 * int(os.environ.get("SCOPE_LS_TEST_SCALE", "1")))


def described(analysis):
    findings = [(*finding[:6], list(finding.propose_fixes())) for finding in analysis.findings()]
    assert not analysis.failures
    return findings


def random_edit(chance, lines, words):
    """Swap a word for another of the file, or put one line in the place of another."""
    number = chance.randrange(len(lines))
    text = lines[number]
    if (found := list(re.finditer(r"\w+", text))) and chance.random() < 0.5:
        word = chance.choice(found)
        return Span(number + 1, word.start(), number + 1, word.end()), chance.choice(words)
    indent = text[: len(text) - len(text.lstrip())]
    other = chance.choice([line.strip() for line in lines if not line.endswith(":")] + ["pass"])
    end = chance.choice([(number + 1, 0), (number + 2, 0)])
    return Span(number + 1, 0, *end), f"{indent}{other}\n"


@pytest.mark.parametrize("programs", [PROGRAMS, RULE_PROGRAMS], ids=["flow", "rules"])
@pytest.mark.parametrize("seed", SEEDS)
def test_edited_equals_fresh(seed, programs):
    chance = random.Random(seed)
    text = "".join(chance.sample(list(programs.values()), 3))
    words = re.findall(r"\w+", re.sub("#.*", "", text))
    document = Document(text, Options())
    for _ in range(40):
        document.edit(*random_edit(chance, document.source.lines, words))
        for _ in range(2):
            fresh = Analysis.of(document.source.text, Options())
            assert described(document.analysis) == described(fresh), document.source.text
            if chance.random() < 0.3:
                break
            document.replace(text)


def test_a_query_about_a_replaced_scope_is_not_run_again():
    document = Document("x = 1\ndef f():\n    return x\n", Options())
    module = document.analysis.module
    context = Context(document.unit_at(3), module)
    assert context.query(lambda view, scope: len(scope.bindings("x")), module.scope) == 1
    document.edit(Span(1, 0, 1, 0), "x = ")
    assert document.analysis.module is module
    assert not context.is_current(Change(set(), set()))


def test_an_edit_of_the_skeleton_reruns_only_the_summaries_that_it_touches(monkeypatch):
    text = "from sys import exit as stop\nsize = 1\ndef die():\n stop()\n"
    document = Document(text + "def f(a):\n if a: x = 1\n else: die()\n x\n", Options())
    assert document.analysis.findings() == []
    derived, returns_of = [], returns.returns_of
    monkeypatch.setattr(returns, "returns_of", lambda *a: derived.append(a) or returns_of(*a))
    document.edit(Span(2, 7, 2, 8), "2")
    assert (document.analysis.findings(), derived) == ([], [])
    document.edit(Span(1, 16, 1, 20), "intern")
    assert [each.rule for each in document.analysis.findings()] == ["possibly-unbound"]
    document.edit(Span(1, 16, 1, 22), "exit")
    assert document.analysis.findings() == []
    assert len(derived) == 1
