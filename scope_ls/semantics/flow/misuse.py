"""Reads that use a variable as the builtin, the import or the function that it hides."""

import ast
import datetime
import io
import re
from functools import cached_property
from itertools import islice
from types import NoneType
from typing import Any, NamedTuple

from scope_ls.semantics.flow import probes
from scope_ls.semantics.flow.dataflow.sources import all_bindings, possible_bindings
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import decorators, own_bindings, value_of
from scope_ls.semantics.scopes.occurrences import Occurrence, occurrences, occurrences_within
from scope_ls.semantics.scopes.referents import imported_names, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.signatures import defaults_of
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.semantics.stubs import standard_module
from scope_ls.semantics.summaries.effects import is_under_main_guard, used_by_top_level
from scope_ls.semantics.summaries.library import expand
from scope_ls.semantics.summaries.values import (
    CALL,
    CLASS_TEST,
    Data,
    failure_of,
    operation_on,
    type_bound_by,
)
from scope_ls.syntax.tree import LOOPS, ancestors, blocks, contains, last_name

_COMMON_ATTRIBUTES = frozenset(
    name for kind in (str, list, dict, set, datetime.date, io.StringIO) for name in dir(kind)
)
"""A value of unknown type may well have these, whatever module has them too."""
_GIVES_MODULES = re.compile(r"(?i)import|patch|mock|fake|stub|module|getattr")
_NEVER_CALLBACKS = expand("len range list id str sum min max all any dir bytes")
_ASKS_FOR_TYPE = ("callable", "isinstance", "hasattr", "isfunction", "isclass", "ismethod")


class Misuse(NamedTuple):
    read: Occurrence
    binding: Occurrence
    hidden: Occurrence | None
    """None for a builtin."""
    raises: str


def misuses(view: View, root: Scope, owner: Scope, name: str) -> list[Misuse]:
    """The first in one unit, if there is any."""
    variable = _Variable(view, root, owner, name)
    if not (variable.hidden or variable.hides_builtin) or root.unit.is_broken:
        return []
    if owner.parent and name in owner.unit.suspects.get(owner.host, ()):
        return []  # It may be read before it has a value, which has rules of its own.
    return list(islice(filter(None, map(variable.misuse, variable.reads)), 1))


def own_uses(view: View, owner: Scope, name: str) -> list[Occurrence]:
    """The occurrences of a misused variable that mean it, and not what it hides."""
    variables: dict[Unit, _Variable] = {}

    def is_own(use: Occurrence) -> bool:
        if use.role != s.READ:
            return not use.role & s.DEFINES
        unit = use.scope.unit
        if unit not in variables:
            variables[unit] = _Variable(view, unit.scope, owner, name)
        is_bound = any(not each.role & s.DEFINES for each in possible_bindings(view, use))
        is_called = operation_on(use) in (CALL, CLASS_TEST)
        return is_bound and not is_called and not variables[unit].misuse(use)

    return list(filter(is_own, occurrences_within(owner, name)))


