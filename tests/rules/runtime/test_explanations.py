"""What findings say, and how the settings and the target change them."""

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.semantics.modules.project import Starred
from scope_ls.semantics.options import Options


def check(source, **options):
    analysis = Analysis.of(source, Options(**options))
    findings = analysis.findings()
    assert not analysis.failures
    return findings


def summary(source, **options):
    return [(each.span.line, each.severity, each.rule) for each in check(source, **options)]


def related(finding):
    return [(each.span.line, each.message) for each in finding.related]


def test_a_possible_fault_shows_its_path():
    source = "def f(a, b):\n if b: print()\n if a > 1:\n  x = 1\n if a:\n  return x\n"
    assert related(check(source)[0]) == [
        (3, "this condition is false"),
        (5, "this condition is true"),
        (4, "'x' is bound here"),
    ]


def test_an_accidental_local_names_both_lines():
    [finding] = check("n = 0\ndef f():\n print(n)\n for n in 'a': pass\n")
    assert "line 4 makes it local, which hides the module's 'n' on line 1" in finding.message
    assert [line for line, _ in related(finding)] == [4, 1]


@pytest.mark.parametrize(("target", "raises"), [(11, "NameError"), (12, "UnboundLocalError")])
def test_inlining_changes_the_exception(target, raises):
    [finding] = check("def f():\n [x for _ in 'a']\n x = 1\n", target=(3, target))
    assert finding.raises == raises


def test_a_forward_reference_fails_only_where_it_is_evaluated():
    source = "def f(a: Later): ...\nclass Later: ...\n"
    assert summary(source, target=(3, 13)) == [(1, "error", "unbound-name")]
    assert summary(source, target=(3, 14)) == []
    assert summary(source, target=(3, 13), is_stub=True) == []
    assert summary("from __future__ import annotations\n" + source, target=(3, 13)) == []


def test_a_newer_builtin_is_a_warning_unless_guarded():
    assert summary("ExceptionGroup", target=(3, 10)) == [(1, "warning", "undefined-name")]
    assert summary("ExceptionGroup", target=(3, 11)) == []
    guarded = "import sys\nif sys.version_info >= (3, 11):\n ExceptionGroup\n"
    assert summary(guarded, target=(3, 10)) == []


def test_names_that_exist_without_a_binding():
    assert summary("__file__, __spec__, WindowsError, exit") == []
    assert summary("__path__", is_package=True) == []
    assert summary("__path__") == summary("__qualname__") == [(1, "error", "undefined-name")]
    assert summary("request", builtins=frozenset({"request"})) == []


def test_only_a_resolved_star_import_leaves_names_undefined():
    source = "from m import *\na, b\n"
    assert summary(source) == [(2, "info", "possibly-undefined")] * 2
    assert [line for line, _ in related(check(source)[0])] == [1]
    assert [
        each.message
        for each in check(
            source, project=lambda query, *_: query == "starred" and Starred(("a",), True)
        )
    ] == ["name 'b' is not defined"]


@pytest.mark.parametrize("listed", ["stop", "app.util.halt", "util.halt"])
def test_never_returns(listed):
    source = "from app.util import halt as stop\ndef f(a):\n if a: x = 1\n else: stop()\n x\n"
    assert summary(source) == [(5, "warning", "possibly-unbound")]
    assert summary(source, never_returns=frozenset({listed})) == []


@pytest.mark.parametrize("receiver", ["log", "self.log", "get_log()", "logs[0]", "Log()"])
@pytest.mark.parametrize("listed", ["halt", "Log.halt", "app.Log.halt"])
def test_the_settings_name_methods_of_any_receiver(receiver, listed):
    head = "from app import Log\ndef f(self, a, log, logs, get_log):\n"
    exits = f"{head} if a: x = 1\n else: {receiver}.halt()\n x\n"
    calls = f"{head} for n in a:\n  {receiver}.halt(lambda: n)\n"
    assert summary(exits) == [(5, "warning", "possibly-unbound")]
    assert summary(calls) == [(4, "info", "late-binding")]
    assert summary(exits, never_returns=frozenset({listed})) == []
    assert summary(calls, calls_at_once=frozenset({listed})) == []
    assert summary(exits, never_returns=frozenset({"app.halt"})) != []


def test_a_path_names_the_exception_that_the_handler_is_for():
    source = "def f(d, k):\n try: x = d[k]\n except KeyError: pass\n x\n"
    assert related(check(source)[0])[0] == (2, "if this raises KeyError")


def test_a_path_says_when_a_handler_has_to_be_missed():
    source = "def f(g):\n try: g()\n except KeyError: x = 1\n x\n"
    assert related(check(source)[0]) == [(3, "this handler does not run"), (3, "'x' is bound here")]


def test_calls_at_once():
    source = "import app\nfor n in 'ab':\n app.retry(lambda: n)\n"
    assert summary(source) == [(3, "info", "late-binding")]
    assert summary(source, calls_at_once=frozenset({"app.retry"})) == []


def test_only_a_later_cell_excuses_an_early_read():
    assert summary("# %%\nx\n# %%\nx = 1\n") == [(2, "info", "possibly-unbound")]
    assert summary("# %%\n# %%\nx\nx = 1\n") == [(3, "error", "unbound-name")]


def test_rules_that_linters_have_are_off_by_default():
    source = "def f(list):\n unused = 1\n"
    assert summary(source) == []
    assert summary(source, rules=frozenset({"unused-variable", "shadowed-builtin"})) == [
        (1, "info", "shadowed-builtin"),
        (2, "info", "unused-variable"),
    ]


def test_many_independent_flags():
    flags = range(300)
    source = f"def f({', '.join(f'c{i}' for i in flags)}):\n"
    source += "".join(f" if c{i}: v{i} = 1\n" for i in flags)
    source += "".join(f" if c{i}: v{i}\n" for i in flags)
    assert summary(source + " v7\n") == [(602, "warning", "possibly-unbound")]


def test_a_long_chain_of_cases():
    chain = "".join(f" elif n == {i}: x = 1\n" for i in range(1, 900))
    assert summary(f"def f(n):\n if n == 0: x = 1\n{chain} x\nf(-900)\n") == [
        (902, "warning", "possibly-unbound")
    ]


def test_deeply_nested_finally():
    source = "def f(g):\n"
    for depth in range(1, 19):
        source += f"{' ' * depth}try:\n{' ' * depth} if g(): return\n{' ' * depth} x = g()\n"
        source += f"{' ' * depth}finally:\n"
    source += f"{' ' * 19}g(x)\n x\n"
    assert summary(source)[-1:] == [(74, "warning", "possibly-unbound")]
