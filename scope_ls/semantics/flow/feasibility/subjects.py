"""Turning tests and assigned values into facts about stable expressions."""

import ast
from typing import Any

from scope_ls.semantics.flow.cfg.graph import Assignment, Fact, Graph
from scope_ls.semantics.flow.feasibility.claims import (
    FALSE,
    NOT_NONE,
    RELATIONS,
    TRUE,
    Claim,
    Named,
    equals,
    opposite,
)
from scope_ls.semantics.flow.feasibility.constants import module_constant
from scope_ls.semantics.flow.feasibility.values import UNKNOWN, literal, split_offset
from scope_ls.semantics.queries import Queries
from scope_ls.semantics.scopes.referents import qualified_name, spelling
from scope_ls.semantics.scopes.scope import CLASS, COMPREHENSION, GENERATOR, Scope
from scope_ls.semantics.summaries.callees import Callee, describe_callee
from scope_ls.semantics.summaries.summary import Result
from scope_ls.syntax.tree import dotted_name, last_name

Outcomes = tuple[list[Fact], list[Fact]]
"""What holds if a test is true, and what holds if it is false."""

_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "in": "in"}
_NEGATIONS = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}
_LENGTH, _DIFFERENCE = "len({})", "({} - {})"
_CONSTANT_MODULES = ("operator.", "errno.")
_DISPLAYS = (ast.Tuple, ast.List, ast.Set)


