"""The type of a value where the text shows it, and what that type cannot do."""

import ast
import builtins
from types import FunctionType, NoneType
from typing import Any

from scope_ls.semantics.flow.hiding import TAKE_CLASS, TAKE_FUNCTION
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import header_of, value_of
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.referents import imported_names, qualified_name, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.signatures import defaults_of
from scope_ls.semantics.summaries.library import expand
from scope_ls.syntax.tree import ancestors, last_name

CALL, CLASS_TEST = "()", "isinstance()"
"""Operations. Any other is the name of an attribute."""


class Data:
    """Stands for a type of which we know only that its values cannot be called."""


_DISPLAYS: dict[type, type] = {
    **dict.fromkeys((ast.List, ast.ListComp), list),
    **dict.fromkeys((ast.Dict, ast.DictComp), dict),
    **dict.fromkeys((ast.Set, ast.SetComp), set),
    **dict.fromkeys((ast.GeneratorExp, ast.Compare, ast.UnaryOp), Data),
    ast.Tuple: tuple,
    ast.JoinedStr: str,
}
_PLAIN = {name: getattr(builtins, name) for name in expand("str int float bool bytes range")}
_PLAIN |= {name: getattr(builtins, name) for name in expand("list dict set tuple")}
_ANNOTATED = _PLAIN | {"List": list, "Dict": dict, "Set": set, "Tuple": tuple}
_ANNOTATED |= dict.fromkeys(expand("Literal Path Sequence Iterable Mapping"), Data)
_RESULTS = {
    **{f"builtins.{name}": kind for name, kind in _PLAIN.items()},
    **dict.fromkeys(expand("builtins.{len ord hash id} random.{randint randrange}"), int),
    **dict.fromkeys(expand("builtins.{input repr chr format hex bin} os.path.join"), str),
    **dict.fromkeys(expand("builtins.sorted glob.glob os.listdir"), list),
    **dict.fromkeys(expand("time.{time perf_counter monotonic} random.{random uniform}"), float),
    **dict.fromkeys(
        expand("""builtins.{sum min max abs round pow any all open zip map filter enumerate iter}
        .{strip lower upper format join replace split read readline readlines group count}"""),
        Data,
    ),
}
_PROPERTIES = ("property", "cached_property", "setter", "deleter")
_KEEP_FUNCTION = ("staticmethod", "classmethod", "abstractmethod", "overload", "override", "final")
_ARITHMETIC = (ast.Add, ast.Sub, ast.Div, ast.FloorDiv, ast.Mod)


def type_bound_by(view: View, binding: Occurrence) -> type | None:
    _, role, node, scope = binding
    if role == s.PARAMETER:
        return _of_parameter(view, scope, node)
    if role == s.FOR_TARGET:
        return _of_item(view, binding)
    if role == s.DEF:
        decorators = [last_name(each) for each in node.decorator_list]
        if decorators and decorators[0] in _PROPERTIES:
            return property
        return FunctionType if all(each in _KEEP_FUNCTION for each in decorators) else None
    if role & (s.AUGMENT | s.EXCEPT_TARGET):
        return Data
    return type_of(view, scope, value_of(binding))


def type_of(view: View, scope: Scope, node: ast.expr | None) -> type | None:
    match node:
        case ast.Constant(value):
            return type(value)
        case ast.Call(callee):
            name = _callee_name(view, scope, callee)
            return _RESULTS.get(name or f".{getattr(callee, 'attr', '')}")
        case ast.BinOp(left, operator, right):
            sides = {type_of(view, scope, left), type_of(view, scope, right)}
            if len(sides) == 1 and not sides.isdisjoint({str, list}):
                return sides.pop()
            return Data if isinstance(operator, _ARITHMETIC) or sides - {None, NoneType} else None
        case ast.IfExp(_, body, orelse):
            return _common([type_of(view, scope, each) for each in (body, orelse)])
    return _DISPLAYS.get(type(node))


