"""What keeps us from seeing every use of a variable, whatever its new name."""

from collections.abc import Iterator

from scope_ls.engine.document import Document
from scope_ls.ide.index import Mention
from scope_ls.ide.refactor.refusal import Obstacle
from scope_ls.ide.variables import Variable, mentions_of, variables_of
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.reflection import REFLECTIVE, reflects
from scope_ls.semantics.scopes.scope import Scope


def check_obstacles(document: Document, variable: Variable) -> None:
    module, name = document.analysis.module, variable.name
    if variable.owner.type == s.MODULE and name in module.builtins:
        raise Obstacle(
            f"`{name}` is also a builtin, which a use means while the module's is unset."
        )
    for mention in mentions_of(document, variable):
        if len(variables_of(module, mention.occurrence)) > 1:
            raise Obstacle(
                f"The `{name}` on line {mention.line} may be the class's or the module's."
            )
    check_visible(document, variable)


def check_visible(document: Document, variable: Variable) -> None:
    """Refuses if broken text or reflection may use the variable."""
    module, (owner, name) = document.analysis.module, variable
    for unit in module.units if owner.unit is module.skeleton else [owner.unit]:
        if broken := unit.broken:
            raise Obstacle(f"Line {unit.line(broken[0])} does not parse, and may use `{name}`.")
    holding = {
        scope
        for mention in mentions_of(document, variable)
        for scope in _outward(mention.occurrence.scope, owner)
    }
    for function in REFLECTIVE:
        for mention in mentions_of(document, Variable(module.scope, function)):
            if _sees(mention, owner, holding) and reflects(module, mention.occurrence):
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
        is_at_top = all(each.type != s.CLASS for each in _outward(scope, owner))
        return function in ("globals", "eval", "exec") or (scope.host is owner and is_at_top)
    return function != "globals" and not holding.isdisjoint(_outward(scope, scope.host))
