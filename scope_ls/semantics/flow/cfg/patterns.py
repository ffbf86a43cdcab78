"""The steps of match patterns."""

import ast
from typing import Any

from scope_ls.semantics.flow.cfg import exits
from scope_ls.semantics.flow.cfg.builder import Builder
from scope_ls.semantics.flow.cfg.graph import Note, Step
from scope_ls.semantics.flow.cfg.subjects import Outcomes
from scope_ls.semantics.scopes import scope as s
from scope_ls.syntax.tree import dotted_name


def match_pattern(builder: Builder, pattern: ast.pattern, subject: ast.expr, within: Any) -> Step:
    """Control is left where the pattern has matched. Returns where it is if it has not."""
    builder.may_raise(pattern, exits.HARDLY_ANYTHING)
    missed = _test(builder, pattern, subject)
    builder.assume([], Note(pattern, "this case matches", within))
    # Names are bound only once the whole pattern has matched.
    for node in ast.walk(pattern):
        if name := getattr(node, "name", None) or getattr(node, "rest", None):
            builder.bind(name, node, s.MATCH_CAPTURE)
    return missed


def _test(builder: Builder, pattern: Any, subject: Any) -> Step:
    kind = type(pattern)
    if kind in (ast.MatchAs, ast.MatchStar):
        inner = getattr(pattern, "pattern", None)
        return _test(builder, inner, subject) if inner else builder.graph.step()
    if kind is ast.MatchOr:
        matches = []
        for option in pattern.patterns:
            missed = _test(builder, option, subject)
            matches.append(builder.here)
            builder.here = missed
        builder.join(*matches)
        return missed
    parts = [*getattr(pattern, "patterns", ()), *getattr(pattern, "kwd_patterns", ())]
    items = getattr(subject, "elts", None) if kind is ast.MatchSequence else None
    if items and len(items) == len(parts) and ast.MatchStar not in map(type, parts):
        misses = [_test(builder, *pair) for pair in zip(parts, items, strict=True)]
    else:
        builder.operands(pattern)
        outcomes = _outcomes(builder, pattern, subject)
        with builder.aside():
            misses = [builder.assume(outcomes[1])]
        builder.assume(outcomes[0])
        misses += [_test(builder, part, None) for part in parts]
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
        return builder.test(ast.Call(ast.Name("isinstance"), [subject, pattern.cls], []))
    if type(pattern) is ast.MatchSequence:
        # Whoever matches on lengths takes the subject to be a sequence.
        length = ast.Call(ast.Name("len"), [subject], [])
        fixed = sum(type(part) is not ast.MatchStar for part in pattern.patterns)
        relation = ast.Eq if fixed == len(pattern.patterns) else ast.GtE
        return builder.comparison(length, relation, ast.Constant(fixed))
    return [], []