def _callee_name(view: View, scope: Scope, callee: ast.expr) -> str:
    """In `max = max(a)`, the callee is not yet the variable."""
    if type(callee) is not ast.Name or (owner := scope.owner(callee.id)).parent:
        return qualified_name(view, scope, spelling(callee))
    if owner.bound.get(callee.id, 0) & s.DEFINES:
        return view.memo(owner, imported_names).get(callee.id, "?")
    return f"builtins.{callee.id}"


def _common(types: list[type | None]) -> type | None:
    return None if None in types or not types else types[0] if len(set(types)) == 1 else Data


def _of_parameter(view: View, function: Scope, parameter: ast.arg) -> type | None:
    arguments = function.node.args
    if parameter in (arguments.vararg, arguments.kwarg):
        return tuple if parameter is arguments.vararg else dict
    header = header_of(view.depend_on_scope(function)).args
    written = (*header.posonlyargs, *header.args, *header.kwonlyargs)
    annotation = next((each.annotation for each in written if each.arg == parameter.arg), None)
    if annotation:
        return _of_annotation(annotation)
    return type_of(view, function.parent or function, defaults_of(function).get(parameter.arg))


def _of_annotation(node: ast.expr) -> type | None:
    match node:
        case ast.BinOp(left, ast.BitOr(), ast.Constant(None)):
            return _of_annotation(left)
        case ast.BinOp(left, ast.BitOr(), right):
            return _common([_of_annotation(left), _of_annotation(right)])
        case ast.Subscript(head, inner):
            return _of_annotation(inner if last_name(head) == "Optional" else head)
    return _ANNOTATED.get(last_name(node) or "")


def _of_item(view: View, target: Occurrence) -> type | None:
    parent, outer, *_ = [*ancestors(target.scope.unit.node, target.node), None]
    is_first = getattr(parent, "elts", [None])[0] is target.node
    match getattr(outer if is_first else parent, "iter", None):
        case ast.Call(ast.Name("enumerate")):
            return int if is_first else tuple
        case _ if is_first:
            return None
        case ast.Call(ast.Name("range")):
            return int
        case ast.Call(ast.Attribute(_, "split" | "splitlines" | "readlines" | "listdir")):
            return Data
        case ast.List(items) | ast.Tuple(items):
            return _common([type_of(view, target.scope, each) for each in items])
    return None


def operation_on(read: Occurrence) -> str | None:
    """What the code around a read does with its value, if that needs more than any value has."""
    node = read.node
    around: list[Any] = ancestors(read.scope.unit.node, node)
    if around and type(around[0]) is ast.Tuple:
        is_listed = last_name(getattr(around[1], "func", node)) in TAKE_CLASS
        return CLASS_TEST if is_listed and around[0] in around[1].args[1:] else None
    match around[:1]:
        case [ast.Attribute(_, attribute, ast.Load())]:
            return attribute
        case [ast.Call(callee)] if callee is node:
            return CALL
        case [ast.Call(ast.Name(name), [_, second])] if name in TAKE_CLASS and second is node:
            return CLASS_TEST
        case [ast.Call(ast.Name(name), [first, *_])] if name in TAKE_FUNCTION and first is node:
            return CALL
        case [ast.keyword("default_factory")]:
            return CALL
        case [ast.keyword("key")] if last_name(around[1].func) in ("sorted", "sort", "min", "max"):
            return CALL
        case [parent] if node in getattr(parent, "decorator_list", ()):
            return CALL
    return None


def failure_of(operation: str, kind: type) -> str | None:
    """The exception, if no value of the type supports the operation."""
    if operation == CALL:
        return None if kind is FunctionType else "TypeError"
    if operation == CLASS_TEST:
        return None if kind in (tuple, Data) else "TypeError"
    return None if kind is Data or hasattr(kind, operation) else "AttributeError"