class _Variable:
    def __init__(self, view: View, root: Scope, owner: Scope, name: str) -> None:
        self.view, self.root, self.owner, self.name = view, root, owner, name
        holders = (owner, owner.enclosing_owner(name))
        found = (Occurrence(*e, h) for h in holders for e in own_bindings(view, h, name))
        self.hidden = next((each for each in found if each.role & s.DEFINES), None)
        self.hides_builtin = name in view.module.builtins and not self.hidden
        self._may_fail: dict[tuple[str, bool], bool] = {}
        self.bindings = [e for e in all_bindings(view, owner, name) if not e.role & s.DEFINES]

    @cached_property
    def reads(self) -> list[Occurrence]:
        return [
            each
            for scope in self.root.unit.scopes
            if scope.evaluated and scope.owner(self.name) is self.owner
            for each in occurrences(scope, name=self.name)
            if each.role == s.READ
        ]

    @cached_property
    def types(self) -> dict[Occurrence, type | None]:
        return {each: type_bound_by(self.view, each) for each in self.bindings}

    def misuse(self, read: Occurrence) -> Misuse | None:
        operation = operation_on(read)
        if not operation or not self._suits_hidden(operation):
            return None
        # Most reads leave here, before any graph is built.
        key = operation, _is_idiom_of_builtin(read)
        if key not in self._may_fail:
            self._may_fail[key] = any(self._failure(read, operation, e) for e in self.bindings)
        if not self._may_fail[key]:
            return None
        reaching = possible_bindings(self.view, read)
        own = [each for each in reaching if each in self.types]
        failures = [self._failure(read, operation, each) for each in own]
        # `None` beside other values is a placeholder.
        others = [f for e, f in zip(own, failures, strict=True) if self.types[e] is not NoneType]
        if not any(failures) or not all(others) or self._is_guarded(read, len(own) < len(reaching)):
            return None
        binding, raises = next(pair for pair in zip(own, failures, strict=True) if pair[1])
        if not (self.owner.parent or self._runs_after(read, binding)):
            return None
        return Misuse(read, binding, self.hidden, raises or "")

    def _suits_hidden(self, operation: str) -> bool:
        node = self.hidden and self.hidden.node
        if operation in (CALL, CLASS_TEST):
            return type(node) is not ast.alias or "." in self._imported
        return type(node) in (ast.alias, ast.ClassDef)

    @cached_property
    def _imported(self) -> str:
        assert self.hidden
        return self.view.memo(self.hidden.scope, imported_names).get(self.name, "")

    def _failure(self, read: Occurrence, operation: str, binding: Occurrence) -> str | None:
        """The exception, if there is a sign that this binding's value cannot do that."""
        kind = self.types[binding]
        if self._is_stand_in(binding):
            return None
        if kind not in (None, NoneType) and (failure := failure_of(operation, kind or Data)):
            return failure
        if operation not in (CALL, CLASS_TEST):
            is_unknown = kind in (None, NoneType, Data)
            return "AttributeError" if is_unknown and self._only_module_has(operation) else None
        if not self.hides_builtin or kind not in (None, NoneType):
            return None
        is_unguarded = kind is NoneType and binding.role == s.PARAMETER and not self._is_tested
        # A module may well define its own `sum`, by assignment too.
        may_replace = not self.owner.parent and binding.role == s.ASSIGN
        is_data = (
            is_unguarded
            or self._is_used_as_data
            or (not may_replace and _is_idiom_of_builtin(read))
        )
        return "TypeError" if is_data else None

    def _is_stand_in(self, binding: Occurrence) -> bool:
        """Whether it is there to give the hidden object, a double of it, or a fallback for it."""
        node, scope = binding.node, binding.scope
        if binding.role != s.PARAMETER:
            around = ancestors(scope.unit.node, node)
            if self._is_fallback(node, around):
                return True
        if self.types[binding] not in (None, NoneType):
            return False
        if binding.role == s.PARAMETER:
            default = defaults_of(scope).get(node.arg)
            if default and type(default) is not ast.Constant:
                return True
            given: list[ast.expr | None] = [*decorators(scope)]
        else:
            given = [value_of(binding) or getattr(around[0], "iter", None)]
        return any(self._may_give_hidden(each) for each in given if each)

    def _is_fallback(self, node: Any, around: list[Any]) -> bool:
        """Whether it stands above the scope's own import or definition, or in another branch."""
        if not self.hidden or self.hidden.owner is not self.owner or not around:
            return False
        first, unit = self.hidden.node, self.owner.unit
        if around[-1] is not unit.node:
            return False
        branches = (
            block for each in around[:-1] if isinstance(each, ast.stmt) for block in blocks(each)
        )
        return node.lineno < first.lineno or any(
            any(contains(each, first) for each in block)
            and not any(contains(e, node) for e in block)
            for block in branches
        )

    def _may_give_hidden(self, node: Any) -> bool:
        if type(node) is ast.Call:
            # An object of another class, under the module's name, is made to take its place.
            callee = spelling(node.func)
            is_foreign = (
                callee.rpartition(".")[2][:1].isupper() and callee.split(".")[0] != self.name
            )
            is_loader = self.name in callee.rpartition(".")[2].split("_")[1:]
            return is_foreign or is_loader or bool(_GIVES_MODULES.search(callee))
        if last_name(node):
            return last_name(node) == self.name or bool(_GIVES_MODULES.search(ast.unparse(node)))
        parts = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        is_choice = isinstance(node, ast.IfExp | ast.BoolOp | ast.Tuple | ast.List)
        return is_choice and any(map(self._may_give_hidden, parts))

    def _only_module_has(self, attribute: str) -> bool:
        if attribute in _COMMON_ATTRIBUTES or not self.hidden or self.hidden.role != s.IMPORT:
            return False
        module = standard_module(self._imported, self.view.module.options.target)
        return attribute in module.names and attribute not in module.members

    @cached_property
    def _parents(self) -> list[tuple[Any, Any]]:
        """Each read, with the node around it."""
        found = ((e.node, ancestors(e.scope.unit.node, e.node)) for e in self.reads)
        return [(node, around[0]) for node, around in found if around]

    @cached_property
    def _is_tested(self) -> bool:
        return any(_is_test(node, parent) for node, parent in self._parents)

    @cached_property
    def _is_used_as_data(self) -> bool:
        return any(_is_data_use(node, parent) for node, parent in self._parents)

    @cached_property
    def _is_asked_for_type(self) -> bool:
        calls = (
            parent for node, parent in self._parents if node in getattr(parent, "args", [])[:1]
        )
        asked = {last_name(each.func) for each in calls}.intersection(_ASKS_FOR_TYPE)
        return bool(asked - {"isinstance"} if self.name in _NEVER_CALLBACKS else asked)

    def _is_guarded(self, read: Occurrence, may_be_hidden: bool) -> bool:
        """Whether the code shows that the variable may hold either kind of value."""
        around = ancestors(read.scope.unit.node, read.node)
        if self._is_asked_for_type or (may_be_hidden and self._is_tested):
            return True
        errors = ("TypeError", "AttributeError")
        return any(probes.is_caught(around, read.node, each, False) for each in errors)

    def _runs_after(self, read: Occurrence, binding: Occurrence) -> bool:
        """For a variable of the module. A function may be called only before it is bound."""
        module, host = self.owner, read.scope.host
        if host is module or binding.scope is not module:
            return True
        around = ancestors(module.node, binding.node)
        statement = next((each for each in around if isinstance(each, ast.stmt)), binding.node)
        loops = [each for each in around if isinstance(each, LOOPS)]
        since = loops[-1].lineno if loops else (statement.end_lineno or 0) + 1
        if host.outermost.type in (s.LAMBDA, s.GENERATOR):
            return bool(host.outermost.node.lineno >= since)
        if used := used_by_top_level(self.view, host.outermost.name):
            return used[-1] >= since
        return not is_under_main_guard(self.view, binding.node)


