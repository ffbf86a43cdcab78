"""A comment still excuses a finding that has changed rule. Baselines have their own tests."""

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.engine.suppressions import apply_suppressions
from scope_ls.rules import all_rules
from scope_ls.rules.findings import ERROR, WARNING, Finding
from scope_ls.rules.reclassified import FORMER_RULES
from scope_ls.semantics.options import Options
from scope_ls.syntax.source import Span

CHANGES = [(rule, former) for rule, formers in FORMER_RULES.items() for former in formers]


def left(rule, comment, above=""):
    """The rules that are reported, if the commented line has one finding of this rule."""
    module = Analysis.of(f"{above}\nx  # {comment}\n", Options()).module
    line = above.count("\n") + 2
    finding = Finding(Span(line, 0, line, 1), rule, WARNING, None, "")
    return [each.rule for each in apply_suppressions([finding], module)]


def test_no_error_takes_over_an_excuse():
    errors = {name for name, rule in all_rules().items() if rule.severity == ERROR}
    assert errors.isdisjoint(FORMER_RULES)


@pytest.mark.parametrize(("rule", "former"), CHANGES)
def test_our_comment_still_silences_and_is_not_unused(rule, former):
    assert former in all_rules()
    assert left(rule, f"scope-ls: ignore[{former}]") == []
    assert left(rule, "why", above=f"# scope-ls: ignore-file[{former}]") == []


@pytest.mark.parametrize(
    ("rule", "named"),
    [("unbound-name", "possibly-unbound"), ("loop-dependent-binding", "unbound-name")],
)
def test_the_table_is_directed_and_not_transitive(rule, named):
    assert left(rule, f"scope-ls: ignore[{named}]") == [rule, "unused-suppression"]


def test_a_former_rule_beside_the_present_one_is_unused():
    comment = "scope-ls: ignore[unbound-name, possibly-unbound]"
    assert left("possibly-unbound", comment) == ["unused-suppression"]


@pytest.mark.parametrize(
    ("rule", "comment"),
    [
        ("possibly-unbound", "pylint: disable=undefined-loop-variable"),
        ("possibly-unbound", "ty: ignore[unresolved-reference]"),
        ("possibly-undefined", "noqa: F405"),
        ("possibly-undefined", "noqa: F821"),
        ("possibly-undefined", "noqa: TC004"),
        ("possibly-undefined", "ruff: noqa: F405"),
    ],
)
def test_another_tools_comment_still_silences(rule, comment):
    assert left(rule, comment) == []


@pytest.mark.parametrize(
    ("rule", "comment"),
    [("unbound-name", "pylint: disable=E0606"), ("possibly-undefined", "ruff: noqa: F403")],
)
def test_what_another_tools_comment_leaves(rule, comment):
    assert left(rule, comment) == [rule]


def test_enabling_a_former_rule_does_not_end_the_present_ones_range():
    above = "# pylint: disable=E0606\n# pylint: enable=unresolved-reference"
    assert left("possibly-unbound", "why", above) == []
