"""Small programs with the expected findings beside the code. Running each confirms its label."""

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.semantics.options import Options
from tests.flow.programs import PROGRAMS
from tests.flow.running import run


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(name, tmp_path):
    source = PROGRAMS[name]
    wanted = [
        (number, *line.partition("# want: ")[2].split())
        for number, line in enumerate(source.splitlines(), 1)
        if "# want: " in line
    ]
    analysis = Analysis.of(source, Options())
    findings = analysis.findings()
    assert not analysis.failures
    assert [(each.span.line, each.severity, each.rule) for each in findings] == wanted
    expected = [(each.raises, each.span.line) for each in findings if each.raises]
    assert run(source, tmp_path) == (expected[0] if expected else None)
