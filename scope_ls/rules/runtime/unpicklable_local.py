"""A lambda, a nested function or a local class goes to `pickle` or to another process.

Pickle stores a function or a class by its name, and these have none that a module exports. That
also goes for an instance of a local class, and for a `partial` or a container that holds one.
Process pools pickle all that they are sent. Thread pools, and libraries such as cloudpickle, dill
and joblib, are fine.

The target of a `Process` and the initializer of a pool are pickled unless the process is forked.
That is not the default on macOS and Windows, nor anywhere from Python 3.14, so they are reported
unless the file asks for `fork`.

## Example

```python
import multiprocessing

def shifted(numbers, offset):
    def shift(number):
        return number + offset

    with multiprocessing.Pool() as pool:
        return pool.map(shift, numbers)
```

## Fixed

```python
import functools
import multiprocessing

def shift(offset, number):
    return number + offset

def shifted(numbers, offset):
    with multiprocessing.Pool() as pool:
        return pool.map(functools.partial(shift, offset), numbers)
```
"""

import ast
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import LIKELY, WARNING, Finding, Fix, Related
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import decorators, defined_by, value_of
from scope_ls.semantics.scopes.occurrences import Occurrence, Place
from scope_ls.semantics.scopes.referents import methods, qualified_name, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.triggers import Sending, Start
from scope_ls.semantics.versions import LOCAL_OBJECT_IS_PICKLING_ERROR
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import ancestors, arguments_of, last_name

RULE = Rule(__name__, __doc__, WARNING, "PicklingError")
_KEEP_ARGUMENTS = ("functools.partial", "collections.defaultdict", "builtins.dict")
_OWN_PICKLING = ("__reduce__", "__reduce_ex__")
_MOST_HOPS = 4


@RULE.on(Sending)
def check(sending: Sending, context: Context) -> Iterator[Finding]:
    if sending.is_inherited and sending.start in (Start.FORK, Start.UNKNOWN):
        return
    way = "to another process" if sending.worker else "to pickle"
    if sending.is_inherited and sending.start is Start.DEFAULT:
        way += ", unless that is forked"
    for argument, local in context.query(_unpicklable, sending):
        words = {s.LAMBDA: "a lambda", s.CLASS: f"the local class '{local.name}'"}
        what = words.get(local.type, f"the nested function '{local.name}'")
        is_old = context.target < LOCAL_OBJECT_IS_PICKLING_ERROR and _is_local(local)
        is_here = local.node is argument
        yield RULE.finding(
            context.unit.span(argument),
            f"{what} cannot be pickled, and this sends it {way}",
            [] if is_here else [Related(_header_span(local), "it is defined here")],
            partial(context.peek, _fixes, local),
            raises="AttributeError" if is_old else "PicklingError",
        )


def _header_span(local: Scope) -> Span:
    if local.type == s.LAMBDA or not local.parent:
        return local.unit.span(local.node)
    return Occurrence(local.name, s.DEF, local.node, local.parent).span


def _is_local(scope: Scope) -> bool:
    around = scope.parent
    return bool(around and around.host.type in (s.FUNCTION, s.LAMBDA))


def _unpicklable(view: View, sending: Sending) -> list[tuple[ast.expr, Scope]]:
    """Each argument that fails, with the definition at fault."""
    scope = sending.call.scope
    if _is_expected_to_fail(sending):
        return []
    sent = [(each, each) for each in sending.values]
    sent += [(each, getattr(each, "elt", each)) for each in sending.iterables]
    found = ((argument, _local_in(view, Place(node, scope), _MOST_HOPS)) for argument, node in sent)
    return [(argument, local) for argument, local in found if local]


def _is_expected_to_fail(sending: Sending) -> bool:
    from scope_ls.semantics.flow import probes

    call, scope = sending.call
    around: list[Any] = ancestors(scope.unit.node, call)
    errors = ("PicklingError", "PickleError", "AttributeError", "TypeError")
    if any(probes.is_caught(around, call, each, False) for each in errors):
        return True
    managers = [item.context_expr for each in around for item in getattr(each, "items", ())]
    if any("raises" in spelling(each).lower() for each in (*managers, *around)):
        return True
    return not sending.worker and bool(probes.fallback_around(around, call))


def _local_in(view: View, place: Place, hops: int) -> Scope | None:
    """A lambda, a nested function or a local class that pickling this value surely meets."""
    node, scope = place
    parts: list[Any] = []
    match node:
        case ast.Lambda():
            return next((each for each in scope.walk() if each.node is node), None)
        case ast.Name(name):
            return _local_named(view, Occurrence(scope.mangle(name), s.READ, node, scope), hops)
        case ast.Tuple(parts) | ast.List(parts) | ast.Set(parts) | ast.Dict(_, parts):
            pass
        case ast.ListComp(item):
            inner = next((each for each in scope.own_children if each.node is node), scope)
            return _local_in(view, Place(item, inner), hops)
        case ast.Call(callee):
            if qualified_name(view, scope, spelling(callee)) in _KEEP_ARGUMENTS:
                parts = arguments_of(node)
            elif type(callee) is ast.Name:
                cls = _local_in(view, Place(callee, scope), hops)
                return cls if cls and _has_plain_instances(view, cls) else None
    return next(filter(None, (_local_in(view, Place(each, scope), hops) for each in parts)), None)


def _local_named(view: View, read: Occurrence, hops: int) -> Scope | None:
    from scope_ls.semantics.flow.dataflow.sources import possible_bindings

    found = []
    for binding in possible_bindings(view, read) if hops else ():
        if binding.role & (s.DEF | s.CLASS_DEF) and read.owner.type == s.FUNCTION:
            local = defined_by(binding.scope, binding.node)
            found.append(local if local and _keeps_its_name(local) else None)
        elif binding.role != s.WITH_TARGET and (value := value_of(binding)):
            found.append(_local_in(view, Place(value, binding.scope), hops - 1))
        else:
            return None
    return found[0] if found and all(found) else None


def _keeps_its_name(local: Scope) -> bool:
    """A decorator, a metaclass or an assignment to `__qualname__` may make it picklable."""
    assert local.parent
    is_decorated = any(last_name(each) != "dataclass" for each in decorators(local))
    chains = local.parent.chains.items()
    is_renamed = any(root.id == local.name and chain.attr[:2] == "__" for root, chain in chains)
    return not (is_decorated or is_renamed or getattr(local.node, "keywords", None))


def _has_plain_instances(view: View, cls: Scope) -> bool:
    return cls.type == s.CLASS and not any(methods(view, [cls], each) for each in _OWN_PICKLING)


def _fixes(view: View, local: Scope) -> Iterator[Fix]:
    from scope_ls.rules.fixes.hoisting import CannotMove, move_out

    if local.type != s.CLASS:
        with suppress(CannotMove):
            yield move_out(view, local, LIKELY)