class Subjects:
    """Names the stable expressions of one graph: those that keep their value until assigned."""

    def __init__(self, graph: Graph, queries: Queries, depth: int) -> None:
        self.graph = graph
        self.queries = queries
        self.scope: Scope = graph.host
        self.depth = depth
        self._callees: dict[ast.expr, Callee] = {}

    def callee(self, call: ast.Call, wants_proof: bool = False) -> Callee:
        if wants_proof or call.func not in self._callees:
            self._callees[call.func] = self.queries.query(
                describe_callee, self.scope, spelling(call.func), self.depth, wants_proof
            )
        return self._callees[call.func]

    def callee_name(self, node: ast.AST) -> str:
        """Empty if the node is no call."""
        return self.callee(node).name if type(node) is ast.Call else ""

    def result(self, node: ast.AST | None) -> Result:
        return self.callee(node).summary.result if type(node) is ast.Call else Result.UNKNOWN

    def define(self, text: str) -> str:
        """A subject that has no parts."""
        if text not in self.graph.depends_on:
            self.graph.depends_on[text] = frozenset({text, self.contents(text)})
        return text

    def compose(self, template: str, *parts: str) -> str:
        graph, text = self.graph, template.format(*parts)
        if text not in graph.parts:
            graph.parts[text] = template, parts
            keys = frozenset({text, self.contents(text)}).union(
                *[graph.depends_on[part] for part in parts]
            )
            # Storing one item, or calling `add`, leaves the other items and the attributes.
            is_member = template.startswith(("{}.", "{}["))
            graph.depends_on[text] = keys - {self.contents(parts[0])} if is_member else keys
            if template in (_LENGTH, _DIFFERENCE):
                graph.whole_numbers.add(text)
        return text

    def of_name(self, name: str) -> str:
        owner = self.scope.owner(self.scope.mangle(name))
        is_inner = owner.type in (CLASS, COMPREHENSION, GENERATOR)
        return self.define(f"{name}@{id(owner)}" if is_inner else name)

    def length(self, subject: str) -> str:
        return self.compose(_LENGTH, subject)

    def contents(self, subject: str) -> str:
        """The key that is assigned when the value is changed in place."""
        return f"{subject}[]"

    def of(self, node: Any) -> str | None:
        kind = type(node)
        if kind is ast.Name:
            return self.of_name(node.id)
        if kind is ast.NamedExpr:
            return self.of_name(node.target.id)
        if (value := literal(node)) is not UNKNOWN:
            return self.define(hex(value) if type(value) is int else repr(value))
        if kind is ast.Attribute:
            base = self.of(node.value)
            return base and self.compose("{}." + node.attr, base)
        if kind is ast.Subscript:
            base, index = self.of(node.value), self.of(node.slice)
            return base and index and self.compose("{}[{}]", base, index)
        if kind is ast.BinOp:
            return self._applied(type(node.op).__name__, [node.left, node.right])
        if kind is ast.Slice:
            parts = (node.lower, node.upper, node.step)
            return self._applied("slice", [part or ast.Constant(None) for part in parts])
        if kind in _DISPLAYS:
            return self._applied("items", node.elts)
        return self._of_call(node) if kind is ast.Call and not node.keywords else None

    def _of_call(self, node: ast.Call) -> str | None:
        name, summary = self.callee(node)[:2]
        if name == "builtins.len" and len(node.args) == 1:
            subject = self.of(node.args[0])
            return subject and self.length(subject)
        is_lookup = name == ".get" and node.args and type(literal(node.args[0])) is str
        if not summary.is_pure and not is_lookup and name != "os.environ.get":
            return None
        is_method = type(node.func) is ast.Attribute and name[0] == "."
        return self._applied(
            name, [vars(node.func)["value"], *node.args] if is_method else node.args
        )

    def is_instance(self, value: ast.expr, cls: ast.expr) -> Outcomes:
        subject = self._applied("builtins.isinstance", [value, cls])
        return ([(subject, TRUE)], [(subject, FALSE)]) if subject else ([], [])

    def _applied(self, function: str, operands: list[Any]) -> str | None:
        parts = [subject for operand in operands if (subject := self.of(operand))]
        if len(parts) < len(operands):
            return None
        return self.compose(f"{function}({', '.join(['{}'] * len(parts))})", *parts)

    def constant(self, node: ast.AST) -> Any:
        """A literal, or a name that is spelt like a constant. Else UNKNOWN."""
        name = dotted_name(node)
        if name and (name.rpartition(".")[2].isupper() or self._is_in_namespace(name)):
            return Named(name)
        return literal(node)

    def _is_in_namespace(self, name: str) -> bool:
        """As `Color.red` and `operator.add` are, and the class `Color` itself."""
        first, dot, _ = name.partition(".")
        is_outer = self.scope.owner(first) is not self.graph.host or not self.graph.host.parent
        if not is_outer or first[0].isupper() or not dot:
            return is_outer and first[0].isupper()
        return self.queries.query(qualified_name, self.scope, name).startswith(_CONSTANT_MODULES)

    def resolved(self, node: ast.expr) -> ast.expr:
        """The value of a constant of the module in place of its name."""
        if type(node) is ast.Name and (
            text := self.queries.query(module_constant, self.scope, node.id)
        ):
            return ast.parse(text, mode="eval").body
        return node

    def elements(self, node: ast.expr) -> list[Any] | None:
        """The constants in a literal collection."""
        node = self.resolved(node)
        if type(node) is ast.Call and node.args and self.result(node) is Result.COLLECTION:
            node = node.args[0]
        if type(node) is ast.Constant and isinstance(node.value, str) and len(node.value) < 32:
            return list(node.value)
        items = node.keys if type(node) is ast.Dict else getattr(node, "elts", None)
        if items is None:
            return None
        values = [self.constant(item) if item else UNKNOWN for item in items]
        return None if any(value is UNKNOWN for value in values) else values

    def test(self, node: ast.expr) -> Outcomes:
        if type(node) is ast.Compare and len(node.ops) == 1:
            return self.comparison(node.left, type(node.ops[0]), node.comparators[0])
        subject = self.of(node)
        if not subject:
            return [], []
        true, false = self._about(node, TRUE)
        length = self.length(subject)
        return [*true, (length, (">", 0))], [*false, (length, equals(0))]

    def comparison(self, left: ast.expr, operator: type, right: ast.expr) -> Outcomes:
        if operator in _NEGATIONS:
            return self.comparison(left, _NEGATIONS[operator], right)[::-1]
        if operator is ast.In:
            if (values := self.elements(right)) is not None:
                return self._about(left, equals(*values))
            subject = self._applied("in", [left, right])
            return ([(subject, TRUE)], [(subject, FALSE)]) if subject else ([], [])
        relation = RELATIONS.get(operator, "in")
        if self.constant(left) is not UNKNOWN and self.constant(right) is UNKNOWN:
            left, right, relation = right, left, _MIRRORED[relation]
        value = self.constant(right)
        if relation != "in" and isinstance(value, int | float):
            return self._about(left, (relation, value))
        true, false = self._difference(left, relation, right)
        if relation == "in" and value is not UNKNOWN:
            is_same, is_other = self._about(left, equals(value))
            return true + is_same, false + is_other
        return true, false

    def _about(self, node: Any, claim: Claim) -> Outcomes:
        subject = self.of(node)
        if not subject:
            return [], []
        always: list[Fact] = []
        if subject.startswith("len("):
            always = [(subject, (">=", 0))]
        elif self.result(node) is Result.BOOL:
            always = [(subject, equals(True, False))]
        elif type(node) is ast.BinOp and type(node.op) is ast.Mod:
            modulus = literal(node.right)
            if type(modulus) is int and 0 < modulus <= 64:
                always = [(subject, equals(*range(modulus)))]
        return [*always, (subject, claim)], [*always, (subject, opposite(claim))]

    def _difference(self, left: ast.expr, relation: str, right: ast.expr) -> Outcomes:
        """`a + 1 < b` is a claim about `a - b`, and so is `b == a`."""
        (left, added), (right, offset) = split_offset(left), split_offset(right)
        first, second, offset = self.of(left), self.of(right), offset - added
        if not first or not second:
            return [], []
        if first > second:
            first, second, relation, offset = second, first, _MIRRORED[relation], -offset
        subject = self.compose(_DIFFERENCE, first, second)
        claim = equals(offset) if relation == "in" else (relation, offset)
        return [(subject, claim)], [(subject, opposite(claim))]

    def assignment(self, key: str, value: Any) -> Assignment:
        constant = self.constant(value)
        if constant is not UNKNOWN and type(constant) is not Named:
            return Assignment(key, ((key, equals(constant)), *self._sized(key, value)))
        if constant is not UNKNOWN and (source := self.of(value)):
            return Assignment(key, ((key, equals(constant)),), ((key, source),))
        if type(value) in (ast.Name, ast.Attribute) and (source := self.of(value)):
            pairs = (key, source), (self.length(key), self.length(source))
            return Assignment(key, copies=pairs)
        facts = self._sized(key, value)
        if not facts and self._is_object(value):
            facts = ((key, NOT_NONE),)
        length = self.of(value) if self.callee_name(value) == "builtins.len" else None
        return Assignment(key, facts, ((key, length),) if length else ())

    def _sized(self, key: str, value: ast.expr) -> tuple[Fact, ...]:
        filled = self.is_filled(value)
        return () if filled is None else self.filled(key, filled)

    def filled(self, key: str, is_filled: bool) -> tuple[Fact, ...]:
        if is_filled:
            return (key, TRUE), (self.length(key), (">", 0))
        return (key, FALSE), (key, NOT_NONE), (self.length(key), equals(0))

    def is_filled(self, node: Any) -> bool | None:
        """Whether a collection or a string has items, where its expression shows it."""
        kind = type(node)
        if kind in _DISPLAYS or kind is ast.Dict:
            items = node.keys if kind is ast.Dict else node.elts
            if any(item and type(item) is not ast.Starred for item in items):
                return True
            return None if items else False
        if kind is ast.Constant:
            return bool(node.value) if isinstance(node.value, str | bytes) else None
        if kind is ast.JoinedStr:
            return any(map(self.is_filled, node.values)) or None
        if kind is ast.BinOp and type(node.op) in (ast.Add, ast.Mod):
            sides = (node.left, node.right) if type(node.op) is ast.Add else (node.left,)
            return any(map(self.is_filled, sides)) or None
        if kind is not ast.Call:
            return None
        if self.result(node) is Result.COLLECTION and not node.args and not node.keywords:
            return False
        splits = self.callee_name(node) in (".split", ".rsplit") and node.args
        return (
            self.result(node) is Result.FILLED or (splits and self.is_filled(node.args[0])) or None
        )

    def _is_object(self, node: ast.expr) -> bool:
        """Whether the value is surely not None."""
        if type(node) is ast.Call:
            is_class = (last_name(node.func) or "").lstrip("_")[:1].isupper()
            return is_class or self.result(node) is not Result.UNKNOWN
        return isinstance(
            node, ast.BinOp | ast.JoinedStr | ast.Lambda | ast.List | ast.Tuple | ast.Dict
        ) or hasattr(node, "generators")
