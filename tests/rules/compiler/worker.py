"""Runs under any interpreter: programs in as JSON, verdicts out.

With no argument the verdicts are CPython's. With a version they are ours, for that target.
"""

import ast
import json
import sys
import warnings


def cpython(text):
    """None, or the stage that refuses the program, the line and the message."""
    stage = "parser"
    try:
        ast.parse(text)
        stage = "compiler"
        compile(text, "<program>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return stage, error.lineno, error.msg
    except (SystemError, ValueError, RecursionError, MemoryError) as error:
        return "crash", 0, repr(error)
    return None


def ours(text, version):
    """Each error's line and message, or None if this interpreter cannot parse the program."""
    from scope_ls.engine.analysis import Analysis
    from scope_ls.rules import all_rules
    from scope_ls.semantics.options import Options
    from scope_ls.semantics.versions import VERSIONS
    from scope_ls.syntax.source import Source

    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    rules = frozenset(name for name, rule in all_rules().items() if rule.raises == "SyntaxError")
    analysis = Analysis(Source(text), tree, Options(VERSIONS[version], rules=rules))
    findings = analysis.findings()
    assert not analysis.failures, (text, analysis.failures)
    return [(finding.span.line, finding.message) for finding in findings]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    judge = ours if sys.argv[1:] else cpython
    json.dump([judge(text, *sys.argv[1:]) for text in json.load(sys.stdin)], sys.stdout)