def _is_test(node: ast.Name, parent: Any) -> bool:
    match parent:
        case ast.Compare(_, _, [ast.Constant(None)]) | ast.UnaryOp(ast.Not()) | ast.BoolOp():
            return True
    return getattr(parent, "test", None) is node


def _is_data_use(node: ast.Name, parent: Any) -> bool:
    match parent:
        case ast.Compare(_, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()]):
            return True
        case ast.Compare(left, _, [ast.Constant(str() | int())]):
            return left is node
        case ast.Compare(left, [ast.In() | ast.NotIn()], [ast.Tuple([ast.Constant(str()), *_])]):
            return left is node
        case ast.BinOp(_, ast.Add() | ast.Sub() | ast.Div() | ast.FloorDiv() | ast.Mult()):
            return True
        case ast.Subscript(value, ast.Constant(str() | int()) | ast.Slice()):
            return value is node
        case ast.Call(ast.Name("len" | "enumerate" | "sorted")):
            return node in parent.args
        case ast.Attribute(_, attribute):
            return attribute[0] != "_" and attribute in _COMMON_ATTRIBUTES
    return getattr(parent, "iter", None) is node


def _is_idiom_of_builtin(read: Occurrence) -> bool:
    call, outer, *_ = [*ancestors(read.scope.unit.node, read.node), None]
    if type(call) is not ast.Call or call.func is not read.node:
        return False
    match read.name, call.args, outer:
        case "type", [_], ast.Attribute(_, "__name__" | "__qualname__") | ast.FormattedValue():
            return True
        case "type", [_], ast.Compare(_, _, [other]):
            return type(other) is not ast.Constant
        case "input", [ast.Constant(str()) | ast.JoinedStr()], _:
            return True
        case "filter", [ast.Lambda() | ast.Constant(None), _], _:
            return True
    return read.name in _NEVER_CALLBACKS
