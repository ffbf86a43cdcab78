"""The flow analysis against what random functions really do."""

import os

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.semantics.options import Options
from tests.semantics.flow.random_functions import Writer, observe

FUNCTIONS = int(os.environ.get("SCOPE_LS_TEST_SCALE", "1")) * 400
OPTIONS = Options(
    builtins=frozenset({"ask", "items", "Trouble", "suppress"}),
    rules=frozenset({"unbound-name", "possibly-unbound", "loop-dependent-binding"}),
)


def flagged(source):
    analysis = Analysis.of(source, OPTIONS)
    severities = {finding.span[:2]: finding.severity for finding in analysis.findings()}
    assert not analysis.failures
    return severities


def check(source, failed, succeeded):
    severities = flagged(source)
    assert failed <= severities.keys(), f"missed {failed - severities.keys()}\n{source}"
    certain = {place for place, severity in severities.items() if severity == "error"}
    assert not certain & succeeded, f"wrongly certain of {certain & succeeded}\n{source}"


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_findings_match_the_runs():
    unbound, safe, false_alarms = 0, 0, []
    for seed in range(FUNCTIONS):
        source = Writer(seed).function()
        places = flagged(source).keys()
        failed, succeeded = observe(source, 400, seed)
        if (succeeded - failed) & places:
            # Some paths need several unlikely turns in a row.
            failed, succeeded = observe(source, 20_000, seed)
        check(source, failed, succeeded)
        unbound += len(failed)
        safe += len(succeeded - failed)
        false_alarms += [(seed, place) for place in (succeeded - failed) & places]
    print(f"caught {unbound} of {unbound}; flagged {len(false_alarms)} of {safe} safe reads")
    assert unbound > FUNCTIONS / 2
    assert len(false_alarms) <= 0.015 * safe, false_alarms


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_reasoning_about_conditions_drops_no_real_path():
    for seed in range(FUNCTIONS):
        source = Writer(seed, stable=True).function()
        check(source, *observe(source, 400, seed))
