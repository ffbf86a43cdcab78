"""Following a parameter into the keyword arguments of its function's calls."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from scope_ls.engine.document import Document
from scope_ls.ide.index import index_of
from scope_ls.ide.nodes import nodes_of
from scope_ls.ide.refactor.refusal import Obstacle, RenameRefused
from scope_ls.ide.refactor.spelling import part_edits
from scope_ls.ide.variables import Variable, bindings_of_variable, mentions_of
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.tree import ancestors, dotted_name, last_name

_CALL_BY_POSITION = frozenset({"map", "filter", "reduce", "sub", "subn", "starmap"})
_CALL_KEY = frozenset({"sorted", "sort", "min", "max", "groupby", "nlargest", "nsmallest", "merge"})
# As `Thread` and `apply_async` call the mapping that they will unpack.
_MAPPING_OF_KEYWORDS = ("kwargs", "kwds")


class Callers(NamedTuple):
    """Those in one file."""

    calls: list[tuple[Unit, ast.Call]]
    escape_line: int | None
    """Where the function is first used other than by being called."""


def takes_keyword(variable: Variable) -> bool:
    owner, name = variable
    if not owner.bound.get(name, 0) & s.PARAMETER:
        return False
    arguments = owner.node.args
    return any(owner.mangle(each.arg) == name for each in arguments.args + arguments.kwonlyargs)


def parameters_named(holder: Variable, keyword: str) -> list[Variable]:
    """Those that take the keyword, of the functions that are bound to the variable."""
    found = (Variable(scope, keyword) for scope in holder.owner.walk())
    return [each for each in found if takes_keyword(each) and holder_of(each.owner) == holder]


def reads_of(document: Document, variable: Variable) -> list[tuple[Unit, Any]]:
    found = [mention.occurrence for mention in mentions_of(document, variable)]
    return [(use.scope.unit, use.node) for use in found if use.role == s.READ]


def callers_among(module: Module, uses: list[tuple[Unit, Any]]) -> Callers:
    """`uses` are the expressions that are the function."""
    calls, escapes = [], []
    for unit in dict.fromkeys(unit for unit, _ in uses):
        nodes = list(nodes_of(module, unit))
        called = {node.func: node for node in nodes if type(node) is ast.Call}
        harmless = set(_called_by_position(nodes))
        for node in (node for user, node in uses if user is unit):
            if node in called:
                calls.append((unit, called[node]))
            elif node not in harmless:
                escapes.append(unit.line(node))
    return Callers(calls, min(escapes, default=None))


def holder_of(function: Scope) -> Variable | None:
    """The variable that the function is bound to."""
    home = function.parent
    assert home
    if function.type == s.FUNCTION:
        if home.type == s.TYPE_PARAMETERS and home.parent:
            home = home.parent
        name = function.name
    else:
        match ancestors(function.unit.node, function.node):
            case [ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)), *_]:
                pass
            case _:
                return None
    return Variable(home.owner(home.mangle(name)), home.mangle(name))


def invites_keywords(parameter: Variable) -> bool:
    """Whether code that we cannot see, if it got the function, would likely pass this by name."""
    node = parameter.owner.node
    arguments = node.args
    required = arguments.args
    if not isinstance(node, ast.Lambda):  # whose defaults are there to bind a loop's variables
        required = required[: max(len(required) - len(arguments.defaults), 0)]
    names = [parameter.owner.mangle(each.arg) for each in required]
    return bool(arguments.kwarg) or parameter.name not in names


def _called_by_position(nodes: list[ast.AST]) -> Iterator[ast.expr]:
    for node in nodes:
        if type(node) is ast.Call:
            if last_name(node.func) in _CALL_KEY:
                yield from (keyword.value for keyword in node.keywords if keyword.arg == "key")
            # Another library's `map` may hand its own keywords on.
            elif last_name(node.func) in _CALL_BY_POSITION and not node.keywords:
                yield from node.args[:2]
        else:
            yield from getattr(node, "decorator_list", ())


def keyword_edits(
    document: Document, callers: Callers, name: str, renamed: str, rivalry: str
) -> list[Edit]:
    """`rivalry` is the reason, if there is one, why these calls may be of another function."""
    keywords = {}
    for unit, call in callers.calls:
        for keyword in call.keywords:
            line = unit.line(keyword)
            if keyword.arg is None:
                raise Obstacle(f"The call on line {line} may pass `{name}` through `**`.")
            if keyword.arg == name and rivalry:
                raise Obstacle(
                    f"The call on line {line} passes `{name}`, but may be of another function: "
                    f"{rivalry}."
                )
            if keyword.arg == name:
                keywords[keyword] = unit
            elif keyword.arg == renamed:
                raise RenameRefused(f"The call on line {line} already passes `{renamed}`.")
    return part_edits(document, keywords, renamed)


def check_other_calls(
    document: Document, names: tuple[str, str], callers: Callers, escape: str, is_near: bool
) -> None:
    """A function that is passed around may be the one behind any call that we cannot resolve.

    `escape` says where it is passed on. A `**` counts only near that place: most files have one.
    """
    module = document.analysis.module
    followed = {call for _, call in callers.calls}
    for unit in module.units:
        for node in nodes_of(module, unit):
            if node in followed:
                continue
            passed = [name for name in _passed_by_name(node) if name in names]
            if passed:
                risk = f"the `{passed[0]}` on line {unit.line(node)} may be an argument for it"
            elif is_near and _unpacks_unknown_keywords(node):
                risk = f"the call on line {unit.line(node)} may pass `{names[0]}` through `**`"
            else:
                continue
            if not _is_other_function(document, unit, node):
                raise Obstacle(f"The function is passed on at {escape}, and {risk}.")


def _unpacks_unknown_keywords(node: ast.AST) -> bool:
    """A dictionary that shows its keys is judged by those, and `dict(**a)` calls nothing."""
    if type(node) is not ast.Call or dotted_name(node.func) == "dict":
        return False
    if type(node.func) is ast.Attribute and type(node.func.value) is ast.Constant:
        return False
    return any(
        (name is None or name.endswith(_MAPPING_OF_KEYWORDS))
        and not (type(value) is ast.Dict and all(type(key) is ast.Constant for key in value.keys))
        for name, value in ((keyword.arg, keyword.value) for keyword in node.keywords)
    )


def _passed_by_name(node: ast.AST) -> list[object]:
    if type(node) is ast.Call:
        return [keyword.arg for keyword in node.keywords]
    if type(node) is ast.Dict:
        return [key.value for key in node.keys if type(key) is ast.Constant]
    if type(node) is ast.Subscript and type(node.ctx) is ast.Store:
        return [node.slice.value] if type(node.slice) is ast.Constant else []
    return []


def _is_other_function(document: Document, unit: Unit, node: ast.AST) -> bool:
    """Whether it is a call of a builtin, or of a plain `def` that hands no keywords on."""
    if type(node) is not ast.Call or type(node.func) is not ast.Name:
        return False
    line = unit.line(node.func)
    for mention in index_of(document, unit).between(line, line):
        if mention.occurrence.node is node.func:
            callee = Variable(mention.occurrence.owner, mention.occurrence.name)
            bindings = [each.occurrence for each in bindings_of_variable(document, callee)]
            if not bindings:
                return callee.name != "dict" and document.analysis.module.is_builtin(callee.name)
            return all(
                role == s.DEF and not definition.decorator_list and not definition.args.kwarg
                for _, role, definition, _ in bindings
            )
    return False
