"""The fixes of a program, as every front end gets them."""

from scope_ls.engine.analysis import Analysis
from scope_ls.project.loader import Opened
from scope_ls.project.visible import offered_fixes
from scope_ls.semantics.options import Options
from scope_ls.syntax.edits import Edit, apply_edits
from scope_ls.syntax.source import Span


def offers(text, **options):
    """Each finding, with the fixes that have passed their trial."""
    analysis = Analysis.of(text, Options(**options))
    findings = analysis.findings()
    assert not analysis.failures
    return list(zip(findings, offered_fixes(Opened(analysis, None), findings), strict=True))


def apply_json_edits(text, edits):
    """Those of a fix in the checker's JSON."""
    spans = [Span(e["line"], e["column"] - 1, e["end_line"], e["end_column"] - 1) for e in edits]
    return apply_edits(text, [Edit(s, e["text"]) for s, e in zip(spans, edits, strict=True)])
