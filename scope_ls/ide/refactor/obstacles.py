"""What keeps us from seeing every use of a variable, whatever its new name."""

import ast
from collections.abc import Iterator

from scope_ls.engine.document import Document
from scope_ls.ide.index import Mention
from scope_ls.ide.refactor.calls import callers_of, takes_keyword
from scope_ls.ide.refactor.refusal import Obstacle
from scope_ls.ide.variables import Variable, bindings_of_variable, mentions_of, variables_of
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.tree import ancestors

# Each looks at the names around it, unless it gets more than this many arguments.
_REFLECTIVE = {"locals": 0, "vars": 0, "dir": 0, "globals": 0, "eval": 1, "exec": 1}


def check_obstacles(document: Document, variable: Variable) -> None:
    module, name = document.analysis.module, variable.name
    if not bindings_of_variable(document, variable):
        if module.is_builtin(name):
            raise Obstacle(f"`{name}` is a builtin.")
        raise Obstacle(f"Nothing in this file binds `{name}`.")
    if variable.owner.type == s.MODULE:
        _check_module_name(module, name)
    for mention in mentions_of(document, variable):
        if len(variables_of(module, mention.occurrence)) > 1:
            raise Obstacle(
                f"The `{name}` on line {mention.line} may be the class's or the module's."
            )
    _check_visible(document, variable)
    # The calls of a function are among the uses of its name.
    if takes_keyword(variable) and (holder := callers_of(document, variable.owner).holder):
        _check_visible(document, holder)


def _check_module_name(module: Module, name: str) -> None:
    if name in module.builtins:
        raise Obstacle(
            f"`{name}` is also a builtin, which a use means while the module's is unset."
        )
    if line := star_import_line(module, name):
        raise Obstacle(f"A star import, such as that on line {line}, may bind `{name}` too.")


def star_import_line(module: Module, name: str) -> int | None:
    """The first star import, if one of them may bind the name."""
    if name in module.starred or (module.has_unknown_star and name[0] != "_"):
        for node, _, _ in module.skeleton.candidates:
            if type(node) is ast.ImportFrom and node.names[0].name == "*":
                return module.skeleton.line(node)
    return None


def _check_visible(document: Document, variable: Variable) -> None:
    module, (owner, name) = document.analysis.module, variable
    for unit in module.units if owner.unit is module.skeleton else [owner.unit]:
        if broken := unit.broken:
            raise Obstacle(f"Line {unit.line(broken[0])} does not parse, and may use `{name}`.")
    holding = {
        scope
        for mention in mentions_of(document, variable)
        for scope in _outward(mention.occurrence.scope, owner)
    }
    for function in _REFLECTIVE:
        for mention in mentions_of(document, Variable(module.scope, function)):
            if _sees(mention, owner, holding) and _reflects(module, mention):
                raise Obstacle(
                    f"`{function}` on line {mention.line} may reach `{name}` by its spelling."
                )


def _outward(scope: Scope, last: Scope) -> Iterator[Scope]:
    while scope is not last and scope.parent:
        yield scope
        scope = scope.parent
    yield last


def _sees(call: Mention, owner: Scope, holding: set[Scope]) -> bool:
    """`holding` are the scopes whose frames have the variable, as a local or as a cell."""
    function, _, _, scope = call.occurrence
    if owner.type == s.MODULE:
        return function in ("globals", "eval", "exec") or scope.host is owner
    return function != "globals" and not holding.isdisjoint(_outward(scope, scope.host))


def _reflects(module: Module, mention: Mention) -> bool:
    function, role, node, scope = mention.occurrence
    if role != s.READ or not module.is_builtin(function):
        return False
    call = next(iter(ancestors(scope.unit.node, node)), None)
    if type(call) is not ast.Call or call.func is not node:
        return function not in ("vars", "dir")
    given = [each for each in call.args if type(each) is not ast.Starred]
    return len(given) <= _REFLECTIVE[function] or any(
        type(each) is ast.Constant and each.value is None for each in given[1:2]
    )
