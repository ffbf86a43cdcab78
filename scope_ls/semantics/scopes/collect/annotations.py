"""Visits of annotations, which each version evaluates at a different time."""

import ast
from collections.abc import Sequence

from scope_ls.semantics.scopes.collect.walker import Walker
from scope_ls.semantics.scopes.scope import ANNOTATION, QUOTED
from scope_ls.semantics.versions import LAZY_ANNOTATIONS
from scope_ls.syntax.quoted import parse_quoted
from scope_ls.syntax.tree import last_name


def annotations(walker: Walker, owner: ast.AST, nodes: Sequence[ast.expr], runs: bool) -> None:
    """Visit the annotations of one signature or statement. Those of local variables never run."""
    unit = walker.unit
    dialect = unit.dialect
    saved, noted = None, len(unit.candidates)
    compiled = runs and not dialect.future_annotations
    if dialect.future_annotations or dialect.target >= LAZY_ANNOTATIONS:
        compiled = compiled and (type(owner) is not ast.AnnAssign or bool(owner.simple))
        saved = walker.open(ANNOTATION, "__annotate__", owner, evaluated=False)
    if saved or runs:
        walker.expressions(nodes)
    else:
        walker.unevaluated(walker.expressions, nodes)
    if not compiled and len(unit.candidates) > noted:
        unit.uncompiled += tuple(candidate.node for candidate in unit.candidates[noted:])
    for node in nodes:
        if type(node) is not ast.Name:
            quoted_types(walker, node, ())
    if saved:
        walker.close(saved)


def quoted_types(walker: Walker, node: ast.expr, heads: tuple[ast.expr, ...]) -> None:
    """Visit the strings that stand for types in an annotation."""
    if type(node) is ast.Constant:
        if type(node.value) is str and (quoted := parse_quoted(node)):
            quoted.heads = heads
            _quoted(walker, quoted, quoted.value, heads)
    elif type(node) is ast.Subscript:
        head, inner = last_name(node.value), node.slice
        if head == "Annotated" and type(inner) is ast.Tuple and inner.elts:
            inner = inner.elts[0]
        if head != "Literal":
            quoted_types(walker, inner, (*heads, node.value))
    elif type(node) is ast.BinOp:
        quoted_types(walker, node.left, heads)
        quoted_types(walker, node.right, heads)
    elif type(node) is ast.Tuple or type(node) is ast.List:
        for element in node.elts:
            quoted_types(walker, element, heads)


def _quoted(walker: Walker, node: ast.AST, value: ast.expr, heads: tuple[ast.expr, ...]) -> None:
    candidates = len(walker.unit.candidates)
    saved = walker.open(QUOTED, "<string annotation>", node, evaluated=False)
    walker.expression(value)
    quoted_types(walker, value, heads)
    walker.close(saved)
    # The compiler refuses nothing that is inside a string.
    del walker.unit.candidates[candidates:]
