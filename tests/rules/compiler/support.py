"""Analysing a program in this process, with only the compiler's rules."""

import textwrap

from scope_ls.engine.analysis import Analysis
from scope_ls.rules import all_rules
from scope_ls.semantics.options import Options

COMPILER_RULES = frozenset(
    name for name, rule in all_rules().items() if rule.raises == "SyntaxError"
)


def program(text):
    return textwrap.dedent(text).lstrip("\n")


def findings(text, rules=COMPILER_RULES, **options):
    analysis = Analysis.of(text, Options(rules=frozenset(rules), **options))
    found = analysis.findings()
    assert not analysis.failures
    return found
