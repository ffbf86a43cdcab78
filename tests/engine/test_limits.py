"""Very deep code, and very many faults."""

import ast
import subprocess
import sys

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.semantics.options import Options
from scope_ls.syntax.scanning import Scanner
from tests.support.editing import Editor

# In a process of its own: the fault that we guard against is a crash.
CHECK = """
import sys
from scope_ls.engine.analysis import Analysis
from scope_ls.semantics.options import Options

analysis = Analysis.of(sys.stdin.read(), Options())
print(*[finding.rule for finding in analysis.findings()], *analysis.failures)
"""


def in_function(body):
    return f"def f(a):\n{body}\n\ndef g():\n    return missing\n"


def branches(count):
    return " if a: pass\n" + " elif a: pass\n" * count


def rules_found(text):
    command = [sys.executable, "-c", CHECK]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    return done.stdout.split()


@pytest.mark.parametrize("body", [" return a" + " + a" * 900, branches(900)], ids=["sum", "elif"])
def test_what_cpython_compiles_is_analysed(body):
    assert rules_found(in_function(body)) == ["undefined-name"]


@pytest.mark.parametrize(
    "body",
    [
        " return a" + "+a" * 100_000,
        " return " + "-" * 10_000 + "a",
        " return " + "lambda: " * 10_000 + "a",
        " return " + "(" * 5_000 + ")" * 5_000,
        branches(7_000),
    ],
    ids=["sum", "signs", "lambdas", "brackets", "elif"],
)
def test_deeper_nesting_gets_one_finding(body):
    assert sorted(rules_found(in_function(body))) == ["syntax-error", "undefined-name"]


def test_the_last_of_many_branches_can_be_edited():
    editor = Editor(in_function(branches(1_200) + " elif 1: pass"))
    editor.replace("elif 1", "elif b")
    assert [finding.span.line for finding in editor.document.analysis.findings()] == [1203, 1206]


@pytest.mark.parametrize(
    "fault",
    [
        "x = = 1\n",
        "x = f(\n",
        "def f(:\n    pass\n",
        "if x\n    y = [\n",
        " x\ny\n",
        "@\n",
        "x = '\n",
    ],
)
def test_the_work_on_many_faults_is_linear(fault, monkeypatch):
    work = []
    parse, read = ast.parse, Scanner.read
    monkeypatch.setattr(ast, "parse", lambda text: work.append(len(text)) or parse(text))
    monkeypatch.setattr(Scanner, "read", lambda *given: work.append(10) or read(*given))

    def work_on(count):
        work.clear()
        findings = Analysis.of(fault * count, Options()).findings()
        assert "syntax-error" in [finding.rule for finding in findings]
        return sum(work)

    assert work_on(1_200) < 5 * work_on(300)
