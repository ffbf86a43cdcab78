"""The fixes of a program, as every front end gets them."""

from scope_ls.engine.analysis import Analysis
from scope_ls.project.loader import Opened
from scope_ls.project.visible import offered_fixes
from scope_ls.semantics.options import Options


def offers(text, **options):
    """Each finding, with the fixes that have passed their trial."""
    analysis = Analysis.of(text, Options(**options))
    findings = analysis.findings()
    assert not analysis.failures
    return list(zip(findings, offered_fixes(Opened(analysis, None), findings), strict=True))
