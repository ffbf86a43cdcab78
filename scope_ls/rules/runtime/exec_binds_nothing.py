"""A function looks for a name that `exec` has bound, in `locals()` or with `eval`.

From Python 3.13, `exec` in a function works on a copy of the local variables, and each `locals()`,
`eval` and `exec` gets a new one. For an older target the severity is `info`: the code works there,
and fails after an upgrade. No version lets `exec` rebind one of the function's own variables.

## Example

```python
# python: 3.13
def release_of(source):
    exec(source)
    return locals()["RELEASE"]
```

## Fixed

```python
# python: 3.13
def release_of(source):
    namespace = {}
    exec(source, namespace)
    return namespace["RELEASE"]
```
"""

import ast
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import INFO, WARNING, Finding, Fix, Related, likely_if
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import sole_value
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.triggers import CallsExec
from scope_ls.semantics.versions import SNAPSHOT_LOCALS
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.fragments import parse_fragment
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import end_of, own_nodes, start_of

RULE = Rule(__name__, __doc__, WARNING, "KeyError")
_HOLE = "_hole_"
"""Stands for a part of a string that is filled in at run time."""
_UNSEEN = "_hole_all_"
"""Stands for the names of code of which no part shows."""


class _Lookup(NamedTuple):
    node: Any
    call: ast.Call
    """Of `locals`, `vars`, `eval` or `exec`."""
    names: set[str]
    raises: str | None


@RULE.on(CallsExec)
def check(trigger: CallsExec, context: Context) -> Iterator[Finding]:
    unit, is_old = context.unit, context.target < SNAPSHOT_LOCALS
    found = context.query(_failing_lookups, trigger.function)
    # One finding for each `exec`, at the first lookup.
    for call, lookup in dict(reversed(found)).items():
        # No version lets `exec` rebind a variable of the function.
        is_new = lookup.names.isdisjoint(context.query(_locals_bound_by, trigger.function, call))
        yield RULE.finding(
            unit.span(lookup.node),
            f"{'from Python 3.13, ' * is_new}this cannot see what the exec() "
            f"on line {unit.line(call)} binds",
            [Related(unit.span(call), "this binds names in a copy of the locals")],
            partial(_fixes, trigger.function, found),
            severity=INFO if is_old and is_new else WARNING,
            raises=lookup.raises if is_new else None,
        )


def _locals_bound_by(view: View, function: Scope, call: ast.Call) -> set[str]:
    return _names_in(view, function, call.args[0], ast.Store).intersection(function.bound)


def _failing_lookups(view: View, function: Scope) -> list[tuple[ast.Call, _Lookup]]:
    nodes = sorted((e for e in own_nodes(function.node.body) if hasattr(e, "lineno")), key=start_of)
    execs = [each for each in nodes if _callee(view, function, each) == "exec"]
    binding = {call: _names_in(view, function, call.args[0], ast.Store) for call in execs}
    found = []
    for lookup in filter(None, (_lookup(view, function, each) for each in nodes)):
        for call in (each for each in execs if end_of(each) <= start_of(lookup.node)):
            if _may_mean(view, function, lookup.names, binding[call]):
                found.append((call, lookup))
                break
    return found


def _may_mean(view: View, function: Scope, wanted: set[str], bound: set[str]) -> bool:
    """Whether a lookup is for a name that the `exec` binds, or that nothing else does."""
    is_open = any(_HOLE in name for name in bound)
    for name in wanted:
        if _HOLE in name:
            if bound - {_UNSEEN} or (bound and name != _UNSEEN):
                return True
        elif name in bound or (
            is_open and not (function.owner(name).parent or view.module.has(name))
        ):
            return True
    return False


def _callee(view: View, function: Scope, node: Any) -> str | None:
    """The builtin that a node calls, if that uses the function's own namespace."""
    if type(node) is not ast.Call or type(node.func) is not ast.Name or node.keywords:
        return None
    name, namespaces = node.func.id, node.args[1:]
    if function.owner(name).parent or not view.module.is_builtin(name):
        return None
    if name in ("exec", "eval") and node.args:
        is_own = not namespaces or _callee(view, function, namespaces[-1]) == "locals"
        return name if is_own else None
    return "locals" if name in ("locals", "vars") and not node.args else None


