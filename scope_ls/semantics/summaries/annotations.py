"""Code of other libraries that evaluates annotations."""

import ast
from typing import Any

from scope_ls.semantics.flow import probes
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.collect.definitions import annotation_nodes
from scope_ls.semantics.scopes.definitions import (
    decorators,
    defined_by,
    definitions,
    enclosing_statement_scope,
    header_of,
)
from scope_ls.semantics.scopes.occurrences import Place
from scope_ls.semantics.scopes.readers import reads_of_global
from scope_ls.semantics.scopes.referents import qualified_name, resolve, spelling
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.signatures import passed_by, positional_names
from scope_ls.semantics.summaries.library import expand
from scope_ls.semantics.triggers import AnnotationsRead
from scope_ls.semantics.versions import LAZY_ANNOTATIONS
from scope_ls.syntax.tree import ancestors, last_name

PYDANTIC, REGISTER = "pydantic", "singledispatch.register"
_MODELS = expand("pydantic.{BaseModel RootModel main.BaseModel} pydantic_settings.BaseSettings")
_DISPATCHERS = expand("functools.{singledispatch singledispatchmethod}")
_HINTS = expand("typing.get_type_hints typing_extensions.get_type_hints")
_INSPECTORS = expand("inspect.{signature get_annotations} annotationlib.get_annotations")
_OTHER_NAMESPACES = frozenset(expand("globalns localns globals locals format annotation_format"))


def model_base(view: View, cls: Scope) -> Place | None:
    """The base or the decorator that makes a class a pydantic model, in it or in an ancestor."""
    pending = [cls]
    for each in pending:
        around = enclosing_statement_scope(view.depend_on_scope(each))
        for node in (*each.node.bases, *decorators(each)):
            head = node.value if type(node) is ast.Subscript else node
            referent = resolve(view, around, spelling(head))
            if referent.name in (*_MODELS, "pydantic.dataclasses.dataclass"):
                return Place(node, around)
            pending += [base for base in referent.classes if base not in pending]
    return None


def field_annotations(cls: Scope) -> tuple[ast.expr, ...]:
    """Those that a model needs."""
    return tuple(
        each.annotation
        for each in cls.node.body
        if type(each) is ast.AnnAssign and getattr(each.target, "id", "_")[0] != "_"
        if "ClassVar" not in ast.unparse(each.annotation)
    )


def read_by_models(view: View, root: Scope) -> list[AnnotationsRead]:
    return [
        AnnotationsRead(base, PYDANTIC, cls, field_annotations(cls))
        for cls in root.unit.scopes
        if cls.type == s.CLASS
        and cls.evaluated
        and any(r & s.ANNOTATES for r in cls.bound.values())
        if (base := model_base(view, cls))
    ]


def read_by_call(view: View, node: Any, scope: Scope) -> list[AnnotationsRead]:
    """For one of the unit's notable calls."""
    callee, around = getattr(node, "func", node), ancestors(scope.unit.node, node)
    name = qualified_name(view, scope, spelling(callee))
    if last_name(callee) == "register" and type(callee) is ast.Attribute:
        is_bare = callee is node or (len(node.args) == 1 and not node.keywords)
        name = REGISTER if is_bare and _dispatches(view, scope, callee.value) else ""
    if not (around and _evaluates(view, name, node)) or probes.is_caught(around, node, "NameError"):
        return []
    targets: list[Scope] = []
    if node in getattr(around[0], "decorator_list", ()):
        decorated = defined_by(scope, around[0])
        targets = [decorated] if decorated and (callee is node or name != REGISTER) else []
    elif getattr(node, "args", None) and not probes.fallback_around(around, node):
        targets = _meant_by(view, scope, node.args[0])
    takes_class = name != REGISTER and last_name(callee) not in ("signature", "validate_call")
    kinds = (s.FUNCTION, s.CLASS) if takes_class else (s.FUNCTION,)
    return [_reading(view, Place(node, scope), name, e) for e in targets if e.type in kinds]


def _meant_by(view: View, scope: Scope, argument: ast.expr) -> list[Scope]:
    """The functions and classes of this file that an argument may be."""
    match argument:
        case ast.Call(ast.Name("type"), [instance]) | ast.Attribute(instance, "__class__"):
            return resolve(view, scope, spelling(instance)).classes
    if found := resolve(view, scope, spelling(argument)).scopes:
        return list(found[-1:])
    helper, parameter = scope.unit.scope, getattr(argument, "id", "")
    is_passed = scope.owner(parameter) is helper and helper.bound.get(parameter) == s.PARAMETER
    return _passed_to(view, helper, parameter) if is_passed and helper is helper.outermost else []


def _passed_to(view: View, helper: Scope, parameter: str) -> list[Scope]:
    """What the file's calls give to a function of the top level, as a decorator too."""
    found, names = list[Scope](), positional_names(helper)
    for node, scope in reads_of_global(view, helper.name):
        parent: Any = next(iter(ancestors(scope.unit.node, node)), None)
        if getattr(parent, "func", None) is node:
            given = passed_by(parent, names, is_plain=True).get(parameter)
            found += resolve(view, scope, spelling(given)).scopes[-1:] if given else ()
        elif names[:1] == (parameter,) and node in getattr(parent, "decorator_list", ()):
            found += filter(None, [defined_by(scope, parent)])
    return found


def _dispatches(view: View, scope: Scope, receiver: ast.expr) -> bool:
    name = getattr(receiver, "id", "")
    return any(
        qualified_name(view, enclosing_statement_scope(function), spelling(each)) in _DISPATCHERS
        for function in definitions(view, scope.owner(name), name)
        for each in decorators(function)
    )


def _evaluates(view: View, name: str, node: Any) -> bool:
    if name in (REGISTER, "pydantic.validate_call"):
        return True
    keywords = {each.arg: each.value for each in getattr(node, "keywords", ())}
    if len(getattr(node, "args", ())) != 1 or not _OTHER_NAMESPACES.isdisjoint(keywords):
        return False
    if name in _INSPECTORS:
        dialect = view.module.skeleton.dialect
        is_lazy = dialect.target >= LAZY_ANNOTATIONS and not dialect.future_annotations
        return is_lazy or getattr(keywords.get("eval_str"), "value", None) is True
    return name in _HINTS and None not in keywords


def _reading(view: View, reader: Place, name: str, target: Scope) -> AnnotationsRead:
    if view.depend_on_scope(target).type == s.CLASS:
        fields = [each.annotation for each in target.node.body if type(each) is ast.AnnAssign]
        return AnnotationsRead(reader, name, target, tuple(fields))
    annotations = tuple(annotation_nodes(header_of(target)))
    # From here on, `register` lets all but the first annotation stay unresolved.
    if name == REGISTER and view.module.options.target >= LAZY_ANNOTATIONS:
        annotations = annotations[:1]
    return AnnotationsRead(reader, name, enclosing_statement_scope(target), annotations)
