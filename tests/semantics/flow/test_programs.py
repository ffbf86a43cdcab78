"""Small programs with the expected findings beside the code. Running each confirms its label."""

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.semantics.options import Options
from tests.semantics.flow.programs import PROGRAMS
from tests.support.markers import wanted
from tests.support.running import run


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(name, tmp_path):
    source = PROGRAMS[name]
    analysis = Analysis.of(source, Options())
    findings = analysis.findings()
    assert not analysis.failures
    assert [(each.span.line, each.severity, each.rule) for each in findings] == wanted(source)
    expected = [(each.raises, each.span.line) for each in findings if each.raises]
    if name.startswith("correct"):
        assert all(each.severity == "info" for each in findings)
        expected = []
    assert run(source, tmp_path) == (expected[0] if expected else None)