def _lookup(view: View, function: Scope, node: Any) -> _Lookup | None:
    if _callee(view, function, node) in ("eval", "exec"):
        names = _names_in(view, function, node.args[0], ast.Load)
        # What a call or a variable gives is as likely a literal, from a file or from the user.
        is_given = function.bound.get(getattr(node.args[0], "id", "")) == s.PARAMETER
        is_opaque = isinstance(node.args[0], ast.Name | ast.Subscript | ast.Attribute | ast.Call)
        if _text_of(view, function, node.args[0]) == _HOLE and is_opaque and not is_given:
            names = {_UNSEEN}
        if node.func.id == "exec":
            names = {each for each in names if _HOLE not in each}
            names -= _names_in(view, function, node.args[0], ast.Store)
        return _Lookup(node, node, names, "NameError")
    match node:
        case ast.Subscript(namespace, key, ast.Load()):
            raises: str | None = "KeyError"
        case ast.Call(ast.Attribute(namespace, "get" | "pop"), [key, *_]):
            raises = None
        case ast.Compare(key, [ast.In() | ast.NotIn()], [namespace]):
            raises = None
        case _:
            return None
    call: Any = (
        sole_value(view, function, namespace.id) if type(namespace) is ast.Name else namespace
    )
    is_locals = _callee(view, function, call) == "locals"
    return _Lookup(node, call, {_text_of(view, function, key)}, raises) if is_locals else None


def _text_of(view: View, function: Scope, node: Any, hops: int = 2) -> str:
    text = partial(_text_of, view, function, hops=hops)
    match node:
        case ast.Constant(str(value)):
            return value
        case ast.JoinedStr(parts):
            return "".join(map(text, parts))
        case ast.BinOp(left, ast.Add(), right):
            return text(left) + text(right)
        case ast.BinOp(left, ast.Mod()):
            return re.sub(r"%(\(\w+\))?[-\d.]*[a-z]", _HOLE, text(left))
        case ast.Call(ast.Attribute(template, "format")):
            return re.sub(r"\{[^{}]*\}", _HOLE, text(template))
        case ast.Name(name) if hops and function.bound.get(name) == s.ASSIGN:
            return text(sole_value(view, function, name), hops=hops - 1)
    return _HOLE


def _names_in(view: View, function: Scope, source: ast.expr, context: type) -> set[str]:
    """Those that a string of code binds, or reads. A name with a hole may be any."""
    text = _text_of(view, function, source).strip()
    tree = parse_fragment(text)
    if text == _HOLE or not isinstance(tree, ast.Module):
        return {_UNSEEN if context is ast.Store else _HOLE}
    names = set()
    for node in own_nodes(tree.body):
        if type(node) is ast.Name and type(node.ctx) is context:
            names.add(node.id)
        elif context is ast.Store and hasattr(node, "name") and node.name:
            name = getattr(node, "asname", None) or node.name.partition(".")[0]
            names.add(_HOLE if name == "*" else name)
    return names


def _fixes(function: Scope, found: list[tuple[ast.Call, _Lookup]]) -> Iterator[Fix]:
    from scope_ls.rules.fixes.renaming import unused_name
    from scope_ls.rules.fixes.statements import insert_before, statement_of

    unit, name = function.unit, unused_name(function, "namespace")
    calls = sorted({each for call, lookup in found for each in (call, lookup.call)}, key=start_of)
    statement = statement_of(Occurrence("", s.READ, calls[0], function))
    # The copy is taken once, so the code would not see a variable that is bound later.
    is_stale = any(
        start_of(each.node) > start_of(statement)
        for each in function.bindings()
        if each.node.lineno < calls[-1].lineno
    )
    edits = list(insert_before(unit, statement, f"{name} = dict(locals())"))
    for call in calls:
        if len(call.args) == 1:
            line, column = unit.span(call)[2:]
            before = unit.source.slice(Span(*unit.span(call.args[0])[2:], line, column))
            text = f"{'' if ',' in before else ','} globals(), {name}"
            edits.append(Edit(Span(line, column - 1, line, column - 1), text))
        else:
            edits.append(Edit(unit.span((call.args or [call])[-1]), name))
    yield Fix(
        f"Let them share a dictionary, '{name}'", tuple(sorted(edits)), likely_if(not is_stale)
    )
