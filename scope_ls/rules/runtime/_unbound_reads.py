"""What the rules on unbound reads share: the words, the related places and the fixes."""

from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import POSSIBLE, Finding, Fix, Related
from scope_ls.rules.fixes.declarations import reach_enclosing
from scope_ls.rules.fixes.initialising import keep_exception
from scope_ls.rules.fixes.unbound import unbound_local_fixes
from scope_ls.rules.runtime._reasons import lowered
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence, bindings_of
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.triggers import Turn, UnboundRead, Waypoint
from scope_ls.semantics.versions import INLINED_COMPREHENSIONS

_MOST_BINDINGS = 2
_TURNS = {
    Turn.TRUE: "this condition is true",
    Turn.FALSE: "this condition is false",
    Turn.RAISES: "this raises",
    Turn.MAY_RAISE: "if this raises",
    Turn.NOT_HANDLED: "this handler does not run",
    Turn.SWALLOWS: "this stops the exception",
    Turn.RETURNS: "this call returns",
    Turn.EMPTY: "this is empty",
    Turn.LOOP_ENDS: "the loop runs to its end",
    Turn.CASE_MATCHES: "this case matches",
    Turn.NO_CASE_MATCHES: "no case matches this",
}
_UNSPECIFIC = ("?", "Exception", "BaseException")


def hidden_by(view: View, scope: Scope, name: str) -> Occurrence | bool:
    """The outer variable that the scope's own one hides, or whether it hides a builtin."""
    outer = scope.enclosing_owner(name)
    if not scope.parent:
        return False
    found = view.memo(outer, _first_bindings).get(name)
    if not found and not outer.parent and name in view.module.global_roles:
        found = next(first_binding(view, each, name) for each in view.module.global_binders(name))
    return found or view.module.has(name)


def first_binding(view: View, scope: Scope, name: str) -> Occurrence | None:
    return view.memo(scope, _first_bindings).get(name)


def _first_bindings(scope: Scope) -> dict[str, Occurrence]:
    return {
        item.name: Occurrence(*item, scope)
        for item in reversed(scope.trace)
        if type(item) is s.Binding and not item.role & (s.GLOBAL | s.NONLOCAL)
    }


def describe_hidden(hidden: Occurrence | bool, name: str) -> str:
    if not isinstance(hidden, Occurrence):
        return f"the builtin or imported '{name}'"
    scope = hidden.owner
    whose = f"{scope.name}()'s" if scope.type == s.FUNCTION else f"the {scope.type}'s"
    return f"{whose} '{name}' on line {hidden.span.line}"


def report(rule: Rule, trigger: UnboundRead, context: Context, state: str) -> Finding:
    """`state` completes "'x' ...", as in "may be unbound here"."""
    read = trigger.read
    name, owner = read.name, read.owner
    message = f"'{read.node.id}' {state}"
    related = [Related(each.place.span, _describe(each)) for each in trigger.path]
    own = bindings_of(owner, name) if not trigger.unbinder else []
    hidden = context.query(hidden_by, owner, name) if own else False
    if unbinder := trigger.unbinder:
        by_del = unbinder.role == s.DELETE
        cause = "'del'" if by_del else "the end of the 'except' block"
        message += f": {cause} on line {unbinder.span.line} unbinds it"
        note = "deleted here" if by_del else "unbound again when this handler ends"
        related.insert(0, Related(unbinder.span, f"'{name}' is {note}"))
    elif isinstance(hidden, Occurrence) or (hidden and owner.type != s.CLASS):
        whose = "the class's own" if owner.type == s.CLASS else "local"
        outer = describe_hidden(hidden, name)
        message += f": line {own[0].span.line} makes it {whose}, which hides {outer}"
        related.append(Related(own[0].span, f"this makes '{name}' {whose} in all of {owner.name}"))
        if isinstance(hidden, Occurrence):
            related.append(Related(hidden.span, f"the '{name}' that is hidden"))
    else:
        giving = [binding for binding in own if binding.role & s.GIVES_VALUE]
        if giving and trigger.always_fails and giving[0].span > read.span:
            message += f": it is not bound until line {giving[0].span.line}"
        for binding in giving[:_MOST_BINDINGS] or own[:1]:
            verb = "bound" if binding.role & s.GIVES_VALUE else "made local"
            related.append(Related(binding.span, f"'{name}' is {verb} here"))
    if trigger.call:
        related.insert(0, Related(trigger.call.span, "the function is used here"))
        if not trigger.unbinder:
            message += f" when the function is used on line {trigger.call.span.line}"
    propose_fixes = partial(context.peek, _fixes, trigger, hidden)
    raises = _raises(read, context)
    finding = rule.finding(read.span, message, related, propose_fixes, raises=raises)
    if read.scope.unit is not context.unit:
        # The module may both call the function too early and never bind the name at all.
        finding = finding._replace(once_per=str(read.span))
    return lowered(finding, trigger.reason)


def _fixes(view: View, trigger: UnboundRead, hidden: Occurrence | bool) -> Iterator[Fix]:
    read, owner = trigger.read, trigger.read.owner
    is_handled_only = owner.bound.get(read.name) == s.EXCEPT_TARGET
    if unbinder := trigger.unbinder or (is_handled_only and bindings_of(owner, read.name)[0]):
        if unbinder.role == s.EXCEPT_TARGET and unbinder.span < read.span:
            yield from keep_exception(unbinder)
        return
    is_own_read = read.scope.host is owner and read.scope.private == owner.private
    fixes: list[Fix] = []
    if owner.type == s.FUNCTION and is_own_read:
        fixes += unbound_local_fixes(view, read, hidden, trigger.always_fails)
    elif not owner.parent and trigger.always_fails:
        fixes += reach_enclosing(read)
    yield from fixes
    if not trigger.always_fails and owner.type in (s.FUNCTION, s.MODULE):
        from scope_ls.rules.fixes.paths import path_fixes

        # Where the variable hides another, a fix for that is the likelier one.
        is_initialised = any(fix.title.startswith("Initialise") for fix in fixes)
        for fix in path_fixes(trigger, may_initialise=not is_initialised):
            yield fix._replace(grade=POSSIBLE) if fixes else fix


def _describe(waypoint: Waypoint) -> str:
    caught = [name.lstrip(".") for name in waypoint.caught if name not in _UNSPECIFIC]
    if waypoint.turn is Turn.MAY_RAISE and caught:
        return f"if this raises {' or '.join(caught)}"
    return _TURNS[waypoint.turn]


def _raises(read: Occurrence, context: Context) -> str:
    scope, owner = read.scope, read.owner
    inlines = context.target >= INLINED_COMPREHENSIONS
    while inlines and scope is not owner and scope.type == s.COMPREHENSION and scope.parent:
        scope = scope.parent
    is_local = scope is owner and owner.type not in (s.MODULE, s.CLASS)
    return "UnboundLocalError" if is_local else "NameError"
