"""A class member hides a name that an annotation, a default or a decorator of the class needs.

Once a class body has bound a name, the rest of the body finds the member. In `date: date = None`
the value is bound before the annotation is read.

The severity is `warning` where the use fails, or gives a pydantic model the wrong type. It is
`info` where an annotation is only wrong. From Python 3.14 an annotation runs when someone asks for
it, and then finds later members too. Quoted annotations, and those under
`from __future__ import annotations`, count only in a pydantic model.

## Example

```python
class Pantry:
    def list(self):
        return ["rice"]

    def weights(self) -> list[float]:
        return [0.5]
```

## Fixed

```python
import builtins

class Pantry:
    def list(self):
        return ["rice"]

    def weights(self) -> builtins.list[float]:
        return [0.5]
```
"""

import ast
from collections.abc import Iterator
from functools import partial
from types import FunctionType, NoneType
from typing import Any

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import INFO, LIKELY, WARNING, Finding, Related
from scope_ls.rules.fixes.top_level import reach_hidden
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.definitions import value_of
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.triggers import HiddenInClass
from scope_ls.syntax.tree import ancestors, annotation_around, contains, last_name

RULE = Rule(__name__, __doc__, WARNING, "TypeError")
_MAKE_TYPES = ("TypeVar", "NewType", "ParamSpec", "namedtuple", "NamedTuple", "Enum", "type")

Harm = tuple[str, str | None, str]
"""The severity, the exception, and the end of the message."""


@RULE.on(HiddenInClass)
def check(trigger: HiddenInClass, context: Context) -> Iterator[Finding]:
    member, name = trigger.member, trigger.member.name
    harms = context.query(_harms, trigger)
    propose_fixes = partial(context.peek, reach_hidden, [read for read, _ in harms], LIKELY)
    for read, (severity, raises, consequence) in harms:
        yield RULE.finding(
            read.span,
            f"'{name}' here is the class's own, from line {member.span.line}, {consequence}",
            [Related(member.span, f"this hides the outer '{name}' in the class body")],
            propose_fixes,
            severity=severity,
            raises=raises,
        )


def _harms(view: View, trigger: HiddenInClass) -> list[tuple[Occurrence, Harm]]:
    found = ((read, _harm(view, read, trigger.member)) for read in trigger.reads)
    return [(read, harm) for read, harm in found if harm]


def _harm(view: View, read: Occurrence, member: Occurrence) -> Harm | None:
    from scope_ls.semantics.summaries import values
    from scope_ls.semantics.summaries.annotations import field_annotations, model_base

    cls, is_deferred = member.scope, read.scope.type not in (s.CLASS, s.TYPE_PARAMETERS)
    kind, value = values.type_bound_by(view, member), value_of(member)
    if type(value) is ast.Call and not kind and last_name(value.func) not in _MAKE_TYPES:
        is_wrapper = any(last_name(each) == read.name for each in value.args)
        kind = None if is_wrapper else object
    if not kind or read.name.startswith("__"):
        return None
    is_quoted = read.scope.type == s.QUOTED
    if not (is_quoted or annotation_around(cls.node, read.node)):
        raises = _failure_of_use(read, member, kind)
        return (WARNING, raises, "and not the outer one that this needs") if raises else None
    around = ancestors(read.scope.node if is_quoted else cls.node, read.node)
    if _is_value(read.node, around):
        return None
    raises = _failure_as_type(read.node, around[0] if around else None, kind)
    fields = view.memo(cls, field_annotations) if view.cached(model_base, cls) else ()
    if any(contains(each, read.node) for each in fields):
        return WARNING, raises, "so the model does not get the type"
    if is_quoted or cls.unit.dialect.future_annotations:
        return None
    if raises and not is_deferred:
        return WARNING, raises, "and not a type"
    is_plain = kind is not object or raises or member.role == s.ANNOTATED_ASSIGN
    words = "if the annotation is evaluated" if is_deferred else "so the annotation is not the type"
    return (INFO, raises, words) if is_plain else None


def _is_value(node: ast.AST, around: list[Any]) -> bool:
    """Whether it stands for no type, as in `Literal[kind]` and `Annotated[int, limit]`."""
    for parent in around:
        match parent:
            case ast.Subscript(head, ast.Tuple([first, *_])) if last_name(head) == "Annotated":
                if not contains(first, node):
                    return True
            case ast.Subscript(head) if last_name(head) == "Literal":
                return True
            case ast.Call():
                return True
    return False


def _failure_as_type(node: ast.Name, parent: Any, kind: type) -> str | None:
    match parent:
        case ast.Subscript(value) if value is node:
            return "TypeError"
        case ast.Attribute():
            return None if kind is object else "AttributeError"
        case ast.BinOp(left, ast.BitOr(), right):
            is_with_none = type(right if left is node else left) is ast.Constant
            return "TypeError" if is_with_none or kind is not NoneType else None
    return None


def _failure_of_use(read: Occurrence, member: Occurrence, kind: type) -> str | None:
    from scope_ls.semantics.summaries.values import CALL, failure_of, operation_on

    operation = operation_on(read)
    if operation == CALL and kind is FunctionType:
        # A class body may call a helper of its own, but that takes no `self`.
        first = [each.arg for each in member.node.args.posonlyargs + member.node.args.args][:1]
        return "TypeError" if first in (["self"], ["cls"]) else None
    if kind is object:
        return "TypeError" if operation == CALL and read.name == "property" else None
    return failure_of(operation, kind) if operation else None
