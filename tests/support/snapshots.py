"""All that an analysis shows, as plain values, to compare an edited text with a fresh one."""

import ast

from scope_ls.engine.analysis import Analysis
from scope_ls.semantics.compiler.kinds import kind_of
from scope_ls.semantics.scopes.occurrences import occurrences
from scope_ls.syntax.nodes import Broken


def outline(node, functions=None, offset=0):
    """Each node's type, values and true position. `functions` gives the units by header."""
    if isinstance(node, list):
        return [outline(item, functions, offset) for item in node]
    if not isinstance(node, ast.AST):
        return node
    if isinstance(node, ast.arg):
        annotation = outline(node.annotation, functions, 0 if functions else offset)
        return node.arg, _place(node, offset), annotation
    shown = [type(node).__name__, _place(node, offset)]
    unit = functions and functions.get(node)
    for field in node._fields:
        value = getattr(node, field, None)
        if unit and field == "body":
            shown += [_place(unit.node, unit.offset), outline(unit.node.body, None, unit.offset)]
        elif unit and field == "args":
            shown.append(_parameters(value, functions, unit.offset))
        else:
            shown.append(outline(value, functions, offset))
    if type(node) is Broken:
        shown.append(node.fault.moved(node.lineno + offset))
    return shown


def _parameters(arguments, functions, offset):
    """Only the names belong to the function."""
    return [
        outline(value, functions, 0 if "defaults" in field else offset)
        for field, value in ast.iter_fields(arguments)
    ]


def _place(node, offset):
    if not hasattr(node, "lineno"):
        return None
    return node.lineno + offset, node.col_offset, node.end_lineno + offset, node.end_col_offset


def findings(analysis):
    found = [(*finding[:6], tuple(finding.propose_fixes())) for finding in analysis.findings()]
    assert not analysis.failures, analysis.failures
    return found


def names(analysis):
    """Each occurrence: its span, its name and its kind."""
    module = analysis.module
    return sorted(
        (occurrence.span, occurrence.name, kind_of(module, occurrence))
        for unit in module.units
        for scope in unit.scopes
        for occurrence in occurrences(scope)
    )


def assert_equals_fresh(document, text):
    assert document.source.text == text
    edited, fresh = document.analysis, Analysis.of(text, document.options)
    trees = [outline(each.module.tree, each.module.functions) for each in (edited, fresh)]
    assert trees[0] == trees[1]
    assert findings(edited) == findings(fresh)
    assert names(edited) == names(fresh)
    _assert_within_text(fresh)


def _assert_within_text(analysis):
    lines = analysis.module.source.lines
    for span, *_ in (*analysis.findings(), *names(analysis)):
        assert 1 <= span.line <= span.end_line <= len(lines), span
        assert 0 <= span.column <= len(lines[span.line - 1]), span
        assert span[:2] <= span[2:] <= (span.end_line, len(lines[span.end_line - 1])), span
