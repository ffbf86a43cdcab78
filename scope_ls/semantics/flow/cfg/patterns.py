"""The steps of match patterns."""

import ast
from typing import Any

from scope_ls.semantics.flow.cfg.builder import Builder
from scope_ls.semantics.flow.cfg.graph import Note, Step
from scope_ls.semantics.flow.feasibility.claims import equals, opposite
from scope_ls.semantics.flow.feasibility.subjects import Outcomes
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.summaries.summary import HARDLY_ANYTHING
from scope_ls.semantics.triggers import Turn
from scope_ls.syntax.tree import dotted_name


def match_pattern(builder: Builder, pattern: ast.pattern, subject: ast.expr, within: Any) -> Step:
    """Control is left where the pattern has matched. Returns where it is if it has not."""
    builder.may_raise(pattern, HARDLY_ANYTHING)
    missed = _test(builder, pattern, subject, within)
    builder.assume([], Note(pattern, Turn.CASE_MATCHES, within))
    # Names are bound only once the whole pattern has matched.
    for node in ast.walk(pattern):
        if name := getattr(node, "name", None) or getattr(node, "rest", None):
            builder.bind(name, node, s.MATCH_CAPTURE)
    return missed


def _test(builder: Builder, pattern: Any, subject: Any, within: Any) -> Step:
    kind = type(pattern)
    if kind in (ast.MatchAs, ast.MatchStar):
        inner = getattr(pattern, "pattern", None)
        return _test(builder, inner, subject, within) if inner else builder.graph.step()
    if kind is ast.MatchOr:
        matches = []
        for option in pattern.patterns:
            missed = _test(builder, option, subject, within)
            matches.append(builder.here)
            builder.here = missed
        builder.join(*matches)
        return missed
    parts = [*getattr(pattern, "patterns", ()), *getattr(pattern, "kwd_patterns", ())]
    items = getattr(subject, "elts", None) if kind is ast.MatchSequence else None
    if items and len(items) == len(parts) and ast.MatchStar not in map(type, parts):
        misses = [_test(builder, *pair, within) for pair in zip(parts, items, strict=True)]
    else:
        builder.operands(pattern)
        outcomes = _outcomes(builder, pattern, subject)
        with builder.aside():
            misses = [builder.assume(outcomes[1], Note(pattern, Turn.CASE_MISSES, within))]
        builder.assume(outcomes[0])
        misses += [_test(builder, part, None, within) for part in parts]
    with builder.aside():
        return builder.join(*misses)


def _outcomes(builder: Builder, pattern: Any, subject: ast.expr | None) -> Outcomes:
    if subject is None:
        return [], []
    if type(pattern) is ast.MatchValue:
        return builder.comparison(subject, ast.Eq, pattern.value)
    if type(pattern) is ast.MatchSingleton:
        return builder.comparison(subject, ast.Is, ast.Constant(pattern.value))
    if type(pattern) is ast.MatchClass and dotted_name(pattern.cls):
        return builder.is_instance(subject, pattern.cls)
    if type(pattern) is ast.MatchSequence and (sequence := builder.of(subject)):
        # Whoever matches on lengths takes the subject to be a sequence.
        length = builder.length(sequence)
        fixed = sum(type(part) is not ast.MatchStar for part in pattern.patterns)
        claim = equals(fixed) if fixed == len(pattern.patterns) else (">=", fixed)
        return [(length, claim)], [(length, (">=", 0)), (length, opposite(claim))]
    return [], []
