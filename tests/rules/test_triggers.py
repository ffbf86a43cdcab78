"""A rule names its triggers, and cannot name one that never comes."""

import ast

import pytest

from scope_ls.rules import all_rules, checks_by_trigger
from scope_ls.rules.base import Rule
from scope_ls.rules.findings import INFO
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.semantics.trigger_sources import ACROSS_FILES, GATED_SOURCES, SOURCES


@pytest.mark.parametrize("trigger", [ast.Assert, ast.Call, int, Unit])
def test_a_trigger_that_never_comes_is_refused(trigger):
    rule = Rule("rules.my_rule", "", INFO, None)
    with pytest.raises(TypeError, match=f"my-rule: {trigger.__name__} never triggers"):
        rule.on(ast.Global, trigger)


def test_only_a_rule_that_is_off_by_default_may_look_at_every_unit():
    rule = Rule("rules.my_rule", "", INFO, None, default=False)
    rule.on(Unit)(print)
    assert rule.checks == [(Unit, 0, print)]


def test_every_source_serves_a_rule():
    for names, sources in ((None, GATED_SOURCES), (frozenset(all_rules()), SOURCES)):
        assert {each for source in sources for each in source.types} | ACROSS_FILES == set(
            checks_by_trigger(names)
        )
