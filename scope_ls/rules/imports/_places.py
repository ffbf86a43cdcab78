"""Whether a use of another module can fail where it stands, and what to point at."""

import ast
import re
from enum import Enum, auto
from typing import Any

from scope_ls.rules.findings import Related
from scope_ls.semantics.flow import probes
from scope_ls.semantics.flow.confidence.conventions import environment_of
from scope_ls.semantics.flow.feasibility.version_tests import fixed_outcome
from scope_ls.semantics.flow.reachability import Reach, reach_of
from scope_ls.semantics.modules.project import Location
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes.occurrences import Occurrence, Place
from scope_ls.semantics.scopes.scope import READ
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import ancestors

_FALLBACKS = ("ImportError", "ModuleNotFoundError", "AttributeError")


class Exposure(Enum):
    NONE = auto()  # it never runs, or its author expects the failure
    GUARDED = auto()  # by a test of the environment, or by a broad handler
    PLAIN = auto()


def raised_by(place: Place) -> str:
    return "ImportError" if isinstance(place.node, ast.stmt) else "AttributeError"


def exposure(view: View, place: Place, name: str) -> Exposure:
    node, scope = place
    unit, is_import = scope.unit, isinstance(node, ast.stmt)
    if not scope.evaluated or not (is_import or _can_run(view, place)):
        return Exposure.NONE
    chain: list[Any] = ancestors(unit.node, node)
    if probes.is_caught(chain, node, raised_by(place), or_name_error=False):
        return Exposure.NONE
    has_fallback = probes.fallback_around(chain, node)
    if (is_import and has_fallback) or _is_probed(view, place, name):
        return Exposure.NONE
    pairs = list(zip([node, *chain], chain, strict=False))
    if unit.scope.parent:
        outer = ancestors(view.module.tree, unit.header)
        pairs += zip([unit.header, *outer], outer, strict=False)
    is_guarded = bool(has_fallback) or (is_import and unit.has_dead_code)
    for child, parent in pairs:
        if type(parent) is ast.ExceptHandler and probes.names_any([parent.type], _FALLBACKS):
            return Exposure.NONE
        if isinstance(parent, ast.If | ast.IfExp) and child is not parent.test:
            test, is_in_body = parent.test, child is parent.body or child in _listed(parent.body)
            if _outcome(view, place, test) is (not is_in_body):
                return Exposure.NONE
            is_guarded |= bool(environment_of(view, scope, test))
    return Exposure.GUARDED if is_guarded else Exposure.PLAIN


def _listed(body: Any) -> list[Any]:
    return body if type(body) is list else []


def _outcome(view: View, place: Place, test: ast.expr) -> bool | None:
    if type(test) is ast.Constant:
        return bool(test.value)
    if type(test) is ast.UnaryOp and type(test.op) is ast.Not:
        inner = _outcome(view, place, test.operand)
        return inner if inner is None else not inner
    if type(test) is ast.BoolOp:
        deciding = type(test.op) is ast.Or
        parts = [_outcome(view, place, each) for each in test.values]
        return deciding if deciding in parts else None
    return fixed_outcome(view, place.scope, test)


def _can_run(view: View, place: Place) -> bool:
    root = place.node
    while type(root) is ast.Attribute:
        root = root.value
    if hasattr(root, "guessed") or (root, True) not in place.scope.reads():
        return False
    read = Occurrence(place.scope.mangle(root.id), READ, root, place.scope)
    return reach_of(Context(place.scope.unit, view.module), [read])[root] is not Reach.NEVER


def _is_probed(view: View, place: Place, name: str) -> bool:
    """A string that spells an attribute is there for `hasattr`, `setattr` or a mock."""
    if isinstance(place.node, ast.stmt):
        return any(
            probes.is_looked_up(view, each, name) for each in (place.scope, view.module.scope)
        )
    quoted = re.compile(
        rf"""(?:attr|patch|object)\(.*["'.]{re.escape(name)}["']|["']{re.escape(name)}["'] in """
    )
    return bool(quoted.search(view.module.source.text))


def name_span(place: Place, name: str) -> Span:
    """The name in an import statement, or the last attribute of an expression."""
    node, unit = place.node, place.scope.unit
    if not isinstance(node, ast.stmt):
        _, _, line, end = unit.span(node)
        is_spelt = unit.source.line(line)[:end].endswith(name)
        return Span(line, end - len(name), line, end) if is_spelt else unit.span(node)
    for alias in vars(node)["names"]:
        line, column, _, _ = whole = unit.span(alias)
        if alias.name == name and unit.source.line(line).startswith(name, column):
            return Span(line, column, line, column + len(name))
        if name in alias.name.split("."):
            return whole
    return unit.span(node)


def note(location: Location, message: str) -> Related:
    return Related(location.span, message, location.file)
