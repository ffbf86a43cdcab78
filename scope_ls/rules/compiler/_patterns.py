"""The patterns of a `match` statement, as the compiler goes through them."""

import ast
from collections.abc import Iterator

from scope_ls.semantics.versions import MAPPING_WILDCARDS_COMPILED, PRECISE_ERROR_LINES, Version


def subpatterns(pattern: ast.pattern) -> list[ast.pattern]:
    return [child for child in ast.iter_child_nodes(pattern) if isinstance(child, ast.pattern)]


def all_patterns(match: ast.Match) -> Iterator[ast.pattern]:
    pending = [case.pattern for case in match.cases]
    while pending:
        pattern = pending.pop()
        yield pattern
        pending += subpatterns(pattern)


def is_wildcard(pattern: ast.pattern) -> bool:
    return isinstance(pattern, ast.MatchAs | ast.MatchStar) and not pattern.name


def blamed_after(pattern: ast.pattern, target: Version, last: ast.pattern | None = None) -> ast.AST:
    """What CPython blames for a fault that it finds after compiling `pattern`, or up to `last`.

    Older versions are still at the last subpattern that they made code for.
    """
    return pattern if target >= PRECISE_ERROR_LINES else _last_compiled(last or pattern, target)


def _last_compiled(pattern: ast.pattern, target: Version) -> ast.pattern:
    children = subpatterns(pattern)
    is_indexed = type(pattern) is ast.MatchSequence and (
        all(map(is_wildcard, children))
        or any(type(child) is ast.MatchStar and not child.name for child in children)
    )
    is_old_mapping = type(pattern) is ast.MatchMapping and target < MAPPING_WILDCARDS_COMPILED
    if is_indexed or is_old_mapping or type(pattern) is ast.MatchClass:
        children = [child for child in children if not is_wildcard(child)]
    return _last_compiled(children[-1], target) if children else pattern
