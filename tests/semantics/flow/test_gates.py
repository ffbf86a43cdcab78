"""The cheap tests that keep graphs away from most code change no finding."""

import os
import subprocess
import sys

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.semantics import trigger_sources
from scope_ls.semantics.flow import reachability
from scope_ls.semantics.flow.suspects import suspect_names
from scope_ls.semantics.options import Options
from tests.rules.runtime.programs import PROGRAMS as RULE_PROGRAMS
from tests.semantics.flow.programs import PROGRAMS
from tests.semantics.flow.random_functions import Writer

SEEDS = range(150 * int(os.environ.get("SCOPE_LS_TEST_SCALE", "1")))
OPTIONS = Options(builtins=frozenset({"ask", "items", "Trouble", "suppress"}))
SOURCES = [
    *PROGRAMS.values(),
    *RULE_PROGRAMS.values(),
    *(Writer(seed, seed % 2).function() for seed in SEEDS),
]


def findings():
    analyses = [Analysis.of(source, OPTIONS) for source in SOURCES]
    found = [[finding[:4] for finding in each.findings()] for each in analyses]
    assert not any(each.failures for each in analyses)
    return found


@pytest.fixture(scope="module")
def with_gates():
    found = findings()
    assert sum(map(len, found)) > len(SOURCES) / 2
    return found


def assert_same(without, with_gates):
    for source, one, other in zip(SOURCES, without, with_gates, strict=True):
        assert one == other, source


def every_variable(context):
    suspects = {host: set(names) for host, names in suspect_names(context).items()}
    for scope in context.unit.scopes:
        if scope.evaluated:
            suspects.setdefault(scope.host, set()).update(scope.bound.keys() - scope.declared)
    return suspects


def test_without_the_definite_assignment_pass(with_gates, monkeypatch):
    monkeypatch.setattr(trigger_sources, "suspect_names", every_variable)
    monkeypatch.setattr(Analysis, "_is_plain", lambda *_: False)
    assert_same(findings(), with_gates)


def test_with_a_graph_for_every_unresolved_name(with_gates, monkeypatch):
    monkeypatch.setattr(reachability, "_may_be_cut_off", lambda *_, **__: True)
    assert_same(findings(), with_gates)


@pytest.mark.parametrize(
    ("source", "findings", "unloaded"),
    [
        ("__all__ = ['f']\ndef f(x):\n    return x\n", 0, "scope_ls.rules.runtime"),
        ("def f(x):\n    return y\n", 1, "scope_ls.semantics.flow.cfg.build"),
    ],
)
def test_plain_code_does_not_pay_for_imports(source, findings, unloaded):
    program = f"""
import sys, scope_ls
assert len(scope_ls.analyze({source!r}).findings) == {findings}
assert not [name for name in sys.modules if name.startswith({unloaded!r})]
"""
    subprocess.run([sys.executable, "-c", program], check=True)
