"""Comments that silence findings."""

import re

from scope_ls.rules.findings import Finding
from scope_ls.semantics.scopes.module import Module

_OUR_COMMENT = re.compile(r"#[ \t]*scope-ls[ \t]*:")


def apply_suppressions(findings: list[Finding], module: Module) -> list[Finding]:
    """A file's findings without the silenced ones, and with one for each unused comment of ours.

    Each gets a last fix, which silences its line.
    """
    our_lines = module.source.lines_matching(_OUR_COMMENT)
    if not findings and not our_lines:
        return findings
    # Most files stop above, and never pay for compiling the patterns.
    from scope_ls.engine.suppressions.silencer import Silencer

    return Silencer(module, our_lines).apply(findings)
